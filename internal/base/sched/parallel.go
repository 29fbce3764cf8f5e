package sched

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

type serialKey struct{}

// maxSpins ends a busy wait under a clock that stands still, as a test's does.
const maxSpins = 10_000

// Parallel calls f for 0 … n−1, on the caller's slot and on any that are idle, and returns the
// error of the lowest index that failed. Outside a scheduler it uses every processor.
func Parallel(ctx context.Context, n int, f func(ctx context.Context, i int) error) error {
	own := workerOf(ctx)
	if own == nil {
		alone := New(Limits{Slots: runtime.GOMAXPROCS(0), JobBytes: DefaultJobBytes}).Client()
		return alone.Run(ctx, func(ctx context.Context) error { return Parallel(ctx, n, f) })
	}
	l := &loop{n: n, f: f}
	mayAdd, added := ctx.Value(serialKey{}) == nil, false
	var helpers sync.WaitGroup
	defer l.next.Store(int64(n)) // stops the helpers after a panic
	for more := true; more; more = l.step(ctx) {
		for spare := n - 1 - int(l.next.Load()); mayAdd && spare > 0; spare-- {
			helper := own.addWorker()
			if helper == nil {
				break
			}
			added = true
			l.helping.Add(1)
			helpers.Go(func() { l.help(ctx, helper) })
		}
	}
	if added && !l.spinUntilDone() {
		l.fail(n, Wait(ctx, helpers.Wait))
	}
	helpers.Wait()
	return l.err
}

type loop struct {
	n       int
	f       func(context.Context, int) error
	next    atomic.Int64
	helping atomic.Int32

	mu       sync.Mutex
	err      error
	failedAt int
}

func (l *loop) step(ctx context.Context) bool {
	i := int(l.next.Add(1)) - 1
	if i >= l.n {
		return false
	}
	err := Checkpoint(ctx)
	if err == nil {
		err = l.f(ctx, i)
	}
	l.fail(i, err)
	return err == nil
}

func (l *loop) fail(i int, err error) {
	if err == nil {
		return
	}
	l.next.Store(int64(l.n))
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil || i < l.failedAt {
		l.err, l.failedAt = err, i
	}
}

func (l *loop) help(ctx context.Context, w *worker) {
	defer l.helping.Add(-1)
	if w.borrowed != nil {
		defer w.borrowed.Release(false)
	}
	l.fail(l.n, w.run(ctx, func(ctx context.Context) error {
		for more := true; more && !w.s.hasQueue(); {
			more = l.step(ctx)
		}
		return nil
	}))
}

// spinUntilDone waits briefly for the helpers' last items: waking from sleep would cost more than they take.
func (l *loop) spinUntilDone() bool {
	start := time.Now()
	for spins := 0; l.helping.Load() > 0; spins++ {
		if spins == maxSpins || time.Since(start) > tick {
			return false
		}
		runtime.Gosched()
	}
	return true
}

// addWorker returns a second worker for w's job if a slot is idle and memory is plentiful.
func (w *worker) addWorker() *worker {
	w.s.mu.Lock()
	defer w.s.mu.Unlock()
	helper := worker{job: w.job, reserved: w.reserved, queued: w.queued}
	if w.s.free == 0 || len(w.s.queue) > 0 || helper.mustLeaveSlot() {
		return nil
	}
	if w.claim != nil {
		// A helper that lacked memory later would cost the whole job its progress.
		helper.borrowed = w.claim.Borrow(w.jobBytes() - w.reserved)
		if helper.borrowed == nil {
			return nil
		}
	}
	helper.held, helper.since, helper.granted = true, time.Now(), make(chan struct{}, 1)
	helper.takeSlot()
	return new(helper)
}

func (s *Scheduler) hasQueue() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.queue) > 0
}
