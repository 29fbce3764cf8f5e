package tui

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"kernellab/internal/experiment"
	"kernellab/internal/store"
	"kernellab/tui/internal/look"
)

// keeper saves changes in their order, away from the screen. Those made during one write share the next.
type keeper struct {
	store *store.Store
	dir   string
	mail  *mailbox
	place place // as last saved

	mu      sync.Mutex
	changes []func(*store.State)
	then    []func(*lab)
	writing bool
	err     error
	writer  sync.WaitGroup
}

// place is where a lab resumes.
type place struct {
	exp                experiment.Experiment
	pane, lesson, step string
}

// save changes the progress. then, if given, runs once that is on disk, or has failed to be.
func (l *lab) save(change func(*store.State), then func(*lab)) {
	l.school.progress = l.school.progress.Clone() // a scene may still hold the old maps
	if change(&l.school.progress); l.school.seat != nil {
		l.school.seat.Report(l.school.progress)
	}
	k := l.keeper
	if k.store == nil {
		if then != nil {
			then(l)
		}
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.changes = append(k.changes, change); then != nil {
		k.then = append(k.then, then)
	}
	if !k.writing {
		k.writing = true
		k.writer.Go(k.write)
	}
}

func (l *lab) savePlace() {
	now := place{exp: l.exp, pane: l.panes[l.at].name()}
	if step := l.school.step(); step != nil {
		now.lesson, now.step = l.school.lesson.ID, step.ID
	}
	if now == l.keeper.place {
		return
	}
	l.keeper.place = now
	piped := now.exp.File == "-"
	if file := now.exp.File; file != "" && l.keeper.dir != "" && !filepath.IsAbs(file) && file[0] != '~' {
		now.exp.File = filepath.Join(l.keeper.dir, file)
	}
	l.save(func(s *store.State) {
		if s.Pane, s.Lesson, s.Step = now.pane, now.lesson, now.step; !piped {
			s.Experiment = now.exp.Args()
		}
	}, nil)
}

func (k *keeper) write() {
	for {
		k.mu.Lock()
		changes, then := k.changes, k.then
		k.changes, k.then, k.writing = nil, nil, changes != nil
		k.mu.Unlock()
		if changes == nil {
			return
		}
		saved, err := k.store.Update(func(s *store.State) {
			for _, change := range changes {
				change(s)
			}
		})
		k.mu.Lock()
		news := err != nil && (k.err == nil || then != nil)
		if k.err = err; err != nil {
			// They are tried again with the next change.
			k.changes, k.writing = append(changes[max(len(changes)-1000, 0):], k.changes...), false
			then, k.then = append(then, k.then...), nil
		}
		k.mu.Unlock()
		k.report(then, saved.Notice, news, err)
		if err != nil {
			return
		}
	}
}

func (k *keeper) report(then []func(*lab), warning string, failed bool, err error) {
	if failed {
		warning = "Your progress is not being saved: " + cause(err).Error()
	}
	if warning != "" {
		then = append(then, func(l *lab) { l.say(look.Warn, warning) })
	}
	for _, f := range then {
		k.mail.call(f)
	}
}

func (k *keeper) flush() error {
	k.writer.Wait()
	if k.err != nil {
		k.write()
	}
	if k.err != nil {
		return fmt.Errorf("your progress was not saved: %w", cause(k.err))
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
