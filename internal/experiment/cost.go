package experiment

import (
	"context"
	"time"

	"kernellab/datasets"
	"kernellab/engine"
)

// Predictions is how many points Cost predicts.
const Predictions = 1000

// Cost is what a kernel took on N points, measured on one processor.
type Cost struct {
	N, Support           int
	Gram, Train, Predict time.Duration
}

// Bytes is for the cache.
func (Cost) Bytes() int { return 40 }

// Cost times e's kernel on n of its points, or on all if there are fewer.
func (b *Bench) Cost(ctx context.Context, e Experiment, n int) (Cost, error) {
	type key Experiment
	e.Source = e.Resized(n)
	return Cached(ctx, b, e.Source, key(e), func() (c Cost, err error) {
		k, d, err := b.labelled(ctx, e)
		if err != nil {
			return c, err
		}
		x, o := d.Train.X, e.Options()
		// A first fit checks the kernel, and works out γ, outside the timings.
		o.MaxIterations = sweepSteps(x.Len())
		fit, err := engine.Fit(ctx, k, d.Train, o)
		if err != nil {
			return c, err
		}
		c.N, c.Support, k = x.Len(), len(fit.Rows), fit.Model.Kernel
		rows := make([]int, Predictions)
		for i := range rows {
			rows[i] = i % x.Len()
		}
		queries := x.Select(rows)
		for took, work := range map[*time.Duration]func(context.Context) error{
			&c.Gram: func(ctx context.Context) error { return everyEntry(ctx, k, x) },
			&c.Train: func(ctx context.Context) error {
				_, err := engine.Fit(ctx, k, d.Train, o)
				return err
			},
			&c.Predict: func(ctx context.Context) error {
				_, err := fit.Model.Predict(ctx, queries)
				return err
			},
		} {
			if *took, err = Fastest(ctx, work); err != nil {
				return c, err
			}
		}
		return c, nil
	})
}

// everyEntry computes all of K without holding it, so that the time is the kernel's and not the allocator's.
func everyEntry(ctx context.Context, k engine.Kernel, x datasets.Points) error {
	if k.String() == "linear" || k.String() == "dot" {
		k, _ = engine.ParseKernel("poly(degree=1, coef0=0)") // a linear model would skip the entries
	}
	sum := &engine.Model{Kernel: k, Classes: make([]string, 2), Support: x, Counts: []int{x.Len(), 0}, Coef: make([]float64, x.Len()), Bias: []float64{0}}
	_, err := sum.Predict(ctx, x)
	return err
}
