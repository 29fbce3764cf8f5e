package memory

import (
	"context"
	"runtime"
	"runtime/metrics"
	"sync"
)

// Heap is the memory of a process with one user. A Budget must share fairly, and so counts everything.
// A Heap only has to refuse what would not fit, so it measures what is in use, and counts what jobs
// have reserved and may not have allocated yet. It is safe for concurrent use.
type Heap struct {
	limit   int64
	relieve func()

	mu       sync.Mutex
	reserved int64
	before   int64         // in use when the oldest reservation began
	idle     chan struct{} // closed while nothing is reserved
}

// NewHeap returns a heap of at most limit bytes. relieve drops what is only kept in case it is needed again.
func NewHeap(limit int64, relieve func()) *Heap {
	h := &Heap{limit: limit, relieve: relieve, idle: make(chan struct{})}
	close(h.idle)
	return h
}

type heapKey struct{}

// WithHeap returns a context whose jobs stay within h.
func WithHeap(ctx context.Context, h *Heap) context.Context {
	return context.WithValue(ctx, heapKey{}, h)
}

// HeapOf returns ctx's heap, or nil.
func HeapOf(ctx context.Context) *Heap {
	h, _ := ctx.Value(heapKey{}).(*Heap)
	return h
}

// Shortage says why bytes do not fit.
type Shortage struct {
	Needed, Limit int64 // in all
	Reserved      int64 // by every job, without those bytes
}

// Take reserves bytes, or says why it cannot.
func (h *Heap) Take(bytes int64) *Shortage {
	h.mu.Lock()
	defer h.mu.Unlock()
	used := h.collectFor(bytes)
	if used+bytes > h.limit {
		h.relieve()
		used = h.collectFor(bytes)
	}
	if used+bytes > h.limit {
		return &Shortage{Needed: used + bytes, Limit: h.limit, Reserved: h.reserved}
	}
	if h.reserved == 0 && bytes > 0 {
		h.idle = make(chan struct{})
	}
	h.reserved += bytes
	return nil
}

// Give ends a reservation.
func (h *Heap) Give(bytes int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reserved -= bytes
	if h.reserved == 0 && bytes > 0 {
		close(h.idle)
	}
}

// Idle is closed once nothing is reserved.
func (h *Heap) Idle() <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.idle
}

// Room returns how many of the wanted bytes would fit.
func (h *Heap) Room(wanted int64) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	used := h.used()
	if used > h.limit/4 { // less is not worth a collection
		used = h.collectFor(wanted)
	}
	return max(min(wanted, h.limit-used), 0)
}

// Overrun reports whether the last collection found more than the limit in use, which only memory that nobody reserved can cause.
func (h *Heap) Overrun() bool { return measure("/gc/heap/live:bytes") > h.limit }

// collectFor returns what is in use, and first collects the garbage if bytes would not fit beside it.
// The collector itself would run only after the allocation, which is too late.
func (h *Heap) collectFor(bytes int64) int64 {
	if used := h.used(); used+bytes <= h.limit {
		return used
	}
	runtime.GC()
	return h.used()
}

// used does not add the reservations to what it measures now, since most of them are allocated already.
func (h *Heap) used() int64 {
	now := measure("/memory/classes/heap/objects:bytes")
	if h.reserved == 0 || now < h.before {
		h.before = now
	}
	return max(now, h.before+h.reserved)
}

func measure(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
