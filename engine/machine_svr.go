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
	cost.searched = func(s searchSpace) []float64 { return halfDecades(s.targetScale/30, 10) }
	tube := ParamSpec{
		Name: "epsilon", Symbol: "ε", Short: "ε", Summary: "half the width of the tube, in the target's units",
		Help:    "Half the width of the tube, in the target's units. Points inside it cost nothing, and are no support vectors.",
		Default: 0.1, Max: math.Inf(1),
		Steps: append([]float64{0}, decades(-6, 6)...), Usual: append([]float64{0}, decades(-3, 2)...),
		typical: func(s searchSpace) float64 { return halfDecades(s.targetScale/10, 1)[0] },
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

	// The solver expects gradients of about 1. A power of two changes no digit.
	unit := math.Ldexp(1, math.Ilogb(y.scale))
	dual := p.newDual(2 * n)
	// LIBSVM's tolerance is in the target's units. That is too loose for a small target, and needlessly tight for a huge one.
	dual.Tolerance *= min(max(1/unit, 1e-3), 1)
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
		solution, err := solver.solve(ctx, dual)
		if err != nil {
			return nil, err
		}
		results[at] = singleResult(rows, func(i int) float64 { return coefficient(dual.Beta, i) }, c, inUnits(solution))
		if !solution.Limited { // a larger C would take the same steps
			copy(results[at:], slices.Repeat(results[at:at+1], len(results)))
			break
		}
	}
	return results, nil
}
