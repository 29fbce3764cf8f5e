package sched

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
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
	hog := s.Client()
	for range 3 {
		started.Add(1)
		ended.Go(func() {
			err := hog.Run(ctx, func(ctx context.Context) error { started.Done(); return spin(ctx) })
			if !errors.Is(err, context.Canceled) {
				t.Errorf("endless job ended with %v", err)
			}
		})
	}
	started.Wait()
	for _, c := range []*Client{s.Client(), hog} {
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

func TestNoMoreRunThanThereAreSlots(t *testing.T) {
	s := New(Limits{Slots: 3})
	var running, items atomic.Int32
	var all sync.WaitGroup
	item := func(context.Context, int) error {
		defer running.Add(-1)
		if items.Add(1); running.Add(1) > 3 {
			return errors.New("too many at once")
		}
		return nil
	}
	for range 20 {
		all.Go(func() {
			err := s.Client().Run(t.Context(), func(ctx context.Context) error {
				return Parallel(ctx, 10, func(ctx context.Context, _ int) error { return Parallel(ctx, 50, item) })
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if items.Load() != 20*10*50 || s.free != 3 {
		t.Errorf("%d items, %d slots free", items.Load(), s.free)
	}
}

func TestLongJobsLeaveASlotWhileOthersAreAbout(t *testing.T) {
	s := New(Limits{Slots: 2})
	long := func() *turn {
		waiting := &turn{job: &job{Client: s.Client(), used: time.Minute}, granted: make(chan struct{}, 1)}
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
		t.Error("the second long job waits though nobody else is about")
	}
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
	if err := reserve(33); err == nil || !strings.Contains(err.Error(), "K needs 33 MB") {
		t.Errorf("memory: %v", err)
	}
}
