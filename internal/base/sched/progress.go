package sched

import (
	"context"
	"sync/atomic"
)

type progressKey struct{}

// WithProgress returns a context whose computations tell report the fraction that is done.
// report may be called from several goroutines and must not block. Nil silences them.
func WithProgress(ctx context.Context, report func(done float64)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// Report passes a fraction to whoever watches ctx.
func Report(ctx context.Context, done float64) {
	if report, _ := ctx.Value(progressKey{}).(func(float64)); report != nil {
		report(min(max(done, 0), 1))
	}
}

// Stage returns a context for the part of ctx's work between two fractions.
func Stage(ctx context.Context, from, to float64) context.Context {
	return WithProgress(ctx, func(done float64) { Report(ctx, from+done*(to-from)) })
}

type waitingKey struct{}

// WithWaiting returns a context whose jobs tell report when they begin and cease to wait for memory.
func WithWaiting(ctx context.Context, report func(waiting bool)) context.Context {
	return context.WithValue(ctx, waitingKey{}, report)
}

func reportWaiting(ctx context.Context, waiting bool) {
	if report, ok := ctx.Value(waitingKey{}).(func(bool)); ok {
		report(waiting)
	}
}

// InParts is [Parallel] for parts that report their own progress. It reports the mean.
func InParts(ctx context.Context, n int, work func(ctx context.Context, part int) error) error {
	const steps = 1000
	var total atomic.Int64
	return Parallel(ctx, n, func(own context.Context, part int) error {
		var done atomic.Int64
		report := func(share float64) {
			now := int64(share * steps)
			Report(ctx, float64(total.Add(now-done.Swap(now)))/float64(n*steps))
		}
		defer report(1)
		return work(WithProgress(own, report), part)
	})
}

// Stages divides ctx's work into parts that follow each other, each with about the given cost.
func Stages(ctx context.Context, costs ...float64) []context.Context {
	total, done := 0.0, 0.0
	for _, cost := range costs {
		total += cost
	}
	stages := make([]context.Context, len(costs))
	for i, cost := range costs {
		stages[i] = Stage(ctx, done/total, (done+cost)/total)
		done += cost
	}
	return stages
}
