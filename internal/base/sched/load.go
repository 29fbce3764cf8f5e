package sched

import (
	"context"
	"time"
)

// A scheduler is overloaded for overloadWindow after a new job has waited longer than lateAfter for its first slot.
const (
	lateAfter      = 100 * time.Millisecond
	overloadWindow = 2 * time.Second
)

type urgentKey struct{}

// Urgent returns the context for a brief job that a user is looking at, such as drawing a frame. It goes
// ahead of other jobs whatever its client has had, draws on no budget, and is never cancelled.
func Urgent() context.Context { return context.WithValue(context.Background(), urgentKey{}, true) }

// Overloaded reports whether the job's scheduler has lately had more work than it can start in time.
func Overloaded(ctx context.Context) bool {
	w := workerOf(ctx)
	if w == nil {
		return false
	}
	w.s.mu.Lock()
	defer w.s.mu.Unlock()
	return time.Since(w.s.lateAt) < overloadWindow
}

func (s *Scheduler) noteWait(since time.Time) {
	if time.Since(since) > lateAfter {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.lateAt = time.Now()
	}
}
