package server

import (
	"slices"
	"sync"
)

// handshakes holds the connections that have not yet joined. When it is full it drops one to let the
// next in, since refusing new ones would let a few hundred silent sockets shut the class out.
type handshakes struct {
	limit int

	mu      sync.Mutex
	waiting []*connection // oldest first
	closed  bool
}

func (h *handshakes) add(c *connection) {
	h.mu.Lock()
	h.waiting = append(h.waiting, c)
	var dropped *connection
	if h.closed {
		dropped = c
	} else if len(h.waiting) > h.limit {
		dropped = h.nextToDrop()
	}
	h.waiting = slices.DeleteFunc(h.waiting, func(w *connection) bool { return w == dropped })
	h.mu.Unlock()
	if dropped != nil {
		dropped.log.Warn("handshake dropped", "limit", h.limit)
		_ = dropped.Close() // it is gone either way
	}
}

// nextToDrop picks, from the address with the most waiting, the oldest that has
// sent nothing, or else the oldest. The newest has had no time to send anything, and is never picked.
func (h *handshakes) nextToDrop() *connection {
	counts := map[string]int{}
	for _, c := range h.waiting {
		counts[c.network]++
	}
	chosen := h.waiting[0]
	for _, c := range h.waiting[:len(h.waiting)-1] {
		more := counts[c.network] - counts[chosen.network]
		if more > 0 || more == 0 && chosen.received.Load() && !c.received.Load() {
			chosen = c
		}
	}
	return chosen
}

func (h *handshakes) remove(c *connection) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.waiting = slices.DeleteFunc(h.waiting, func(w *connection) bool { return w == c })
}

func (h *handshakes) close() {
	h.mu.Lock()
	waiting := h.waiting
	h.waiting, h.closed = nil, true
	h.mu.Unlock()
	for _, c := range waiting {
		_ = c.Close() // it is gone either way
	}
}
