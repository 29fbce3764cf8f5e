// Package progress keeps a learner's progress, and saves it away from the screen.
package progress

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/store"
)

const (
	// A new place is written restDelay after the last key, or longestDelay after the first.
	restDelay    = 3 * time.Second
	longestDelay = 30 * time.Second
	// A draft is a learner's own words, so it waits much less.
	draftDelay = time.Second
	// mostFailed bounds the changes that are kept for another try while the disk fails.
	mostFailed = 1000
)

type change = func(*store.State)

// Saver saves changes in their order. Those made during one write share the next.
type Saver struct {
	state store.State
	store *store.Watcher  // nil keeps nothing
	seat  *classroom.Seat // nil outside a class
	post  func(func())
	warn  func(string)

	mu           sync.Mutex
	changes      []change
	queued       int // how many there have ever been
	then         []func()
	place, draft change      // not yet among the changes
	timer        *time.Timer // that adds them; nil while neither waits
	deadline     time.Time
	stale        bool // the file has something that state lacks
	writing      bool
	closed       bool
	err          error
	writer       sync.WaitGroup
}

// NewSaver starts from a state as loaded. post has a function run in the lab's goroutine, and warn tells the user.
func NewSaver(state store.State, to *store.Store, seat *classroom.Seat, post func(func()), warn func(string)) *Saver {
	s := &Saver{state: state, seat: seat, post: post, warn: warn}
	if to != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.store = to.Watch(s.refresh)
	}
	return s
}

// State returns the progress, with the changes that are not on disk yet.
func (s *Saver) State() store.State { return s.state }

// Save changes the progress. then, if given, runs once that is on disk, or has failed to be.
func (s *Saver) Save(c change, then func()) {
	s.apply(c)
	if s.store == nil {
		if then != nil {
			then()
		}
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queueWaiting()
	s.queue(c)
	if then != nil {
		s.then = append(s.then, then)
	}
}

// SavePlace is Save for a change that may wait until the keys rest. It replaces the last such change, if that is still waiting.
func (s *Saver) SavePlace(c change) { s.wait(&s.place, c, longestDelay) }

// SaveDraft is SavePlace for the text that is being typed.
func (s *Saver) SaveDraft(c change) { s.wait(&s.draft, c, draftDelay) }

func (s *Saver) wait(slot *change, c change, longest time.Duration) {
	s.apply(c)
	if s.store == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if latest := time.Now().Add(longest); s.timer == nil || latest.Before(s.deadline) {
		s.deadline = latest
	}
	*slot = c
	if delay := min(restDelay, time.Until(s.deadline)); s.timer == nil {
		s.timer = time.AfterFunc(delay, s.writeWaiting)
	} else {
		s.timer.Reset(delay)
	}
}

func (s *Saver) apply(c change) {
	c(&s.state)
	if s.seat != nil {
		s.seat.Report(s.state)
	}
}

func (s *Saver) writeWaiting() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queueWaiting()
}

func (s *Saver) queueWaiting() {
	if s.timer == nil {
		return
	}
	s.timer.Stop()
	for _, c := range s.waiting() {
		s.queue(c)
	}
	s.timer, s.place, s.draft = nil, nil, nil
}

func (s *Saver) waiting() []change {
	return slices.DeleteFunc([]change{s.place, s.draft}, func(c change) bool { return c == nil })
}

func (s *Saver) queue(c change) {
	s.changes = append(s.changes, c)
	s.queued++
	s.startWriting()
}

// refresh has the progress read again, since another lab has saved. Any goroutine may call it.
func (s *Saver) refresh() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.stale = true
		s.startWriting()
	}
}

// adopt takes the file's state, which has the first so many changes. Any later ones would be lost from view, so it then asks again.
func (s *Saver) adopt(saved store.State, queued int) {
	s.mu.Lock()
	current, waiting := queued == s.queued, s.waiting()
	s.mu.Unlock()
	if !current {
		s.refresh()
		return
	}
	s.state = saved
	for _, c := range waiting {
		c(&s.state)
	}
}

func (s *Saver) startWriting() {
	if !s.writing {
		s.writing = true
		s.writer.Go(s.write)
	}
}

func (s *Saver) write() {
	for {
		s.mu.Lock()
		changes, then, stale, queued := s.changes, s.then, s.stale, s.queued
		s.changes, s.then, s.stale = nil, nil, false
		s.writing = changes != nil || stale
		s.mu.Unlock()
		if changes == nil && !stale {
			return
		}
		saved, err := s.exchange(changes)
		if err != nil && changes != nil {
			s.fail(changes, then, err)
			return
		}
		if stale && err == nil {
			s.post(func() { s.adopt(saved, queued) })
		}
		for _, f := range then {
			s.post(f)
		}
		if saved.Notice != "" {
			s.post(func() { s.warn(saved.Notice) })
		}
		s.err = nil
	}
}

// exchange saves the changes, if there are any, and returns what is on disk.
func (s *Saver) exchange(changes []change) (saved store.State, err error) {
	if changes == nil {
		return s.store.Peek()
	}
	return s.store.Update(func(state *store.State) {
		for _, c := range changes {
			c(state)
		}
	})
}

// fail keeps the changes for the next write. It warns of the first failure, and of each answer that is not saved.
func (s *Saver) fail(changes []change, then []func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	then = append(then, s.then...)
	if s.err == nil || then != nil {
		then = append(then, func() { s.warn("Your progress is not being saved: " + cause(err).Error()) })
	}
	s.changes = append(changes[max(len(changes)-mostFailed, 0):], s.changes...)
	s.err, s.then, s.writing = err, nil, false
	for _, f := range then {
		s.post(f)
	}
}

// Close waits until every change is on disk.
func (s *Saver) Close() error {
	if s.store == nil {
		return nil
	}
	s.store.Close()
	s.mu.Lock()
	s.closed = true
	s.queueWaiting()
	s.mu.Unlock()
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
