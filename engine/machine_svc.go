package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine/internal/smo"
	"kernellab/internal/base/sched"
)

// costName is the parameter that [Options.C] sets.
const costName = "C"

func svcMachine() *machine {
	solution := smoSolution("SVC", "C={C}{weights}")
	solution.Loss = &Loss{
		Name: "hinge", At: func(m float64) float64 { return max(1-m, 0) },
		Pull: func(m float64) float64 { return max(signOf(1-m), 0) },
	}
	solution.OnFeatures = Estimator{[]string{"svm.LinearSVC"}, "LinearSVC(C={C}{weights})"}
	return &machine{
		name: "svc", title: "Support vector classifier", summary: "support vector classifier", task: Classification,
		params: []ParamSpec{costParam()}, usual: Accuracy, solution: solution,
		check: checkClasses, fit: fitSVC, approximate: approximateSVC,
	}
}

func costParam() ParamSpec {
	return ParamSpec{
		Name: costName, Symbol: "C", Short: "C", Summary: "price of the training loss", title: "the cost C",
		Help:    "The price of a point inside the margin. A large C follows the points; a small one keeps the margin wide.",
		Default: 1, Log: true, Max: math.Inf(1),
		Steps: decades(-3, 5), Usual: decades(-3, 5),
	}
}

func checkClasses(s datasets.Set, o Options) error {
	switch err := checkLabels(s); {
	case s.Y == nil && s.Target != nil:
		return advice.Newf("%w, and the label of these points is a measurement: use %s",
			ErrTooFewClasses, advice.Setting{Name: "machine", Value: "ridge"})
	case s.Y == nil:
		return fmt.Errorf("%w, and these points have no labels", ErrTooFewClasses)
	case err != nil:
		return err
	case o.Trace != nil && len(s.Classes) != 2:
		return errors.New("the solver can be traced for two classes only")
	case s.Len() > 0 && slices.Max(s.Counts()) == s.Len():
		return advice.Newf("%w, and every row has the label %q: choose another label column with %s",
			ErrTooFewClasses, s.Classes[s.Y[0]], advice.Setting{Name: "label"})
	}
	return nil
}

func checkLabels(s datasets.Set) error {
	if len(s.Y) != s.Len() || slices.ContainsFunc(s.Y, func(y int) bool { return y < 0 || y >= len(s.Classes) }) {
		return errors.New("the labels do not match the points and classes")
	}
	return nil
}

// pairFit is one pair's answer for one C.
type pairFit struct {
	smo.Solution
	support  []supportVector
	repeated bool // it is the fit of the last C
}

type supportVector struct {
	row     int
	beta    float64
	bounded bool
}

// fitSVC fits every pair of classes. The values of C share kernel columns, but each starts from zero,
// so that it ends exactly where a fit of its own would. A class without rows loses all its pairs.
func fitSVC(ctx context.Context, p *problem) ([]*Result, error) { return fitPairs(ctx, p, fitPair) }

// pairFitter fits two classes, given by their rows, for each C of the path.
type pairFitter func(ctx context.Context, p *problem, earlier, later []int, weights [2]float64) ([]pairFit, error)

func fitPairs(ctx context.Context, p *problem, fitPair pairFitter) ([]*Result, error) {
	pairs, weights := classPairs(len(p.sorted)), classWeights(p)
	fits := make([][]pairFit, len(pairs))
	err := sched.InParts(ctx, len(pairs), func(own context.Context, i int) (err error) {
		a, b := pairs[i][0], pairs[i][1]
		fits[i], err = fitPair(own, p, p.sorted[a], p.sorted[b], [2]float64{weights[a], weights[b]})
		return err
	})
	if err != nil {
		return nil, err
	}
	results := make([]*Result, len(p.path))
	for c := range results {
		if !slices.ContainsFunc(fits, func(pair []pairFit) bool { return !pair[c].repeated }) {
			results[c] = results[c-1]
			continue
		}
		results[c] = joinPairs(p, pairs, func(pair int) pairFit { return fits[pair][c] })
	}
	return results, nil
}

// classPairs lists (0,1), (0,2), …, (1,2), ….
func classPairs(classes int) (pairs [][2]int) {
	for a := range classes {
		for b := a + 1; b < classes; b++ {
			pairs = append(pairs, [2]int{a, b})
		}
	}
	return pairs
}

// classWeights returns the factor of each class's C.
func classWeights(p *problem) []float64 {
	present := 0
	for _, rows := range p.sorted {
		present += min(len(rows), 1)
	}
	weights := make([]float64, len(p.sorted))
	for class, rows := range p.sorted {
		weights[class] = 1
		if p.options.Balanced {
			weights[class] = float64(p.source.shape().rows) / float64(present*max(len(rows), 1))
		}
	}
	return weights
}

// fitPair solves for β = yα, with y = −1 for the earlier class and +1 for the later.
func fitPair(ctx context.Context, p *problem, earlier, later []int, weights [2]float64) ([]pairFit, error) {
	fits, split := make([]pairFit, len(p.path)), len(earlier)
	if split == 0 || len(later) == 0 {
		for c := range fits {
			fits[c].Solution = smo.Solution{Bias: signOf(float64(len(later) - split)), Converged: true}
		}
		return fits, nil
	}
	rows := slices.Concat(earlier, later)
	solver := p.dualSolver(rows, true)
	defer p.spare.put(solver)

	dual, bounds := p.newDual(len(rows)), make([]float64, len(rows))
	fill(dual.Linear[:split], -1)
	fill(dual.Linear[split:], 1)
	p.trace(&dual, solver, rows, func(beta []float64, i int) float64 { return math.Abs(beta[i]) }, nil)
	for at, c := range p.path {
		if at > 0 && !fits[at-1].Limited {
			// No step reached the last C, so a larger one would take the same steps.
			fits[at] = fits[at-1]
			fits[at].repeated = true
			continue
		}
		clear(dual.Beta)
		fill(bounds[:split], c*weights[0])
		fill(bounds[split:], c*weights[1])
		fill(dual.Low[:split], -c*weights[0])
		fill(dual.High[split:], c*weights[1])
		solution, err := solver.solveHinge(p.stage(ctx, at), dual, bounds)
		if err != nil {
			return nil, err
		}
		fits[at].Solution = solution
		for i, beta := range dual.Beta {
			if beta != 0 {
				fits[at].support = append(fits[at].support, supportVector{rows[i], beta, math.Abs(beta) == bounds[i]})
			}
		}
	}
	return fits, nil
}

// solveHinge solves one pair's dual. No size tells how many steps SMO needs on a linear problem,
// so where it may be the faster way it goes first, and Newton's method takes over if it is slow.
func (d *dualSolver) solveHinge(ctx context.Context, dual smo.Problem, bounds []float64) (smo.Solution, error) {
	linear := d.matrix.linear()
	if linear == nil || dual.Trace != nil {
		return d.solve(ctx, dual)
	}
	if dense, ok := linear.(*denseSource); ok && dense.smoSteps() > 0 {
		trial := dual
		trial.MaxIterations = min(dual.MaxIterations, dense.smoSteps())
		if solution, err := d.solve(sched.WithProgress(ctx, nil), trial); err != nil || solution.Converged {
			return solution, err
		}
	}
	if err := linear.solveHinge(ctx, dual.Linear, bounds, dual.Tolerance, dual.Beta); err != nil {
		return smo.Solution{}, err
	}
	return d.solve(ctx, dual)
}

// joinPairs makes one model of the pairs' fits, with each support vector once.
func joinPairs(p *problem, pairs [][2]int, fit func(pair int) pairFit) *Result {
	m := &Model{Classes: p.classes, Counts: make([]int, len(p.sorted))}
	r := &Result{Model: m, Converged: true}
	const free, bounded = 1, 2
	place := make([]int, p.source.shape().rows) // first a row's kind, then its place among the support vectors
	for pair := range pairs {
		f := fit(pair)
		m.Bias = append(m.Bias, f.Bias)
		r.add(f.Solution)
		for _, v := range f.support {
			place[v.row] = max(place[v.row], free)
			if v.bounded {
				place[v.row] = bounded
			}
		}
	}
	for class, rows := range p.sorted {
		for _, row := range rows {
			if place[row] == 0 {
				continue
			}
			if place[row] == bounded {
				r.Bounded++
			}
			place[row] = len(r.Rows)
			r.Rows = append(r.Rows, row)
			m.Counts[class]++
		}
	}
	n := len(r.Rows)
	r.Free = n - r.Bounded
	m.Coef = make([]float64, (len(p.sorted)-1)*n)
	for pair, classes := range pairs {
		for _, v := range fit(pair).support {
			against := classes[0]
			if v.beta < 0 {
				against = classes[1] - 1
			}
			m.Coef[against*n+place[v.row]] = v.beta
		}
	}
	return r
}
