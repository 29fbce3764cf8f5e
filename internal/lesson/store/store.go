// Package store keeps a learner's progress and last experiment in one versioned file,
// which any number of labs and processes may share.
package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"kernellab/internal/base/files"
)

const (
	version   = 3
	stateName = "state.json"
	lockName  = "state.lock"
	// A lab suspended while it holds the lock must not hang the others for ever.
	lockPatience = 30 * time.Second
	lockRetry    = 2 * time.Millisecond
)

var errDamaged = errors.New("is damaged")

// Store is the saved state in one folder. It is safe for concurrent use.
type Store struct {
	dir   string
	mu    sync.Mutex // queues this Store's callers, which would otherwise poll the file lock
	group Group

	polled   bool // other processes may write it
	watching sync.Mutex
	watchers map[*Watcher]bool
}

// Group is stores that take turns at the disk. Each write blocks a thread of the system, and
// a thread for each of hundreds of labs would take more memory than the labs do.
type Group struct{ writers chan struct{} }

// NewGroup returns a group in which so many stores may write at once.
func NewGroup(writers int) Group { return Group{make(chan struct{}, writers)} }

// Open returns the group's store in dir.
func (g Group) Open(dir string) *Store {
	return &Store{dir: dir, group: g, watchers: map[*Watcher]bool{}}
}

func (g Group) inTurn(work func() error) error {
	g.writers <- struct{}{}
	defer func() { <-g.writers }()
	return work()
}

// Open returns the store in dir. The folder is made by the first Update.
func Open(dir string) *Store {
	s := NewGroup(1).Open(dir)
	s.polled = true
	return s
}

// Load returns the saved state, which is empty when there is no file. A damaged file is
// set aside under a fresh name that the notice gives. A file from a newer version is an error.
func (s *Store) Load() (state State, notice string, err error) {
	if state, err = Peek(s.dir); !errors.Is(err, errDamaged) {
		return state, "", err
	}
	err = s.locked(func() (err error) {
		state, notice, err = s.read()
		return err
	})
	return state, notice, err
}

// Update applies change to the state as it is now on disk, and returns once the result is saved.
func (s *Store) Update(change func(*State)) (State, error) { return s.update(dated(change), nil) }

// Amend is Update for a change that is not the learner's, and so leaves the time of the last save.
func (s *Store) Amend(change func(*State)) error {
	_, err := s.update(change, nil)
	return err
}

func dated(change func(*State)) func(*State) {
	return func(state *State) {
		change(state)
		state.Updated = inSeconds(time.Now())
	}
}

// update tells every watcher but writer.
func (s *Store) update(change func(*State), writer *Watcher) (State, error) {
	var state State
	err := s.locked(func() (err error) {
		var notice string
		if state, notice, err = s.read(); err != nil {
			return err
		}
		s.look(nil) // or this save would hide one that no poll has found yet
		defer s.look(writer)
		change(&state)
		state.Version, state.Notice = version, notice
		data, err := json.MarshalIndent(state, "", "  ")
		if err != nil {
			return err
		}
		return files.Local{}.WriteFile(filepath.Join(s.dir, stateName), append(data, '\n'))
	})
	if err != nil {
		return State{}, fmt.Errorf("progress was not saved: %w", err)
	}
	return state, nil
}

// Peek is the package's, for this store.
func (s *Store) Peek() (State, error) { return Peek(s.dir) }

// Peek returns the state in dir and changes nothing there, so a damaged file is an error.
func Peek(dir string) (State, error) {
	path := filepath.Join(dir, stateName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return State{Version: version}, nil
	}
	if err != nil {
		return State{}, err
	}
	// A newer file may not fit State at all, so its version outranks a decoding error.
	var state State
	if err = json.Unmarshal(data, &state); err == nil && state.Version < version {
		err = state.upgrade(data)
	}
	switch {
	case state.Version > version:
		return State{}, fmt.Errorf("%s is in format %d and this kernellab reads format %d: upgrade it, or move the file away",
			path, state.Version, version)
	case err != nil:
		return State{}, fmt.Errorf("%s %w: %w", path, errDamaged, err)
	case state.Version < 1:
		return State{}, fmt.Errorf("%s %w: it has no version", path, errDamaged)
	}
	return state, nil
}

// read is Peek that sets a damaged file aside. The caller holds the lock.
func (s *Store) read() (state State, notice string, err error) {
	if state, err = Peek(s.dir); !errors.Is(err, errDamaged) {
		return state, "", err
	}
	aside := "state-damaged-" + rand.Text()[:8] + ".json"
	if err := os.Rename(filepath.Join(s.dir, stateName), filepath.Join(s.dir, aside)); err != nil {
		return State{}, "", fmt.Errorf("set the damaged progress file aside: %w", err)
	}
	return State{Version: version}, "The progress file was damaged. It is kept as " + aside + ".", nil
}

func (s *Store) locked(work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.group.inTurn(func() error { return os.MkdirAll(s.dir, 0o700) }); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(filepath.Join(s.dir, lockName))
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another kernellab has held %s for %v", lock.Path(), lockPatience)
	} else if err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Unlock() }() // the work's outcome stands either way
	return s.group.inTurn(work)
}
