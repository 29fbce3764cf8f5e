package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/sched"
)

// Options controls a fit. Zero fields take their defaults.
type Options struct {
	Machine Machine // default the SVC
	// Params sets the machine's parameters by name. Those left out take their defaults.
	Params []Param
	C      float64 // the parameter C, the price of a margin violation, unless Params sets it; default 1
	// Balanced multiplies each class's C by N/(classes · its size), so that all classes weigh the same.
	Balanced      bool
	Tolerance     float64 // on the optimality conditions; default 1e-3
	MaxIterations int     // for each pair of classes; default the larger of 3,000,000 and 300·N
	CacheBytes    int     // for the kernel columns of each pair being solved; default 32 MB
	// Trace sees every step of the solver. It needs two classes.
	Trace func(Step)
}

// Step is the state after the solver has moved one pair of α.
type Step struct {
	Rows           [2]int
	Objective, Gap float64
}

// Result is a fitted model and an account of the fit. Figures are summed over the pairs of classes.
type Result struct {
	Model *Model
	Rows  []int // each support vector's row in the training set
	// Bounded counts the support vectors with α = C in some pair, and Free the others.
	Free, Bounded int
	Objective     float64 // ½αᵀ(YKY)α − Σα
	Gap           float64 // between primal and dual; zero at the optimum
	Iterations    int
	// Converged says that the optimality conditions hold for a gradient computed afresh.
	// Otherwise the iteration cap, or rounding, stopped the solver.
	Converged bool
	// Verdict comes from a sample of up to 400 training points. If it is Refuted the
	// problem is not convex, and even a converged answer may be only a local optimum.
	Verdict Verdict
}

// ErrOneClass is the error for a set that has no two classes to separate.
var ErrOneClass = errors.New("an SVM needs two classes")

const verdictSample = 400

// Fit solves the soft-margin dual for every pair of classes. The order of the rows does not
// matter. An asymmetric kernel is an error, and so is a kernel value that is not finite.
func Fit(ctx context.Context, k Kernel, train datasets.Set, o Options) (*Result, error) {
	values, err := o.values()
	if err != nil {
		return nil, err
	}
	k, err = prepare(k, train, o, values[0])
	if err != nil {
		return nil, err
	}
	verdict, err := judge(ctx, k, train)
	if err != nil {
		return nil, err
	}
	results, err := o.Machine.definition().fit(ctx, k, train, o, values[:1], new(sync.Pool))
	if err != nil {
		return nil, locate(err, train)
	}
	results[0].Verdict = verdict
	return results[0], nil
}

// prepare checks the inputs of a fit and resolves its kernel.
func prepare(k Kernel, s datasets.Set, o Options, cs ...float64) (Kernel, error) {
	for _, c := range cs {
		if err := checkMachineParam(o.Machine.definition().params[0], c); err != nil {
			return k, err
		}
	}
	switch {
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return k, fmt.Errorf("the tolerance must be above 0 and below 1, not %g", o.Tolerance)
	case s.Y == nil:
		return k, fmt.Errorf("%w, and these points have no labels", ErrOneClass)
	case len(s.Y) != s.Len() || slices.ContainsFunc(s.Y, func(y int) bool { return y < 0 || y >= len(s.Classes) }):
		return k, errors.New("the labels do not match the points and classes")
	case slices.ContainsFunc(s.X.Values, func(v float64) bool { return !finite(v) }):
		return k, errors.New("a point has a coordinate that is not finite")
	case o.Trace != nil && len(s.Classes) != 2:
		return k, errors.New("the solver can be traced for two classes only")
	case s.Len() > 0 && slices.Max(s.Counts()) == s.Len():
		return k, advice.Newf("%w, and every row has the label %q: choose another label column with %s", ErrOneClass, s.Classes[s.Y[0]], advice.Setting{Name: "label"})
	}
	return k.Resolve(s.X)
}

// judge tests a kernel that has no proof on a sample, and refuses an asymmetric one.
func judge(ctx context.Context, k Kernel, s datasets.Set) (Verdict, error) {
	if _, proved := k.Proof(); proved {
		return Proved, nil
	}
	sorted := slices.Concat(s.SortedRows()...)
	rows := make([]int, min(len(sorted), verdictSample))
	for i := range rows {
		rows[i] = sorted[i*len(sorted)/len(rows)]
	}
	spectrum, err := fullSpectrum(sched.WithProgress(ctx, nil), k, s.X.Select(rows), float64(len(rows))*epsilon)
	if err != nil {
		return "", locate(err, s)
	}
	if a := spectrum.Asymmetry; a != nil {
		a.Rows = [2]int{rows[a.Rows[0]], rows[a.Rows[1]]}
		return "", fmt.Errorf("%s is not symmetric, so it cannot be fitted: %s", k, a)
	}
	return spectrum.Verdict, nil
}
