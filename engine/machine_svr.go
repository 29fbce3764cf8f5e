package engine

import (
	"context"
	"math"
	"slices"

	"kernellab/engine/internal/smo"
)

// svrMachine is LIBSVM's ε-SVR: an error of up to ε is free, and each unit beyond it costs C.
func svrMachine() *machine {
	cost := costParam()
	cost.Help = "The price of a point outside the tube. A large C follows the points; a small one keeps the function flat."
	// Three standard deviations span the targets, so no point needs a larger α (Cherkassky and Ma, 2004).
	cost.Auto, cost.Default, cost.ofTarget, cost.Steps = true, 0, 3, decades(-9, 12)
	cost.searched = func(s searchSpace) []float64 {
		values := halfDecades(1.0 / 30)
		for i, v := range values {
			values[i] = significant(v*targetScale(s.target), 3)
		}
		return values
	}
	tube := ParamSpec{
		Name: "epsilon", Symbol: "ε", Short: "ε", Summary: "half the width of the tube, in the target's units",
		Help: "Half the width of the tube, in the target's units. Points inside it cost nothing, and are no support vectors.",
		Auto: true, ofTarget: 0.1, Max: math.Inf(1),
		Steps: append([]float64{0}, decades(-6, 6)...), Usual: append([]float64{0}, decades(-3, 2)...),
	}
	return &machine{
		name: "svr", title: "Support vector regression", summary: "support vector regression", task: Regression,
		params: []ParamSpec{cost, tube}, usual: RMSE, solution: smoSolution("SVR", "C={C}, epsilon={epsilon}"),
		check: checkTarget, fit: fitSVR,
	}
}

// fitSVR gives each point two variables: one from 0 to C that pulls f up to y − ε,
// and one from −C to 0 that pulls it down to y + ε. Their sum is the point's coefficient.
func fitSVR(ctx context.Context, p *problem) ([]*Result, error) {
	rows := slices.Concat(p.sorted...)
	y, err := centredTarget(p.target, rows)
	if err != nil {
		return nil, err
	}
	n, tube := len(rows), p.params[1]
	solver := p.dualSolver(slices.Concat(rows, rows), true)
	defer p.spare.put(solver)
	solver.matrix.twice = true

	// The solver expects gradients of about 1. In this unit it also takes the same steps, whatever the target's units.
	unit := y.scale
	dual := p.newDual(2 * n)
	if len(p.options.Params) == len(p.params) {
		// With both parameters in the target's units, the answer must be as exact as LIBSVM's, whose tolerance is in them too.
		dual.Tolerance *= min(max(1/unit, 1e-3), 1)
	}
	for i, v := range y.values {
		dual.Linear[i], dual.Linear[n+i] = (v-tube)/unit, (v+tube)/unit
	}
	coefficient := func(beta []float64, i int) float64 { return (beta[i%n] + beta[n+i%n]) * unit }
	inUnits := func(s smo.Solution) smo.Solution {
		s.Bias, s.Objective, s.Gap = s.Bias*unit+y.mean, s.Objective*unit*unit, s.Gap*unit*unit
		return s
	}
	p.trace(&dual, solver, rows, coefficient, inUnits)

	results := make([]*Result, len(p.path))
	for at, c := range p.path {
		clear(dual.Beta)
		fill(dual.High[:n], c/unit)
		fill(dual.Low[n:], -c/unit)
		solution, err := solver.solve(p.stage(ctx, at), dual)
		if err != nil {
			return nil, err
		}
		results[at] = singleResult(rows, func(i int) float64 { return coefficient(dual.Beta, i) }, dual.High[0]*unit, inUnits(solution))
		if !solution.Limited { // a larger C would take the same steps
			copy(results[at:], slices.Repeat(results[at:at+1], len(results)))
			break
		}
	}
	return results, nil
}
