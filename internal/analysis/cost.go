package analysis

import (
	"context"
	"slices"
	"time"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Predictions is how many points Cost predicts.
const Predictions = 1000

// Cost is what a kernel took on N points, measured on one processor.
type Cost struct {
	N, Support           int
	Gram, Train, Predict time.Duration
}

// cost times e's kernel on n of its points, or on all if there are fewer.
func (w *Workspace) cost(ctx context.Context, e experiment.Experiment, n int) (Cost, error) {
	type key experiment.Experiment
	e.Source = e.Resized(n)
	return Cached(ctx, w, e.Source, key(e), func() (c Cost, err error) {
		k, d, err := w.labelled(ctx, e)
		if err != nil {
			return c, err
		}
		x, o := d.Train.Data(), e.Options()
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
		queries := x.Subset(rows)
		for took, work := range map[*time.Duration]func(context.Context) error{
			&c.Gram: func(ctx context.Context) error { return everyEntry(ctx, k, x) },
			&c.Train: func(ctx context.Context) error {
				_, err := engine.Fit(ctx, k, d.Train, o)
				return err
			},
			&c.Predict: func(ctx context.Context) error {
				_, err := fit.Model.PredictData(ctx, queries)
				return err
			},
		} {
			if *took, err = fastest(ctx, work); err != nil {
				return c, err
			}
		}
		return c, nil
	})
}

// everyEntry computes all of K without holding it, so that the time is the kernel's and not the allocator's.
func everyEntry(ctx context.Context, k engine.Kernel, x datasets.Data) error {
	if k.String() == "linear" || k.String() == "dot" {
		k, _ = engine.ParseKernel("poly(degree=1, coef0=0)") // a linear model would skip the entries
	}
	sum := &engine.Model{Kernel: k, Classes: make([]string, 2), Support: x,
		Counts: []int{x.Len(), 0}, Coef: make([]float64, x.Len()), Bias: []float64{0}}
	_, err := sum.PredictData(ctx, x)
	return err
}

// CostCurves is the cost of the linear model and of a kernel, at growing sizes.
type CostCurves struct {
	Machine engine.Machine
	Kernels []string // "linear" where the points have coordinates, then the kernel with γ worked out
	Sizes   []int
	Costs   [2][]Cost // of each kernel, for the first sizes, as far as they are known
}

// CostSizes returns up to six sizes that end at all of d's points, each twice the last.
func CostSizes(d *Data) (sizes []int) {
	for n := d.Train.Len(); len(sizes) < 6 && n >= max(10, 2*len(d.Train.Classes)); n /= 2 {
		sizes = slices.Insert(sizes, 0, n)
	}
	return sizes
}

// CostCurves times e at each size, and passes the curves so far to show.
func (w *Workspace) CostCurves(ctx context.Context, e experiment.Experiment, sizes []int, show func(*CostCurves)) (*CostCurves, error) {
	k, d, err := w.Resolve(ctx, e.Source, e.Kernel)
	if err != nil {
		return nil, err
	}
	out := CostCurves{Machine: e.Machine, Kernels: []string{"linear", k.String()}, Sizes: sizes}
	if d.Kind() != datasets.KindPoints {
		out.Kernels = out.Kernels[1:]
	}
	for _, n := range sizes {
		for i, spec := range out.Kernels {
			e.Kernel = spec
			cost, err := w.cost(sched.WithProgress(ctx, nil), e, n)
			if err != nil {
				return nil, err
			}
			out.Costs[i] = append(slices.Clip(out.Costs[i]), cost)
		}
		sched.Report(ctx, float64(n)/float64(sizes[len(sizes)-1]))
		show(new(out))
	}
	return &out, nil
}
