package engine

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine/internal/eigen"
	"kernellab/engine/internal/outer"
	"kernellab/engine/internal/primal"
	"kernellab/engine/internal/smo"
	"kernellab/internal/base/sched"
)

// fitExplicit is a machine's fit on the explicit features of s.
func fitExplicit(ctx context.Context, k Kernel, s datasets.Set, p *problem) ([]*Result, error) {
	a := p.options.Approx
	if err := a.CheckMemory(ctx, p.options.Machine, s); err != nil {
		return nil, err
	}
	release, err := sched.Reserve(ctx, a.explicitBytes(s), "the features")
	if err != nil {
		return nil, err
	}
	defer release()
	choosing := 0.0 // its share of the time
	if a.Method == Nystrom {
		candidates := candidateCount(s.Len(), a.Size)
		choosing = ratio(candidates, candidates+s.Len())
	}
	x, err := a.features(sched.Stage(ctx, 0, choosing), k, p.source, s, slices.Concat(p.sorted...))
	if _, invalid := errors.AsType[*noFeaturesError](err); invalid {
		return slices.Repeat([]*Result{{failure: err}}, len(p.path)), nil
	}
	if err != nil {
		return nil, err
	}
	results, err := p.options.Machine.definition().approximate(sched.Stage(ctx, choosing, 1), p, x)
	var measured *ApproxError
	if p.options.MeasureCentres && x.of != nil && err == nil {
		sample := a.shuffled(slices.Concat(p.sorted...))[:min(s.Len(), mostMeasured)]
		if own, err := x.of(sample).errorOn(sched.WithProgress(ctx, nil), p.source, sample); err == nil {
			measured = &own // a fit is worth keeping without it
		}
	}
	for _, r := range results {
		if r.failure != nil {
			continue
		}
		r.Model.Approx, r.ApproxError = a.Method, measured
		for _, row := range r.Rows {
			if s.Y != nil {
				r.Model.Counts[s.Y[row]]++
			}
		}
	}
	return results, err
}

// approximateSVC fits every pair of classes on the same features.
func approximateSVC(ctx context.Context, p *problem, x *explicit) ([]*Result, error) {
	return approximatePairs(ctx, p, x, fitLinearPair)
}

// linearFitter returns the w between two classes. byClass has each class's features, in one run of memory.
type linearFitter func(
	ctx context.Context, p *problem, byClass [][]float64, size int, pair [2]int, c float64,
) ([]float64, smo.Solution, error)

func approximatePairs(ctx context.Context, p *problem, x *explicit, fitLinearPair linearFitter) ([]*Result, error) {
	release, err := sched.Reserve(ctx, x.matrixBytes(), "the features of all the points")
	if err != nil {
		return nil, err
	}
	defer release()
	const mapping = 0.25 // of the time
	phi, err := x.matrix(sched.Stage(ctx, 0, mapping))
	if err != nil {
		return nil, err
	}
	byClass, first := make([][]float64, len(p.sorted)), 0
	for class, rows := range p.sorted {
		byClass[class] = phi.Values[first*x.size : (first+len(rows))*x.size]
		first += len(rows)
	}
	pairs, results := classPairs(len(p.sorted)), make([]*Result, len(p.path))
	share := (1 - mapping) / float64(len(p.path)*len(pairs))
	for at, c := range p.path {
		r := &Result{Model: &Model{Classes: p.classes, Counts: make([]int, len(p.sorted))}, Converged: true}
		var weights []float64
		for i, pair := range pairs {
			from := mapping + share*float64(at*len(pairs)+i)
			w, solution, err := fitLinearPair(sched.Stage(ctx, from, from+share), p, byClass, x.size, pair, c)
			if err != nil {
				return nil, err
			}
			weights, r.Model.Bias = append(weights, w...), append(r.Model.Bias, solution.Bias)
			r.add(solution)
		}
		x.finish(r, weights)
		results[at] = r
	}
	return results, nil
}

func fitLinearPair(ctx context.Context, p *problem, byClass [][]float64,
	size int, pair [2]int, c float64) ([]float64, smo.Solution, error) {
	a, b := pair[0], pair[1]
	split, n := len(p.sorted[a]), len(p.sorted[a])+len(p.sorted[b])
	if split == 0 || split == n {
		return make([]float64, size), smo.Solution{Bias: signOf(float64(n - 2*split)), Converged: true}, nil
	}
	// Newton's method takes M³ a step, so SMO is faster where there are many features for each point.
	wide, bytes := size > primalLimit && n < 10*size, int64(0)
	switch {
	case wide:
		bytes = 8 * int64(n) * int64(size) * 4
	case b > a+1:
		bytes = 8 * int64(n) * int64(size)
	}
	if !wide {
		bytes += 3 * outer.Bytes(size+1)
	}
	release, err := sched.ReserveIfBudgeted(ctx, bytes, "the fit")
	if err != nil {
		return nil, smo.Solution{}, err
	}
	defer release()
	x := datasets.Points{Dim: size}
	if b == a+1 {
		x.Values = byClass[a][:n*size] // neighbours need no copy
	} else {
		x.Values = slices.Concat(byClass[a], byClass[b])
	}
	weights := classWeights(p)
	if wide {
		return fitWidePair(ctx, *p, x, split, [2]float64{weights[a], weights[b]}, c)
	}
	y, bounds := make([]float64, n), make([]float64, n)
	fill(y[:split], -1)
	fill(y[split:], 1)
	fill(bounds[:split], c*weights[a])
	fill(bounds[split:], c*weights[b])
	answer, err := primal.Weights(ctx, x.Values, y, bounds, p.options.Tolerance)
	if err == nil && !finite(answer.Gap+answer.Bias) {
		err = errOverflow
	}
	return answer.W, smo.Solution{
		Bias: answer.Bias, Objective: answer.Objective, Gap: answer.Gap, Iterations: answer.Steps,
		Converged: answer.Gap <= p.options.Tolerance*(answer.Gap-answer.Objective),
	}, err
}

// fitWidePair solves the dual of the linear kernel on x, whose earlier class ends at split.
func fitWidePair(ctx context.Context, p problem, x datasets.Points, split int,
	weights [2]float64, c float64) (w []float64, s smo.Solution, err error) {
	linear, err := namedKernel("linear")
	if err != nil {
		return nil, s, err
	}
	if _, p.source, err = newGramSource(ctx, linear, x); err != nil {
		return nil, s, err
	}
	rows := spreadRows(x.Len(), x.Len())
	p.path = []float64{c}
	fits, err := fitPair(ctx, &p, rows[:split], rows[split:], weights)
	if err != nil {
		return nil, s, err
	}
	w = make([]float64, x.Dim)
	for _, v := range fits[0].support {
		floats.AddScaled(w, v.beta, x.Row(v.row))
	}
	return w, fits[0].Solution, nil
}

// approximateRidge solves (ΦᵀΦ + λI)w = Φᵀ(y − ȳ), and never holds Φ.
func approximateRidge(ctx context.Context, p *problem, x *explicit) ([]*Result, error) {
	y, err := centredTarget(p.target, slices.Concat(p.sorted...))
	if err != nil {
		return nil, err
	}
	if x.size > x.rows {
		return wideRidge(ctx, p, x, y)
	}
	sum, err := x.products(sched.Stage(ctx, 0, 0.9), func(first, end int, tile []float64) { copy(tileOf(tile, x.size), y.values[first:end]) })
	if err != nil {
		return nil, err
	}
	reduced, err := reduceSum(sched.Stage(ctx, 0.9, 0.95), sum, x.size)
	if err != nil {
		return nil, err
	}
	right := make([]float64, x.size)
	for j := range right {
		right[j] = sum.At(x.size, j)
	}
	results := ridgePath(p, x, y, reduced, right, func(w []float64, lambda float64) ([]float64, float64) {
		return w, (floats.Dot(w, right) - sum.At(x.size, x.size)) / (2 * lambda)
	})
	if p.hasStd {
		err = addEvidence(sched.Stage(ctx, 0.95, 1), p, x, sum, reduced.Values, results)
	}
	return results, err
}

// ridgePath solves a reduced system for each λ. weights turns a solution into w and the dual's minimum.
func ridgePath(
	p *problem, x *explicit, y target, reduced *eigen.Reduced, right []float64,
	weights func(solution []float64, lambda float64) (w []float64, objective float64),
) []*Result {
	results := make([]*Result, len(p.path))
	for at, lambda := range p.path {
		w, _, ok := reduced.SolveShifted(lambda, right)
		if !ok {
			results[at] = &Result{failure: advice.Newf("λ = %g is lost in the rounding of the features' products: raise %s",
				lambda, advice.Setting{Name: lambdaName})}
			continue
		}
		r := &Result{Model: &Model{Bias: []float64{y.mean}, TargetScale: y.scale}, Converged: true}
		w, r.Objective = weights(w, lambda)
		if !finite(r.Objective) {
			r.failure = errOverflow
		}
		for _, value := range reduced.Values {
			r.dimension += max(value, 0) / (max(value, 0) + lambda)
		}
		x.finish(r, w)
		results[at] = r
	}
	return results
}

// reduceSum finds the eigenvalues of the first rows and columns of a sum.
func reduceSum(ctx context.Context, sum *outer.Sum, size int) (*eigen.Reduced, error) {
	lower := eigen.NewLower(size)
	for i := range size {
		row := lower.Row(i)
		for j := range row {
			row[j] = sum.At(i, j)
		}
	}
	return eigen.Reduce(ctx, lower)
}
