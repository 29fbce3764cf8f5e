package server

import (
	"sync"

	"kernellab/tui"
)

// What connections and sessions are charged, as measured by the rehearsal and rounded up.
const (
	connectionBytes = 128 << 10
	sessionBytes    = 384 << 10
	cellBytes       = 40 // for each cell of a lab's window
)

const errNoMemory closeReason = "the server has no memory left for this: try again soon"

// budgetOf leaves a fifth of a process's memory to garbage and the runtime.
func budgetOf(processBytes int64) int64 { return processBytes / 5 * 4 }

// charge takes bytes from the budget, or gives them back, and fits the cache to what is left.
func (s *Server) charge(bytes int64) bool {
	if !s.budget.Charge(bytes) {
		return false
	}
	s.cache.Resize(int(min(s.budget.Usage().CacheShare, s.config.Limits.CacheBytes)))
	return true
}

// memoryCharge is one connection's or session's charge for one purpose. It is safe for concurrent use.
type memoryCharge struct {
	server *Server
	exempt bool // a teacher's is never refused

	mu     sync.Mutex
	bytes  int64
	closed bool
}

// set changes the charge, and reports whether the budget allows it.
func (a *memoryCharge) set(bytes int64) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed || bytes == a.bytes {
		return true
	}
	if !a.server.charge(bytes - a.bytes) {
		return a.exempt
	}
	a.bytes = bytes
	return true
}

func (a *memoryCharge) close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.server.charge(-a.bytes)
	a.bytes, a.closed = 0, true
}

// bytesForSession is the charge for a session, whose window is nil without a terminal.
func bytesForSession(window *tui.Size) int64 {
	if window == nil {
		return sessionBytes
	}
	return sessionBytes + cellBytes*int64(window.Cells())
}
