package sched

import (
	"context"
	"errors"
	"fmt"
	"time"

	"kernellab/internal/base/memory"
)

const (
	// A reservation below unmeasuredBytes is not worth a look at the heap.
	unmeasuredBytes = 1 << 20
	// heapPeriod is how often a job looks for memory that nobody reserved.
	heapPeriod = 10 * time.Millisecond
)

// takeFromHeap is the part of a reservation that the machine's memory decides. w may be nil.
func (w *worker) takeFromHeap(bytes int64, what string) (release func(), err error) {
	if w == nil || w.heap == nil || bytes < unmeasuredBytes {
		return func() {}, nil
	}
	if short := w.heap.Take(bytes); short != nil {
		return nil, w.lacks(short, what)
	}
	w.taken += bytes
	return func() {
		w.taken -= bytes
		w.heap.Give(bytes)
	}, nil
}

// lacks refuses a job only for what it needs by itself. If other goroutines hold memory, it has the job run again.
func (w *worker) lacks(short *memory.Shortage, what string) error {
	if short.Reserved > w.taken {
		return w.deny()
	}
	return fmt.Errorf("%s would bring the memory in use to %d MB, and the limit on this machine is %d MB: try fewer points",
		what, megabytes(short.Needed), short.Limit>>20)
}

// watchHeap stops a job that grows without reserving, while that is still an error and not a crash.
func (w *worker) watchHeap() error {
	if w.heap == nil || time.Since(w.watched) < heapPeriod {
		return nil
	}
	w.watched = time.Now()
	if !w.heap.Overrun() {
		return nil
	}
	if short := w.heap.Take(0); short != nil {
		return w.lacks(short, "going on")
	}
	return nil
}

// runOnHeap runs f. If memory is short because of its helpers or of other jobs, it runs f again, after those and without helpers.
func (c *Client) runOnHeap(ctx context.Context, heap *memory.Heap, f func(context.Context) error) error {
	for {
		attempt, cancel := context.WithCancelCause(ctx)
		err := c.start(attempt, &job{Client: c, heap: heap, cancel: cancel}, f)
		cancel(nil)
		if !errors.Is(context.Cause(attempt), errDenied) {
			return err
		}
		select {
		case <-heap.Idle():
			ctx = context.WithValue(ctx, serialKey{}, true)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
