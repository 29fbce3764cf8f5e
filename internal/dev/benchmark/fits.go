package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"kernellab/datasets"
	"kernellab/engine"
)

func (b *bench) task(work string, set datasets.Set) task {
	return task{
		Work: work, Kernel: "rbf", X: set.Points().Values, Dim: set.Points().Dim, Y: set.Y,
		Values: []float64{cost}, Tolerance: tolerance, CacheMB: b.cacheMB,
	}
}

// targets is the least ratios to the fastest peer.
type targets struct{ fit, predict float64 }

// fitAndPredict times a fit, and then prediction on the training rows.
func (b *bench) fitAndPredict(title string, least targets, load func() (problem, error)) func(context.Context) ([]row, error) {
	return func(ctx context.Context) ([]row, error) {
		p, err := load()
		if err != nil {
			return nil, err
		}
		k, err := p.ourKernel()
		if err != nil {
			return nil, err
		}
		o := b.options()
		o.C = cmp.Or(p.cost, o.C)
		ours := func() ([]timing, error) { return fitAndPredictData(ctx, k, p.Set, o) }
		peer := func(name, work string) runner {
			t := b.task(work, p.Set)
			t.Kernel, t.Gammas, t.Values = cmp.Or(p.kernel, t.Kernel), []float64{p.gamma}, []float64{o.C}
			return b.python.runner(ctx, name, t)
		}
		return b.race([]goal{{"Fit " + title, least.fit}, {"Predict " + title, least.predict}}, ours,
			peer("LIBSVM", "libsvm"), peer("scikit-learn", "scikit_learn"), peer("oneDAL", "onedal"))
	}
}

// linearGrowth times the linear kernel at two sizes, and checks the smaller against the dual solver.
func (b *bench) linearGrowth(ctx context.Context) ([]row, error) {
	const small, large, dim, mostGrowth, mostError = 20_000, 200_000, 20, 15, 1e-3
	o := b.options()
	o.C = 1 // at the usual C the dual solver would take minutes
	objectives := map[string]float64{}
	fit := func(name, spec string, n int) runner {
		return runner{name, func() ([]timing, error) {
			k, err := engine.ParseKernel(spec)
			if err != nil {
				return nil, err
			}
			set, err := tilted(n, dim)
			if err != nil {
				return nil, err
			}
			start := time.Now()
			result, err := engine.Fit(ctx, k, set, o)
			if err != nil {
				return nil, err
			}
			objectives[name] = result.Objective
			if !result.Converged {
				return nil, fmt.Errorf("%s did not converge on %d points", spec, n)
			}
			return []timing{{Seconds: since(start)}}, nil
		}}
	}
	timings, err := b.medians(fit("small", "linear", small), fit("large", "linear", large))
	if err != nil {
		return nil, err
	}
	// Written as a polynomial, the same kernel goes to the dual solver.
	if _, err := fit("dual", "poly(degree=1, coef0=0)", small).run(); err != nil {
		return nil, err
	}
	first, second := timings[0][0].Seconds, timings[1][0].Seconds
	return []row{{
		work: fmt.Sprintf("Linear kernel, N from %d to %d, D = %d, C = %g", small, large, dim, o.C),
		ours: seconds(first) + " to " + seconds(second), ratio: fmt.Sprintf("%.2f×", second/first),
		target:  fmt.Sprintf("at most %d×, objective within %g", mostGrowth, mostError),
		met:     second/first <= mostGrowth && math.Abs(objectives["small"]/objectives["dual"]-1) <= mostError,
		answers: fmt.Sprintf("objective at N = %d: %.8g; by the dual solver %.8g", small, objectives["small"], objectives["dual"]),
	}}, nil
}
