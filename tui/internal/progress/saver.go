// Package progress keeps a learner's progress, and saves it away from the screen.
package progress

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/store"
)

// A change that may wait is written restDelay after the last one, or longestDelay after the first.
const (
	restDelay    = 3 * time.Second
	longestDelay = 30 * time.Second
)

// Saver saves changes in their order. Those made during one write share the next.
type Saver struct {
	state store.State
	store *store.Store    // nil keeps nothing
	seat  *classroom.Seat // nil outside a class
	post  func(func())
	warn  func(string)

	mu       sync.Mutex
	changes  []func(*store.State)
	then     []func()
	later    func(*store.State) // not yet among the changes
	timer    *time.Timer        // that makes it one
	deadline time.Time
	writing  bool
	err      error
	writer   sync.WaitGroup
}

// NewSaver starts from a state as loaded. post has a function run in the lab's goroutine, and warn tells the user.
func NewSaver(state store.State, to *store.Store, seat *classroom.Seat, post func(func()), warn func(string)) *Saver {
	return &Saver{state: state.Clone(), store: to, seat: seat, post: post, warn: warn}
}

// State returns the progress, with the changes that are not on disk yet. Nothing changes it afterwards.
func (s *Saver) State() store.State { return s.state }

// Save changes the progress. then, if given, runs once that is on disk, or has failed to be.
func (s *Saver) Save(change func(*store.State), then func()) {
	s.apply(change)
	if s.store == nil {
		if then != nil {
			then()
		}
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queueLater()
	s.changes = append(s.changes, change)
	if then != nil {
		s.then = append(s.then, then)
	}
	s.startWriting()
}

// SaveLater is Save for a change that may wait until the keys rest. It replaces the last such change, if that is still waiting.
func (s *Saver) SaveLater(change func(*store.State)) {
	s.apply(change)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.store == nil {
		return
	}
	if s.later == nil {
		s.timer, s.deadline = time.AfterFunc(restDelay, s.writeLater), time.Now().Add(longestDelay)
	} else {
		s.timer.Reset(min(restDelay, time.Until(s.deadline)))
	}
	s.later = change
}

func (s *Saver) apply(change func(*store.State)) {
	s.state = s.state.Clone()
	change(&s.state)
	if s.seat != nil {
		s.seat.Report(s.state)
	}
}

func (s *Saver) writeLater() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.later != nil {
		s.queueLater()
		s.startWriting()
	}
}

func (s *Saver) queueLater() {
	if s.later != nil {
		s.timer.Stop()
		s.changes, s.later = append(s.changes, s.later), nil
	}
}

func (s *Saver) startWriting() {
	if !s.writing {
		s.writing = true
		s.writer.Go(s.write)
	}
}

func (s *Saver) report(then []func(), warning string, failed bool, err error) {
	if failed {
		warning = "Your progress is not being saved: " + cause(err).Error()
	}
	if warning != "" {
		then = append(then, func() { s.warn(warning) })
	}
	for _, f := range then {
		s.post(f)
	}
}

func (s *Saver) write() {
	for {
		s.mu.Lock()
		changes, then := s.changes, s.then
		s.changes, s.then, s.writing = nil, nil, changes != nil
		s.mu.Unlock()
		if changes == nil {
			return
		}
		saved, err := s.store.Update(func(state *store.State) {
			for _, change := range changes {
				change(state)
			}
		})
		s.mu.Lock()
		news := err != nil && (s.err == nil || then != nil)
		s.err = err
		if err != nil {
			// They are tried again with the next change.
			s.changes, s.writing = append(changes[max(len(changes)-1000, 0):], s.changes...), false
			then, s.then = append(then, s.then...), nil
		}
		s.mu.Unlock()
		s.report(then, saved.Notice, news, err)
		if err != nil {
			return
		}
	}
}

// Flush waits until every change is on disk.
func (s *Saver) Flush() error {
	s.writeLater()
	s.writer.Wait()
	if s.err != nil {
		s.write()
	}
	if s.err != nil {
		return fmt.Errorf("your progress was not saved: %w", cause(s.err))
	}
	return nil
}

// cause leaves out the path of the state file, which on a server is not the student's business.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
