// Package sched shares a few processors fairly among many computations.
//
// A computation runs only while it holds one of a fixed number of slots. It calls
// Checkpoint every fraction of a millisecond, and there it gives way to any client
// that has been served less. So a quick job never waits for a long one to end. While other
// clients are about, long jobs also leave one slot idle: screens and the network need a
// processor too, and the system would share a busy one with them only after milliseconds.
package sched

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// headStart is the service that a client who was idle may take ahead of the busy ones.
	headStart = 50 * time.Millisecond
	// slack keeps two long jobs from trading places at every checkpoint.
	slack = 4 * time.Millisecond
	// A job is long after longAfter, and leaves a slot idle for courtesy after another client's last job began.
	longAfter = 50 * time.Millisecond
	courtesy  = 2 * time.Second
	// tick is how often a checkpoint looks at the queue.
	tick = 200 * time.Microsecond
)

// Limits bounds a scheduler and each of its jobs.
type Limits struct {
	Slots    int
	JobTime  time.Duration // processor time; zero for no limit
	JobBytes int64
}

// Scheduler hands out the slots.
type Scheduler struct {
	limits Limits
	memory *semaphore.Weighted

	mu    sync.Mutex
	free  int
	queue []*turn
	clock time.Duration // the most service that a client had when it was given a slot

	long     int     // slots that long jobs hold
	latest   *Client // whose job began last
	latestAt time.Time
}

// New returns a scheduler with all slots free.
func New(l Limits) *Scheduler {
	return &Scheduler{limits: l, free: l.Slots, memory: semaphore.NewWeighted(l.JobBytes * int64(l.Slots))}
}

// Client is one party among which time is shared, however many jobs it runs.
type Client struct {
	s      *Scheduler
	served time.Duration
}

// Client returns a new client.
func (s *Scheduler) Client() *Client { return &Client{s: s} }

type job struct {
	*Client
	used    time.Duration
	expired atomic.Bool
}

// turn is one goroutine's claim to a slot.
type turn struct {
	*job
	held    bool
	long    bool // it is counted in Scheduler.long
	since   time.Time
	granted chan struct{}
}

type turnKey struct{}

func turnOf(ctx context.Context) *turn {
	t, _ := ctx.Value(turnKey{}).(*turn)
	return t
}

// Run waits for a slot and calls f, whose context belongs to the calling goroutine alone.
// A panic in f becomes an error.
func (c *Client) Run(ctx context.Context, f func(context.Context) error) error {
	t := &turn{job: &job{Client: c}, granted: make(chan struct{}, 1)}
	c.s.mu.Lock()
	c.s.latest, c.s.latestAt = c, time.Now()
	c.s.mu.Unlock()
	if err := t.acquire(ctx); err != nil {
		t.release()
		return err
	}
	return t.run(ctx, f)
}

func (t *turn) run(ctx context.Context, f func(context.Context) error) (err error) {
	defer t.release()
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("internal error: %v", r)
		}
	}()
	return f(context.WithValue(ctx, turnKey{}, t))
}

// lead is how much less service t has had than u.
func (t *turn) lead(u *turn) time.Duration {
	if t.Client == u.Client {
		return u.used - t.used
	}
	return u.served - t.served
}

func (t *turn) acquire(ctx context.Context) error {
	t.s.mu.Lock()
	t.enqueue()
	t.s.mu.Unlock()
	return t.await(ctx)
}

func (t *turn) enqueue() {
	t.served = max(t.served, t.s.clock-headStart)
	t.s.queue = append(t.s.queue, t)
	t.s.dispatch()
}

func (t *turn) await(ctx context.Context) error {
	select {
	case <-t.granted:
		t.held, t.since = true, time.Now()
		return ctx.Err()
	case <-ctx.Done():
	}
	s := t.s
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.queue, t); i >= 0 {
		s.queue = slices.Delete(s.queue, i, i+1)
	} else {
		<-t.granted
		t.vacate()
		s.dispatch()
	}
	return ctx.Err()
}

// barred reports whether t must leave the remaining slot to quick jobs.
func (t *turn) barred() bool {
	s, others := t.s, t.s.long
	if t.long {
		others--
	}
	return t.used > longAfter && others >= max(s.limits.Slots-1, 1) && s.latest != t.Client && time.Since(s.latestAt) < courtesy
}

// occupy takes a slot, and classify keeps the count of long jobs true while t holds it.
func (t *turn) occupy() {
	t.s.free--
	t.classify()
}

func (t *turn) classify() {
	if !t.long && t.used > longAfter {
		t.long = true
		t.s.long++
	}
}

func (t *turn) vacate() {
	if t.s.free++; t.long {
		t.long = false
		t.s.long--
	}
}

func (s *Scheduler) dispatch() {
	for s.free > 0 {
		var next *turn
		for _, t := range s.queue {
			if (next == nil || t.lead(next) > 0) && !t.barred() {
				next = t
			}
		}
		if next == nil {
			return
		}
		s.queue = slices.DeleteFunc(s.queue, func(t *turn) bool { return t == next })
		s.clock = max(s.clock, next.served)
		next.occupy()
		next.granted <- struct{}{}
	}
}

func (t *turn) charge() {
	spent := time.Since(t.since)
	t.since = t.since.Add(spent)
	t.used += spent
	t.served += spent
	if len(t.s.queue) == 0 {
		// Time that nobody else wanted is no debt.
		t.s.clock = max(t.s.clock, t.served)
	}
}

func (t *turn) release() {
	if !t.held {
		return
	}
	t.s.mu.Lock()
	defer t.s.mu.Unlock()
	t.charge()
	t.held = false
	t.vacate()
	t.s.dispatch()
}

// Checkpoint lets others run if it is their turn. It fails once ctx is done or the job's time is up.
func Checkpoint(ctx context.Context) error {
	t := turnOf(ctx)
	if err := ctx.Err(); err != nil || t == nil || time.Since(t.since) < tick && !t.expired.Load() {
		return err
	}
	s := t.s
	s.mu.Lock()
	t.charge()
	if limit := s.limits.JobTime; limit > 0 && t.used > limit {
		s.mu.Unlock()
		t.expired.Store(true)
		return fmt.Errorf("stopped at the limit of %v of computing for one job: try fewer points", limit)
	}
	t.classify()
	if !t.barred() && !slices.ContainsFunc(s.queue, func(w *turn) bool { return w.lead(t) > slack }) {
		s.dispatch() // the time for courtesy may be over
		s.mu.Unlock()
		return nil
	}
	t.held = false
	t.vacate()
	t.enqueue()
	s.mu.Unlock()
	return t.await(ctx)
}

// Wait gives up the caller's slot while block waits for something other than a processor.
func Wait(ctx context.Context, block func()) error {
	t := turnOf(ctx)
	if t == nil {
		block()
		return ctx.Err()
	}
	t.release()
	block()
	return t.acquire(ctx)
}

// Time returns how long f ran, without the time for which it gave way to others.
// It keeps f on one processor, so that timings compare.
func Time(ctx context.Context, f func(context.Context) error) (time.Duration, error) {
	ctx = context.WithValue(ctx, serialKey{}, true)
	start := time.Now()
	used := func() time.Duration { return time.Since(start) }
	if t := turnOf(ctx); t != nil {
		used = func() time.Duration {
			t.s.mu.Lock()
			defer t.s.mu.Unlock()
			return t.used + time.Since(t.since)
		}
	}
	before := used()
	err := f(ctx)
	return used() - before, err
}
