package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// pollEvery is how often a lab on a learner's own machine looks for the saves of other processes.
const pollEvery = time.Second

// Watcher is one lab's hold on a store, through which it hears of what other labs save.
type Watcher struct {
	*Store
	changed func()
	known   fs.FileInfo // the file as the lab last knew it; under the store's watching
	closed  chan struct{}
}

// Watch calls changed, which must not block, after each save that is not the watcher's own.
func (s *Store) Watch(changed func()) *Watcher {
	w := &Watcher{Store: s, changed: changed, closed: make(chan struct{})}
	s.watching.Lock()
	defer s.watching.Unlock()
	s.watchers[w], w.known = true, s.stat()
	if s.polled {
		go w.poll()
	}
	return w
}

// Close ends the calls of changed.
func (w *Watcher) Close() {
	w.watching.Lock()
	defer w.watching.Unlock()
	if w.watchers[w] {
		delete(w.watchers, w)
		close(w.closed)
	}
}

// Update is the store's, and tells the other watchers.
func (w *Watcher) Update(change func(*State)) (State, error) { return w.update(dated(change), w) }

func (w *Watcher) poll() {
	for tick := time.Tick(pollEvery); ; {
		select {
		case <-tick:
			w.look(nil)
		case <-w.closed:
			return
		}
	}
}

// look tells each watcher but writer, if the file is no longer the one that it knew.
func (s *Store) look(writer *Watcher) {
	s.watching.Lock()
	defer s.watching.Unlock()
	now := s.stat()
	for w := range s.watchers {
		same := now == nil || os.SameFile(now, w.known) && now.ModTime().Equal(w.known.ModTime())
		w.known = now
		if !same && w != writer {
			w.changed()
		}
	}
}

// stat is nil where there is no file.
func (s *Store) stat() fs.FileInfo {
	info, _ := os.Stat(filepath.Join(s.dir, stateName)) // a save reports what is wrong with it
	return info
}
