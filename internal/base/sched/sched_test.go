package sched

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func spin(ctx context.Context) error {
	for {
		if err := Checkpoint(ctx); err != nil {
			return err
		}
	}
}

func TestAQuickJobPassesEndlessOnes(t *testing.T) {
	s := New(Limits{Slots: 1})
	ctx, cancel := context.WithCancel(t.Context())
	var started, ended sync.WaitGroup
	busy := s.Client()
	for range 3 {
		started.Add(1)
		ended.Go(func() {
			err := busy.Run(ctx, func(ctx context.Context) error { started.Done(); return spin(ctx) })
			if !errors.Is(err, context.Canceled) {
				t.Errorf("endless job ended with %v", err)
			}
		})
	}
	started.Wait()
	for _, c := range []*Client{s.Client(), busy} {
		if err := c.Run(ctx, Checkpoint); err != nil {
			t.Error(err)
		}
	}
	cancel()
	ended.Wait()
	if s.free != 1 || len(s.queue) != 0 {
		t.Errorf("%d slots free and %d waiting at the end", s.free, len(s.queue))
	}
}

// Each item keeps its slot until every goroutine is blocked, so all that may run at once do.
func TestNoMoreRunThanThereAreSlots(t *testing.T) {
	const slots, loops, items = 3, 4, 5
	for _, jobs := range []int{1, 20} { // one job fills the slots through Parallel, many through the queue
		synctest.Test(t, func(t *testing.T) {
			s := New(Limits{Slots: slots})
			var running atomic.Int32
			proceed := make(chan struct{})
			item := func(ctx context.Context, _ int) error {
				running.Add(1)
				<-proceed
				running.Add(-1)
				return ctx.Err()
			}
			var all sync.WaitGroup
			for range jobs {
				all.Go(func() {
					err := s.Client().Run(t.Context(), func(ctx context.Context) error {
						return Parallel(ctx, loops, func(ctx context.Context, _ int) error { return Parallel(ctx, items, item) })
					})
					if err != nil {
						t.Error(err)
					}
				})
			}
			var most int32
			for range jobs * loops * items {
				synctest.Wait()
				most = max(most, running.Load())
				proceed <- struct{}{}
			}
			all.Wait()
			if most != slots || s.free != slots {
				t.Errorf("%d jobs: %d items ran at once and %d slots are free, want %d and %[4]d", jobs, most, s.free, slots)
			}
		})
	}
}

func TestLongJobsLeaveASlotWhileOthersAreActive(t *testing.T) {
	s := New(Limits{Slots: 2})
	long := func() *worker {
		waiting := &worker{job: &job{Client: s.Client(), used: time.Minute}, granted: make(chan struct{}, 1)}
		waiting.enqueue()
		return waiting
	}
	s.latest, s.latestAt = s.Client(), time.Now().Add(time.Hour)
	first, second := long(), long()
	if len(first.granted) != 1 || len(second.granted) != 0 || s.free != 1 {
		t.Fatalf("%d slots are free beside two long jobs", s.free)
	}
	s.latestAt = time.Time{}
	if s.dispatch(); len(second.granted) != 1 {
		t.Error("the second long job waits though nobody else is active")
	}
}

func TestACrowdOfQuickJobsStarvesNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Limits{Slots: 1})
		lasting := func(d time.Duration) func(context.Context) error {
			return func(ctx context.Context) error {
				<-time.After(d) // on the test's own clock
				return ctx.Err()
			}
		}
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		var crowd sync.WaitGroup
		for range 5 {
			crowd.Go(func() {
				for s.Client().Run(ctx, lasting(time.Millisecond)) == nil { //nolint:revive // the call is the work
				}
			})
		}
		student, start := s.Client(), time.Now()
		err := errors.Join(student.Run(ctx, lasting(100*time.Millisecond)), student.Run(ctx, lasting(time.Millisecond)))
		if waited := time.Since(start); err != nil || waited > 2*overdueAfter {
			t.Errorf("two short jobs took %v: %v", waited, err)
		}
		stop()
		crowd.Wait()
	})
}

func TestAPanicBecomesAnError(t *testing.T) {
	err := Parallel(t.Context(), 8, func(context.Context, int) error { panic("boom") })
	if err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("err = %v", err)
	}
}

func TestLimits(t *testing.T) {
	c := New(Limits{Slots: 1, JobTime: time.Millisecond, JobBytes: 32 << 20}).Client()
	if err := c.Run(t.Context(), spin); err == nil || !strings.Contains(err.Error(), "limit of 1ms") {
		t.Errorf("time: %v", err)
	}
	reserve := func(mb int64) error {
		return c.Run(t.Context(), func(ctx context.Context) error {
			release, err := Reserve(ctx, mb<<20, "K")
			if err == nil {
				release()
			}
			return err
		})
	}
	if err := errors.Join(reserve(32), reserve(32)); err != nil {
		t.Error(err)
	}
	if err := reserve(33); err == nil || !strings.Contains(err.Error(), "K would need 33 MB") {
		t.Errorf("memory: %v", err)
	}
}
