package sched

import (
	"context"
	"fmt"
)

const (
	// DefaultJobBytes is the working memory that one job may take unless Limits says otherwise.
	DefaultJobBytes = 900 << 20
	// smallBytes needs no reservation, so ordinary jobs never queue behind huge ones.
	smallBytes = 16 << 20
)

// Allowance returns the working memory that the job may take.
func Allowance(ctx context.Context) int64 {
	if w := workerOf(ctx); w != nil {
		return w.s.limits.JobBytes
	}
	return DefaultJobBytes
}

// Reserve waits until the job may take that much memory for what. A job holds one reservation at a time.
func Reserve(ctx context.Context, bytes int64, what string) (release func(), err error) {
	if limit := Allowance(ctx); bytes > limit {
		return nil, fmt.Errorf("%s needs %d MB, and the limit for one job is %d MB: try fewer points", what, bytes>>20, limit>>20)
	}
	w := workerOf(ctx)
	if w == nil || bytes <= smallBytes {
		return func() {}, nil
	}
	release = func() { w.s.memory.Release(bytes) }
	var refused error
	if err := Wait(ctx, func() { refused = w.s.memory.Acquire(ctx, bytes) }); err != nil {
		if refused == nil {
			release()
		}
		return nil, err
	}
	return release, nil
}
