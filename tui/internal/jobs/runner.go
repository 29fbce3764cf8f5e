// Package jobs runs a lab's computations in the background, and brings their results to the
// lab's own goroutine. A worker never waits for the screen, nor the screen for a worker.
package jobs

import (
	"context"
	"sync"

	"kernellab/engine"
	"kernellab/internal/base/memory"
)

// Runner starts one lab's jobs. Only Post may be called from another goroutine.
type Runner struct {
	Shedding bool // the server is overloaded, so new jobs hold their drafts and progress back for longer
	// Launch starts a job, as the client's Go does. A test may run the jobs in turn, so that the load decides nothing.
	Launch func(ctx context.Context, work func(context.Context) error, done func(error))

	ctx     context.Context
	active  int // jobs whose end has not been collected
	running sync.WaitGroup

	slots   []slot
	lease   *memory.Lease // nil outside a server
	revoked chan struct{}

	mu    sync.Mutex
	calls []func()
	ready chan struct{}
}

// NewRunner returns a runner whose jobs stop when ctx is done.
func NewRunner(ctx context.Context, client *engine.Client) *Runner {
	r := &Runner{ctx: ctx, Launch: client.Go, ready: make(chan struct{}, 1), revoked: make(chan struct{}, 1)}
	r.lease = memory.NewLease(ctx, func() { signal(r.revoked) })
	return r
}

func signal(to chan<- struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

// Busy reports whether any job is running.
func (r *Runner) Busy() bool { return r.active > 0 }

// Active returns the number of jobs that are running.
func (r *Runner) Active() int { return r.active }

// Progress is that of the running slot that has most left to do.
func (r *Runner) Progress() (least float64) {
	least = 1
	for _, s := range r.slots {
		if status := s.status(); status.Running {
			least = min(least, status.Progress)
		}
	}
	return least
}

// Ready signals that there is something to Collect.
func (r *Runner) Ready() <-chan struct{} { return r.ready }

// Post has call run by the next Collect.
func (r *Runner) Post(call func()) {
	r.mu.Lock()
	r.calls = append(r.calls, call)
	r.mu.Unlock()
	signal(r.ready)
}

// Collect takes in what was posted, and reports whether there was anything.
func (r *Runner) Collect() bool {
	r.mu.Lock()
	calls := r.calls
	r.calls = nil
	r.mu.Unlock()
	for _, call := range calls {
		call()
	}
	return len(calls) > 0
}

// Wait returns when every job has ended. The results then no longer count against a server's memory.
func (r *Runner) Wait() {
	r.running.Wait()
	r.lease.Clear()
}

// Once runs work, and then passes its error to done in the lab's goroutine.
func (r *Runner) Once(work func(context.Context) error, done func(error)) { r.start(r.ctx, work, done) }

func (r *Runner) start(ctx context.Context, work func(context.Context) error, done func(error)) {
	r.active++
	r.running.Add(1)
	r.Launch(ctx, work, func(err error) {
		defer r.running.Done()
		r.Post(func() {
			r.active--
			done(err)
		})
	})
}
