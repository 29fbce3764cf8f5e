package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// Options controls a fit. Zero fields take their defaults.
type Options struct {
	Machine Machine // default the SVC
	// Params sets the machine's parameters by name. Those left out take their defaults.
	Params []Param
	C      float64 // the parameter C, the price of a margin violation, unless Params sets it; default 1
	// Balanced multiplies each class's C by N/(classes · its size), so that all classes weigh the same.
	// Only classifiers use it.
	Balanced bool
	// Probability says that the model is to be [Model.Calibrated], so cross-validations give the classes that it would.
	Probability   bool
	Tolerance     float64 // on the optimality conditions; default 1e-3
	MaxIterations int     // for each pair of classes; default the larger of 3,000,000 and 300·N
	// for the kernel columns of each pair being solved; default 32 MB, or up to 225 MB for data that is wide or not dense
	CacheBytes int
	// Approx fits a classifier or ridge on explicit features in place of the kernel.
	Approx Approximation
	// MeasureCentres asks a fit on Nyström's features for its [Result.ApproxError].
	MeasureCentres bool
	// Trace sees every step of the solver. It needs a machine that has a dual, and no more than two classes.
	Trace func(Step)

	scoredOnly bool // the model need not say how sure it is
	trial      bool // it is fitted in a search, and need not be exact to the last digits
}

// Step is the state after the solver has moved one pair of α.
type Step struct {
	Rows           [2]int
	Objective, Gap float64    // the dual's value is −Objective, and the primal's is Gap more
	Alphas         [2]float64 // the new α of the two rows; for regression, with its sign
	Before         [2]float64 // what they were. A one-class fit does not start from zero
	Bias           float64
}

// Result is a fitted model and an account of the fit. Figures are summed over the pairs of classes.
type Result struct {
	Model *Model
	Rows  []int // each support vector's row in the training set
	// Bounded counts the support vectors with α at its limit in some pair, and Free the others.
	Free, Bounded int
	Objective     float64 // the dual's minimum, which is ½αᵀ(YKY)α − Σα for the SVC
	Gap           float64 // between primal and dual; zero at the optimum
	Iterations    int
	// Converged says that the optimality conditions hold for a gradient computed afresh.
	// Otherwise the iteration cap, or rounding, stopped the solver.
	Converged bool
	// Verdict comes from a sample of up to 400 training points. If it is Refuted the
	// problem is not convex, and even a converged answer may be only a local optimum.
	Verdict Verdict
	// ApproxError is that of the model's own centres, if it was asked for. It saves choosing them again.
	ApproxError *ApproxError

	train     datasets.Data // until the result is complete
	failure   error         // why one value of a path gave no model
	points    int           // in the training set
	dimension float64       // the effective one, of ridge on explicit features
	evidence  evidence      // of a Gaussian process
}

// ErrTooFewClasses is the error for a set that has no two classes to separate.
var ErrTooFewClasses = errors.New("a classifier needs two classes")

const verdictSample = 400

// Fit trains the machine of o; the SVC solves the soft-margin dual for every pair of classes.
// The order of the rows does not matter. An asymmetric kernel is an error, and so is a kernel value that is not finite.
func Fit(ctx context.Context, k Kernel, train datasets.Set, o Options) (*Result, error) {
	if err := o.check(train); err != nil {
		return nil, err
	}
	train = o.Machine.relevant(train)
	learning := 0.0
	if k.HasLengths() {
		learning = 0.5
	}
	k, err := k.LearnFrom(sched.Stage(ctx, 0, learning), train)
	if err != nil {
		return nil, err
	}
	ctx = sched.Stage(ctx, learning, 1)
	k, source, err := newGramSource(ctx, k, train.Data())
	if err != nil {
		return nil, err
	}
	verdict, err := judge(ctx, k, source, train)
	if err != nil {
		return nil, locate(err, train, nil)
	}
	results, err := fitPath(ctx, k, source, train, o, nil, new(spareSolvers))
	if err != nil {
		return nil, locate(err, train, nil)
	}
	if results[0].failure != nil {
		return nil, results[0].failure
	}
	results[0].complete()
	results[0].Verdict = verdict
	return results[0], nil
}

// check refuses options or targets with which no kernel could be fitted.
func (o Options) check(s datasets.Set) error {
	if _, err := o.values(s.Target); err != nil {
		return err
	}
	switch limit := o.Machine.MaxPoints(); {
	case o.checkApprox() != nil:
		return o.checkApprox()
	case limit > 0 && s.Len() > limit && o.Machine.Approximates() && o.Approx.Method == "":
		return advice.Newf("%s needs the whole Gram matrix, so it is limited to %d points, not %d: try fewer points, or %s",
			o.Machine, limit, s.Len(), approxSetting(Nystrom))
	case limit > 0 && s.Len() > limit && o.Approx.Method == "":
		return fmt.Errorf("%s needs the whole Gram matrix, so it is limited to %d points, not %d: try fewer points", o.Machine, limit, s.Len())
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return fmt.Errorf("the tolerance must be above 0 and below 1, not %g", o.Tolerance)
	case s.Lines != nil && len(s.Lines) != s.Len(), s.Groups != nil && len(s.Groups) != s.Len():
		return errors.New("the line numbers or groups do not match the points")
	}
	return o.Machine.definition().check(s, o)
}

// fitPath returns a result for each of the ascending values of the machine's first parameter, or for o's own where path is nil.
// source is the Gram matrix of s. The caller completes each result, since all of them at once would hold a copy of s each.
func fitPath(ctx context.Context, k Kernel, source gramSource, s datasets.Set,
	o Options, path []float64, spare *spareSolvers) ([]*Result, error) {
	o.Tolerance = cmp.Or(o.Tolerance, 1e-3)
	o.CacheBytes = cmp.Or(o.CacheBytes, defaultCacheBytes(ctx, source.shape()))
	o.MaxIterations = cmp.Or(o.MaxIterations, max(3_000_000, 300*s.Len()))
	first := o
	if path != nil {
		first = o.withFirstParam(path[0])
	}
	params, err := first.values(s.Target)
	if err != nil {
		return nil, err
	}
	if path == nil {
		path = params[:1]
	}
	var centre []float64
	if o.Machine.Centres(k) {
		if s.X, centre, err = centredPoints(s.X); err != nil {
			return nil, err
		}
		if _, source, err = newGramSource(ctx, k, s.X); err != nil {
			return nil, err
		}
	}
	p := &problem{source: source, classes: s.Classes, target: s.Target, sorted: s.SortedRows()}
	p.options, p.params, p.path, p.spare = o, params, path, spare
	_, p.valid = k.Proof()
	p.hasStd = o.Machine.Solution().HasStd
	if o.Machine.definition().countsCopiesOnce {
		p.sorted[0] = withoutCopies(s, p.sorted[0])
	}
	release, err := sched.ReserveIfBudgeted(ctx, fitBytes(s, o, len(path))+source.shape().bytes, "the fit")
	if err != nil {
		return nil, err
	}
	defer release()
	var results []*Result
	if o.Approx.Method == "" {
		results, err = o.Machine.definition().fit(ctx, p)
	} else {
		results, err = fitExplicit(ctx, k, s, p)
	}
	if err != nil {
		return nil, err
	}
	verdict := sync.OnceValues(func() (Verdict, error) { return judge(ctx, k, source, s) })
	for at, r := range results {
		if indefinite, ok := errors.AsType[*DefiniteError](r.failure); ok {
			known, err := verdict()
			if err != nil {
				return nil, err
			}
			r.failure = indefinite.about(k, known)
		}
		if r.failure == nil {
			r.points, r.train, r.Model.Centre = s.Len(), s.X, centre
			r.Model.Kernel, r.Model.Machine, r.Model.Params = k, o.Machine, p.modelParams(at)
		}
	}
	return results, nil
}

// stage returns the context for the work on one value of the path.
func (p *problem) stage(ctx context.Context, at int) context.Context {
	return sched.Stage(ctx, ratio(at, len(p.path)), ratio(at+1, len(p.path)))
}

// modelParams returns the machine's parameters at one place of the path. A classifier has no use for them.
func (p *problem) modelParams(at int) (params []Param) {
	if p.options.Machine.Task() == Classification {
		return nil
	}
	for i, spec := range p.options.Machine.definition().params {
		params = append(params, Param{spec.Name, p.params[i]})
	}
	params[0].Value = p.path[at]
	return params
}

// fitUnjudged is fitPath for a search, which needs no verdict, but must still refuse an asymmetric kernel.
func fitUnjudged(ctx context.Context, k Kernel, s datasets.Set, o Options, path []float64, spare *spareSolvers) ([]*Result, error) {
	k, source, err := newGramSource(ctx, k, s.Data())
	if err == nil && !source.shape().symmetric {
		_, err = judge(ctx, k, source, s)
	}
	if err != nil {
		return nil, err
	}
	return fitPath(ctx, k, source, s, o, path, spare)
}

// judge tests a kernel that has no proof on a sample, and refuses an asymmetric one.
func judge(ctx context.Context, k Kernel, source gramSource, s datasets.Set) (Verdict, error) {
	if _, proved := k.Proof(); proved {
		return Proved, nil
	}
	sorted := slices.Concat(s.SortedRows()...)
	rows := spreadRows(len(sorted), verdictSample)
	for i, at := range rows {
		rows[i] = sorted[at]
	}
	spectrum, err := fullSpectrum(sched.WithProgress(ctx, nil), k, source.subset(rows, nil), float64(len(rows))*epsilon)
	if err != nil {
		return "", err
	}
	if a := spectrum.Asymmetry; a != nil {
		return "", &asymmetryError{k, Asymmetry{[2]int{rows[a.Rows[0]], rows[a.Rows[1]]}, a.Values}}
	}
	return spectrum.Verdict, nil
}

// complete gives the model its support vectors.
func (r *Result) complete() {
	m := r.Model
	m.Support, r.train = r.train.Subset(r.Rows), nil
	if support, _ := objectsOf(m.Support); m.Centre != nil && support.Len() > 0 {
		m.Bias[0] -= floats.Dot(support.(vectors).weightVector(m.Coef), m.Centre) // so that f takes points where they are
	}
}

// centredPoints moves points to their mean, and returns that too.
func centredPoints(x datasets.Data) (datasets.Data, []float64, error) {
	scaler, err := datasets.Set{X: x}.FitScaler(datasets.Standard, false)
	if err != nil {
		return nil, nil, err
	}
	x, err = moved(x, scaler.Offset)
	return x, scaler.Offset, err
}

// moved returns points less a centre, which may be nil.
func moved(x datasets.Data, centre []float64) (datasets.Data, error) {
	return datasets.Scaler{Offset: centre, Divisor: slices.Repeat([]float64{1}, len(centre))}.TransformData(x, datasets.Limits{})
}

// withoutCopies keeps one of each run of sorted rows that are the same point, with the same target, in the same group.
// Rows without a group are equal only by chance.
func withoutCopies(s datasets.Set, sorted []int) []int {
	return slices.CompactFunc(sorted, func(i, j int) bool {
		return s.Groups != nil && s.Groups[i] == s.Groups[j] && s.Target[i] == s.Target[j] && s.X.Compare(i, j) == 0
	})
}
