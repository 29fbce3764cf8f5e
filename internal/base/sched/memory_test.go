package sched

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"kernellab/internal/base/memory"
)

const mb = 1 << 20

// budgeted gives jobs 120 MB between them, and one job 30 MB.
func budgeted(t *testing.T) (context.Context, *memory.Budget) {
	b := memory.NewBudget(240*mb, 30*mb)
	return memory.WithBudget(t.Context(), b), b
}

func reserving(ctx context.Context, bytes int64, work func() error) error {
	release, err := Reserve(ctx, bytes, "the test")
	if err != nil {
		return err
	}
	defer release()
	return work()
}

// heldJob keeps its memory until it is ended.
type heldJob struct {
	running, waiting atomic.Bool
	end              chan struct{}
}

func startJob(ctx context.Context, c *Client, bytes int64) *heldJob {
	j := &heldJob{end: make(chan struct{})}
	go func() {
		_ = c.Run(WithWaiting(ctx, j.waiting.Store), func(ctx context.Context) error {
			return reserving(ctx, bytes, func() error {
				j.running.Store(true)
				return Wait(ctx, func() {
					select {
					case <-j.end:
					case <-ctx.Done():
					}
				})
			})
		})
	}()
	synctest.Wait()
	return j
}

func (j *heldJob) finish() {
	close(j.end)
	synctest.Wait()
}

func wantRunning(t *testing.T, when, want string, jobs ...*heldJob) {
	t.Helper()
	var got []string
	for _, j := range jobs {
		switch {
		case j.waiting.Load():
			got = append(got, "waits")
		case j.running.Load():
			got = append(got, "runs")
		}
	}
	if strings.Join(got, " ") != want {
		t.Errorf("%s: %q, want %q", when, got, want)
	}
}

func TestLargeJobsWaitInTurnAndQuickOnesPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, b := budgeted(t)
		s := New(Limits{Slots: 2})
		busy := s.Client()
		first, second := startJob(ctx, busy, 30*mb), startJob(ctx, busy, 30*mb)
		third, other, last := startJob(ctx, busy, 30*mb), startJob(ctx, s.Client(), 30*mb), startJob(ctx, s.Client(), 30*mb)
		wantRunning(t, "at first", "runs runs waits waits waits", first, second, third, other, last)
		medium, quick := startJob(ctx, s.Client(), 8*mb), startJob(ctx, busy, mb)
		wantRunning(t, "smaller jobs", "runs runs", medium, quick)
		medium.finish()
		quick.finish()
		first.finish()
		wantRunning(t, "a client with nothing running goes first", "waits runs waits", third, other, last)
		second.finish()
		wantRunning(t, "and then the earliest", "runs waits", third, last)
		for _, j := range []*heldJob{third, other, last} {
			j.finish()
		}
		if u := b.Usage(); u.Jobs != 0 || u.Waiting != 0 {
			t.Errorf("at the end: %+v", u)
		}
	})
}

func TestACancelledWaitLeavesTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, b := budgeted(t)
		c := New(Limits{Slots: 1}).Client()
		startJob(ctx, c, 30*mb)
		startJob(ctx, c, 30*mb)
		ctx, cancel := context.WithCancel(ctx)
		waiting := startJob(ctx, c, 30*mb)
		before := b.Usage()
		cancel()
		synctest.Wait()
		if after := b.Usage(); before.Waiting != 1 || after.Waiting != 0 || after.Jobs != before.Jobs || waiting.running.Load() {
			t.Errorf("before %+v, after %+v", before, after)
		}
	})
}

func TestNestedReservationsNeverDeadlockOrPassTheBudget(t *testing.T) {
	ctx, b := budgeted(t)
	s := New(Limits{Slots: 4})
	var inUse, finished atomic.Int64
	use := func(ctx context.Context, bytes int64, work func() error) error {
		return reserving(ctx, bytes, func() error {
			defer inUse.Add(-bytes)
			if now := inUse.Add(bytes); now > 120*mb {
				return fmt.Errorf("%d MB are in use", now/mb)
			}
			return errors.Join(Wait(ctx, func() {}), work())
		})
	}
	var all sync.WaitGroup
	for i := range 200 {
		random := rand.New(rand.NewPCG(1, uint64(i)))
		outer, middle, inner := random.Int64N(10*mb), random.Int64N(10*mb), random.Int64N(10*mb)
		all.Go(func() {
			err := s.Client().Run(ctx, func(ctx context.Context) error {
				return use(ctx, outer, func() error {
					return Parallel(ctx, 4, func(ctx context.Context, _ int) error {
						return use(ctx, middle, func() error { return use(ctx, inner, func() error { return nil }) })
					})
				})
			})
			if err != nil {
				t.Error(err)
			}
			finished.Add(1)
		})
	}
	all.Wait()
	if u := b.Usage(); finished.Load() != 200 || u.Jobs != 0 {
		t.Errorf("%d jobs finished, and the budget is at %+v", finished.Load(), u)
	}
}

func TestAJobThatWaitsHoldsNoResult(t *testing.T) {
	ctx, budget := budgeted(t)
	first, second := budget.NewClaim(ctx, "one user"), budget.NewClaim(ctx, "another")
	if !first.SetWorking(30*mb) || !second.SetWorking(30*mb) {
		t.Fatal("the budget is too small")
	}
	result, attempts := 0, 0
	ctx = WithWaiting(ctx, func(waiting bool) {
		if waiting {
			if result != 0 {
				t.Errorf("it holds the result of attempt %d", result)
			}
			first.Release(false)
			second.Release(false)
		}
	})
	err := New(Limits{Slots: 1}).Client().Run(ctx, Into(&result, func(ctx context.Context) (int, error) {
		attempts++
		_ = reserving(ctx, 29*mb, func() error { return nil }) // as a job does that keeps a part's failure in its result
		return attempts, nil
	}))
	if err != nil || result != 2 {
		t.Errorf("the result is that of attempt %d: %v", result, err)
	}
}

func TestWhatCanNeverFitIsRefused(t *testing.T) {
	withBudget, _ := budgeted(t)
	for _, ctx := range []context.Context{withBudget, t.Context()} {
		err := New(Limits{Slots: 1, JobBytes: 30 * mb}).Client().Run(ctx, func(ctx context.Context) error {
			return reserving(ctx, 20*mb, func() error { return reserving(ctx, 11*mb, func() error { return nil }) })
		})
		if err == nil || !strings.Contains(err.Error(), "the test would need 31 MB, and the limit for one job is 30 MB") {
			t.Errorf("got %v", err)
		}
	}
}

func TestNestedReservationsWithoutABudgetDoNotWaitForEachOther(t *testing.T) {
	s := New(Limits{Slots: 2, JobBytes: 100 * mb})
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() {
			err := s.Client().Run(t.Context(), func(ctx context.Context) error {
				return reserving(ctx, 50*mb, func() error {
					return Parallel(ctx, 3, func(ctx context.Context, _ int) error { return reserving(ctx, 50*mb, func() error { return nil }) })
				})
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}
