// Package sched shares a few processors fairly among many computations.
//
// A computation runs only while it holds one of a fixed number of slots. It calls
// Checkpoint every fraction of a millisecond, and there it gives way to any client
// that has been served less. So a quick job never waits for a long one to end. While other
// clients are active, long jobs also leave one slot idle: screens and the network need a
// processor too, and the system would share a busy one with them only after milliseconds.
package sched

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"kernellab/internal/base/memory"
)

const (
	// headStart is the service that a client who was idle may take ahead of the busy ones.
	headStart = 50 * time.Millisecond
	// slack keeps two long jobs from trading places at every checkpoint.
	slack = 4 * time.Millisecond
	// A job is long after longAfter, and leaves a slot idle for reserveWindow after another client's last job began.
	longAfter     = 50 * time.Millisecond
	reserveWindow = 2 * time.Second
	// A job that has had less than overdueUse is overdue once it has waited for overdueAfter.
	overdueUse   = 4 * longAfter
	overdueAfter = 500 * time.Millisecond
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
	queue []*worker
	clock time.Duration // the most service that a client had when it was given a slot

	long     int     // slots that long jobs hold
	latest   *Client // whose job began last
	latestAt time.Time
	lateAt   time.Time // when a job last began late

	advancedAt time.Time // when overdue jobs were last looked for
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
	urgent  bool
	used    time.Duration
	expired atomic.Bool

	// A server's job has a budget and a claim, a command's has a heap, and a library's has neither.
	budget *memory.Budget
	claim  *memory.Claim
	heap   *memory.Heap
	cancel context.CancelCauseFunc
}

// worker is one goroutine's claim to a slot.
type worker struct {
	*job
	held    bool
	long    bool      // it is counted in Scheduler.long
	since   time.Time // when it joined the queue, or was last charged for its slot
	granted chan struct{}

	reserved int64         // by this goroutine, and by the one that it helps before it began
	queued   bool          // one of those reservations is in Scheduler.memory
	borrowed *memory.Claim // a helper's own, under a budget
	taken    int64         // from the heap, by this goroutine
	watched  time.Time     // when it last looked at the heap
}

type workerKey struct{}

func workerOf(ctx context.Context) *worker {
	w, _ := ctx.Value(workerKey{}).(*worker)
	return w
}

// Run waits for a slot and calls f, whose context belongs to the calling goroutine alone.
// A panic in f becomes a *PanicError. If ctx has a memory.Budget or Heap, f may be cancelled and called again: see Reserve.
func (c *Client) Run(ctx context.Context, f func(context.Context) error) error {
	if ctx.Value(urgentKey{}) != nil {
		return c.start(ctx, &job{Client: c.s.Client(), urgent: true}, f)
	}
	if budget := memory.BudgetOf(ctx); budget != nil {
		return c.runWithin(ctx, budget, f)
	}
	if heap := memory.HeapOf(ctx); heap != nil {
		return c.runOnHeap(ctx, heap, f)
	}
	return c.start(ctx, &job{Client: c}, f)
}

func (c *Client) start(ctx context.Context, j *job, f func(context.Context) error) error {
	w := &worker{job: j, granted: make(chan struct{}, 1)}
	began := time.Now()
	if !j.urgent {
		c.s.mu.Lock()
		c.s.latest, c.s.latestAt = c, began
		c.s.mu.Unlock()
	}
	if err := w.acquire(ctx); err != nil {
		w.release()
		return err
	}
	c.s.noteWait(began)
	return w.run(ctx, f)
}

func (w *worker) run(ctx context.Context, f func(context.Context) error) (err error) {
	defer w.release()
	defer func() {
		if r := recover(); r != nil {
			err = &PanicError{Value: fmt.Sprint(r), Stack: debug.Stack()}
		}
	}()
	return f(context.WithValue(ctx, workerKey{}, w))
}

// lead is how much less service w has had than u.
func (w *worker) lead(u *worker) time.Duration {
	if w.Client == u.Client {
		return u.used - w.used
	}
	return u.served - w.served
}

func (w *worker) acquire(ctx context.Context) error {
	w.s.mu.Lock()
	w.enqueue()
	w.s.mu.Unlock()
	return w.await(ctx)
}

func (w *worker) enqueue() {
	w.served = max(w.served, w.s.clock-headStart)
	if w.urgent {
		w.served = w.s.clock - 2*headStart
	}
	w.since, w.s.queue = time.Now(), append(w.s.queue, w)
	w.s.dispatch()
}

func (w *worker) await(ctx context.Context) error {
	select {
	case <-w.granted:
		w.held, w.since = true, time.Now()
		return ctx.Err()
	case <-ctx.Done():
	}
	s := w.s
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.queue, w); i >= 0 {
		s.queue = slices.Delete(s.queue, i, i+1)
	} else {
		<-w.granted
		w.freeSlot()
		s.dispatch()
	}
	return ctx.Err()
}

// mustLeaveSlot reports whether w must leave the remaining slot to quick jobs.
func (w *worker) mustLeaveSlot() bool {
	s, others := w.s, w.s.long
	if w.long {
		others--
	}
	return w.used > longAfter && others >= max(s.limits.Slots-1, 1) && s.latest != w.Client && time.Since(s.latestAt) < reserveWindow
}

// takeSlot takes a slot, and countIfLong keeps the count of long jobs true while w holds it.
func (w *worker) takeSlot() {
	w.s.free--
	w.countIfLong()
}

func (w *worker) countIfLong() {
	if !w.long && w.used > longAfter {
		w.long = true
		w.s.long++
	}
}

func (w *worker) freeSlot() {
	w.s.free++
	if w.long {
		w.long = false
		w.s.long--
	}
}

// advanceOverdue treats the clients of overdue jobs as if they had been idle. In a crowd, a client
// who has once had a little more would otherwise wait until each of the others has had as much.
func (s *Scheduler) advanceOverdue() {
	now := time.Now()
	if now.Sub(s.advancedAt) < overdueAfter/10 {
		return
	}
	s.advancedAt = now
	for _, w := range s.queue {
		if now.Sub(w.since) < overdueAfter {
			return // the rest came later
		}
		if w.used < overdueUse {
			w.served = min(w.served, s.clock-headStart)
		}
	}
}

func (s *Scheduler) dispatch() {
	for s.free > 0 {
		var next *worker
		s.advanceOverdue()
		for _, w := range s.queue {
			if (next == nil || w.lead(next) > 0) && !w.mustLeaveSlot() {
				next = w
			}
		}
		if next == nil {
			return
		}
		s.queue = slices.DeleteFunc(s.queue, func(w *worker) bool { return w == next })
		s.clock = max(s.clock, next.served)
		next.takeSlot()
		next.granted <- struct{}{}
	}
}

func (w *worker) charge() {
	spent := time.Since(w.since)
	w.since = w.since.Add(spent)
	w.used += spent
	w.served += spent
	if len(w.s.queue) == 0 {
		// Time that nobody else wanted does not count against the client.
		w.s.clock = max(w.s.clock, w.served)
	}
}

func (w *worker) release() {
	if !w.held {
		return
	}
	w.s.mu.Lock()
	defer w.s.mu.Unlock()
	w.charge()
	w.held = false
	w.freeSlot()
	w.s.dispatch()
}

// Checkpoint lets others run if it is their turn. It fails once ctx is done or the job's time is up.
func Checkpoint(ctx context.Context) error {
	w := workerOf(ctx)
	if err := ctx.Err(); err != nil || w == nil || time.Since(w.since) < tick && !w.expired.Load() {
		return err
	}
	if err := w.watchHeap(); err != nil {
		return err
	}
	s := w.s
	s.mu.Lock()
	w.charge()
	if limit := s.limits.JobTime; limit > 0 && w.used > limit {
		s.mu.Unlock()
		w.expired.Store(true)
		return fmt.Errorf("stopped at the limit of %v of computing for one job: try fewer points", limit)
	}
	w.countIfLong()
	if !w.mustLeaveSlot() && !slices.ContainsFunc(s.queue, func(other *worker) bool { return other.lead(w) > slack }) {
		s.dispatch() // the reserve window may be over
		s.mu.Unlock()
		return nil
	}
	w.held = false
	w.freeSlot()
	w.enqueue()
	s.mu.Unlock()
	return w.await(ctx)
}

// Wait gives up the caller's slot while block waits for something other than a processor.
func Wait(ctx context.Context, block func()) error {
	w := workerOf(ctx)
	if w == nil {
		block()
		return ctx.Err()
	}
	w.release()
	block()
	if err := w.acquire(ctx); err != nil {
		return err
	}
	return w.watchHeap()
}

// Time returns how long f ran, without the time for which it gave way to others.
// It keeps f on one processor, so that timings compare.
func Time(ctx context.Context, f func(context.Context) error) (time.Duration, error) {
	ctx = context.WithValue(ctx, serialKey{}, true)
	start := time.Now()
	used := func() time.Duration { return time.Since(start) }
	if w := workerOf(ctx); w != nil {
		used = func() time.Duration {
			w.s.mu.Lock()
			defer w.s.mu.Unlock()
			return w.used + time.Since(w.since)
		}
	}
	before := used()
	err := f(ctx)
	return used() - before, err
}
