package sched

import (
	"context"
	"errors"
	"fmt"

	"kernellab/internal/base/memory"
)

const (
	// DefaultJobBytes is the working memory that one job may take unless Limits says otherwise.
	DefaultJobBytes = 900 << 20
	// Without a budget, a reservation up to unqueuedBytes never waits, so ordinary jobs never queue behind huge ones.
	unqueuedBytes = 16 << 20
	// uncountedBytes is the size of a result that is not worth counting.
	uncountedBytes = 8 << 10
)

// errDenied cancels a job that must wait for memory and then start again.
var errDenied = errors.New("the job lacks memory")

func (w *worker) jobBytes() int64 {
	switch {
	case w == nil:
		return DefaultJobBytes
	case w.budget != nil:
		return w.budget.JobBytes()
	}
	return w.s.limits.JobBytes
}

// Allowance returns the working memory that the job may still reserve.
func Allowance(ctx context.Context) int64 {
	w := workerOf(ctx)
	if w != nil && w.heap != nil {
		return w.heap.Room(w.unreserved())
	}
	return w.unreserved()
}

func (w *worker) unreserved() int64 {
	if w == nil {
		return DefaultJobBytes
	}
	return w.jobBytes() - w.reserved
}

// Reserve comes before any allocation that grows with the data, and release after its last use,
// in the same goroutine. Reservations may be nested, up to the Allowance.
//
// Under a memory.Budget or Heap, if others hold the memory, it cancels the job, and Run
// starts the job again when it is free. So the caller only has to return the error.
func Reserve(ctx context.Context, bytes int64, what string) (release func(), err error) {
	w := workerOf(ctx)
	if left := w.unreserved(); bytes > left {
		if w != nil && w.budget != nil {
			w.budget.CountRefusal()
		}
		limit := w.jobBytes()
		return nil, fmt.Errorf("%s would need %d MB, and the limit for one job is %d MB: try fewer points",
			what, megabytes(limit-left+bytes), limit>>20)
	}
	if w == nil {
		return func() {}, nil
	}
	if w.budget == nil && w.heap == nil && bytes > unqueuedBytes && !w.queued {
		return w.reserveInQueue(ctx, bytes)
	}
	give, err := w.takeFromHeap(bytes, what)
	if err != nil {
		return nil, err
	}
	release = func() {
		give()
		w.setReserved(w.reserved - bytes)
	}
	if !w.setReserved(w.reserved + bytes) {
		release()
		return nil, w.deny()
	}
	return release, nil
}

// megabytes rounds up, so that a need never reads as equal to the limit that it passes.
func megabytes(bytes int64) int64 { return (bytes + 1<<20 - 1) >> 20 }

// ReserveIfBudgeted is Reserve for copies of the data and the like, which a server must count
// and which on the user's own machine have no limit but the machine's.
func ReserveIfBudgeted(ctx context.Context, bytes int64, what string) (release func(), err error) {
	if w := workerOf(ctx); w == nil || w.budget == nil {
		return w.takeFromHeap(bytes, what)
	}
	return Reserve(ctx, bytes, what)
}

// setReserved reports whether the budget allows it. A helper has borrowed all that it can reserve.
func (w *worker) setReserved(bytes int64) bool {
	w.reserved = bytes
	return w.claim == nil || w.borrowed != nil || w.claim.SetWorking(bytes)
}

func (w *worker) deny() error {
	w.cancel(errDenied)
	return context.Canceled
}

// reserveInQueue bounds the large reservations of a pool that has no budget. Only the outermost
// one waits, and nothing inside it, so that no job waits for itself.
func (w *worker) reserveInQueue(ctx context.Context, bytes int64) (release func(), err error) {
	var refused error
	if err := Wait(ctx, func() { refused = w.s.memory.Acquire(ctx, bytes) }); err != nil {
		if refused == nil {
			w.s.memory.Release(bytes)
		}
		return nil, err
	}
	w.queued = true
	w.reserved += bytes
	return func() {
		w.queued = false
		w.reserved -= bytes
		w.s.memory.Release(bytes)
	}, nil
}

// Hold counts a result that the job goes on using against the budget. key is comparable,
// and the same for all who share the result. It fails as Reserve does.
func Hold(ctx context.Context, key any, bytes int64) error {
	if w := workerOf(ctx); w != nil && w.claim != nil && bytes > uncountedBytes && !w.claim.Hold(key, bytes) {
		return w.deny()
	}
	return nil
}

// runWithin runs f, and runs it again after each wait for memory.
func (c *Client) runWithin(ctx context.Context, budget *memory.Budget, f func(context.Context) error) (err error) {
	claim := budget.NewClaim(ctx, c)
	defer func() { claim.Release(err == nil) }()
	for {
		attempt, cancel := context.WithCancelCause(ctx)
		err = c.start(attempt, &job{Client: c, budget: budget, claim: claim, cancel: cancel}, f)
		cancel(nil)
		if !errors.Is(context.Cause(attempt), errDenied) {
			return err
		}
		reportWaiting(ctx, true)
		err = claim.Wait(ctx)
		reportWaiting(ctx, false)
		if err != nil {
			return err
		}
	}
}

// Into returns a job that stores the result of work, unless the attempt failed or lacked memory.
// A result that outlived its attempt would be held, and charged to nobody, for as long as the job waits.
func Into[T any](result *T, work func(context.Context) (T, error)) func(context.Context) error {
	return func(ctx context.Context) error {
		value, err := work(ctx)
		if err == nil && !errors.Is(context.Cause(ctx), errDenied) {
			*result = value
		}
		return err
	}
}
