package sched

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

type serialKey struct{}

// Parallel calls f for 0 … n−1, on the caller's slot and on any that are idle, and returns the
// error of the lowest index that failed. Outside a scheduler it uses every processor.
func Parallel(ctx context.Context, n int, f func(ctx context.Context, i int) error) error {
	own := turnOf(ctx)
	if own == nil {
		alone := New(Limits{Slots: runtime.GOMAXPROCS(0), JobBytes: DefaultJobBytes}).Client()
		return alone.Run(ctx, func(ctx context.Context) error { return Parallel(ctx, n, f) })
	}
	l := &loop{n: n, f: f}
	mayRecruit, recruited := ctx.Value(serialKey{}) == nil, false
	var helpers sync.WaitGroup
	defer l.next.Store(int64(n)) // stops the helpers after a panic
	for more := true; more; more = l.step(ctx) {
		for spare := n - 1 - int(l.next.Load()); mayRecruit && spare > 0; spare-- {
			helper := own.recruit()
			if helper == nil {
				break
			}
			recruited = true
			l.helping.Add(1)
			helpers.Go(func() { l.help(ctx, helper) })
		}
	}
	if recruited && !l.spinUntilDone() {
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

func (l *loop) help(ctx context.Context, t *turn) {
	defer l.helping.Add(-1)
	l.fail(l.n, t.run(ctx, func(ctx context.Context) error {
		for more := true; more && !t.s.wanted(); {
			more = l.step(ctx)
		}
		return nil
	}))
}

// spinUntilDone waits briefly for the helpers' last items: waking from sleep would cost more than they take.
func (l *loop) spinUntilDone() bool {
	for start := time.Now(); l.helping.Load() > 0; runtime.Gosched() {
		if time.Since(start) > tick {
			return false
		}
	}
	return true
}

// recruit returns a second turn for t's job if a slot is idle.
func (t *turn) recruit() *turn {
	t.s.mu.Lock()
	defer t.s.mu.Unlock()
	helper := turn{job: t.job}
	if t.s.free == 0 || len(t.s.queue) > 0 || helper.barred() {
		return nil
	}
	helper.held, helper.since, helper.granted = true, time.Now(), make(chan struct{}, 1)
	helper.occupy()
	return new(helper)
}

func (s *Scheduler) wanted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.queue) > 0
}
