package engine

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"kernellab/datasets"
	"kernellab/engine/internal/smo"
)

// OutlierClasses returns the two classes of a one-class model: that of the outliers, and that of the points inside.
func OutlierClasses() []string { return []string{"-1", "1"} }

// inside is the place of that class in OutlierClasses.
const inside = 1

// oneClassMachine is the one-class SVM of Schölkopf and others (2001), scaled as in LIBSVM:
// it minimises ½αᵀKα with 0 ≤ α ≤ 1 and Σα = νN.
func oneClassMachine() *machine {
	steps := []float64{0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1}
	nu := ParamSpec{
		Name: "nu", Symbol: "ν", Short: "ν", Summary: "the largest share of outliers",
		Help:    "At most this share of the points are outliers, and at least this share are support vectors.",
		Default: 0.1, Log: true, Max: 1, Steps: steps, Usual: steps,
		Fixed: true, // it is the rate of false alarms that the user accepts
	}
	return &machine{
		name: "oneclass", title: "One class", summary: "one-class SVM, for finding outliers", task: Novelty,
		params: []ParamSpec{nu}, usual: Accuracy, solution: smoSolution("OneClassSVM", "nu={nu}"),
		check: func(datasets.Set, Options) error { return nil }, fit: fitOneClass,
	}
}

func fitOneClass(ctx context.Context, p *problem) ([]*Result, error) {
	rows := slices.Concat(p.sorted...)
	solver := p.dualSolver(rows, false)
	defer p.spare.put(solver)
	// The sorted rows would start with all the weight in one corner of the data.
	order := rand.New(rand.NewPCG(1, 1)).Perm(len(rows))
	alpha := func(beta []float64, i int) float64 { return beta[i] }

	results := make([]*Result, len(p.path))
	for at, nu := range p.path {
		dual, total := p.newDual(len(rows)), significant(nu*float64(len(rows)), 14)
		dual.Tolerance *= min(total, 1) / 2 // half, because the bias moves to the end of its range
		fill(dual.High, 1)
		for k, i := range order {
			dual.Beta[i] = min(max(total-float64(k), 0), 1)
		}
		p.trace(&dual, solver, rows, alpha, nil)
		solution, err := solver.solve(ctx, dual)
		if err != nil {
			return nil, err
		}
		results[at] = singleResult(rows, func(i int) float64 { return dual.Beta[i] }, 1, withFreeInside(solution))
		results[at].Model.Classes, results[at].Model.Counts = OutlierClasses(), []int{0, len(results[at].Rows)}
	}
	return results, nil
}

// withFreeInside raises the bias, by no more than the solver's tolerance, until every point with α < 1 is inside.
// Points on the boundary would otherwise fall on either side by chance, and ν would not bound the share of outliers.
func withFreeInside(s smo.Solution) smo.Solution {
	if s.Converged && finite(s.LeastBias) {
		s.Bias = max(s.Bias, s.LeastBias+2*widestTie+1e-12*math.Abs(s.LeastBias))
	}
	return s
}
