package server

import (
	"slices"
	"sync"
)

// lobby holds the connections that have not yet joined. When it is full it drops one to let the
// next in, since refusing newcomers would let a few hundred silent sockets shut the class out.
type lobby struct {
	room int

	mu      sync.Mutex
	waiting []*connection // oldest first
	closed  bool
}

func (l *lobby) enter(c *connection) {
	l.mu.Lock()
	l.waiting = append(l.waiting, c)
	var dropped *connection
	if l.closed {
		dropped = c
	} else if len(l.waiting) > l.room {
		dropped = l.leastDeserving()
	}
	l.waiting = slices.DeleteFunc(l.waiting, func(w *connection) bool { return w == dropped })
	l.mu.Unlock()
	if dropped != nil {
		dropped.log.Warn("handshake dropped", "limit", l.room)
		_ = dropped.Close() // it is gone either way
	}
}

// leastDeserving picks, from the address with the most waiting, the oldest that has
// sent nothing, or else the oldest. The newcomer has had no time to speak, and is spared.
func (l *lobby) leastDeserving() *connection {
	counts := map[string]int{}
	for _, c := range l.waiting {
		counts[c.network]++
	}
	worst := l.waiting[0]
	for _, c := range l.waiting[:len(l.waiting)-1] {
		more := counts[c.network] - counts[worst.network]
		if more > 0 || more == 0 && worst.spoke.Load() && !c.spoke.Load() {
			worst = c
		}
	}
	return worst
}

func (l *lobby) leave(c *connection) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = slices.DeleteFunc(l.waiting, func(w *connection) bool { return w == c })
}

func (l *lobby) close() {
	l.mu.Lock()
	waiting := l.waiting
	l.waiting, l.closed = nil, true
	l.mu.Unlock()
	for _, c := range waiting {
		_ = c.Close() // it is gone either way
	}
}
