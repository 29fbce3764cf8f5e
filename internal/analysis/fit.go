package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Fit is an experiment's model, and how it does on its own training points.
type Fit struct {
	*engine.Result
	Experiment experiment.Experiment
	Data       *Data
	Params     []engine.Param // the machine's
	Train      engine.Prediction
	Trained    float64       // the experiment's score on the training points
	Took       time.Duration // by the solver alone
	// Digits is how many significant digits of w and b the solver's tolerance supports, up to six.
	Digits int

	evaluation *engine.Evaluation
	findings   findings
}

// Accuracy is the share of training points that the model gets right.
func (f *Fit) Accuracy() float64 { return f.Train.Accuracy(f.Data.Train.Y) }

// Marked returns the training rows that stand out: the support vectors, or Nyström's centres.
// It is nil where every point has a weight.
func (f *Fit) Marked() []int {
	if f.Experiment.Machine.Solution().HasSupport || f.Experiment.Approximate() {
		return f.Rows
	}
	return nil
}

// Carriers names what f is built from, as in "12 support vectors" or "120 points".
func (f *Fit) Carriers() string {
	switch {
	case f.Experiment.Approximate():
		return f.Features()
	case f.Experiment.Machine.Solution().HasSupport:
		return format.Plural(len(f.Rows), "support vector")
	}
	return format.Plural(len(f.Rows), "point")
}

// Fit fits e with the solver's defaults.
func (w *Workspace) Fit(ctx context.Context, e experiment.Experiment) (*Fit, error) {
	if draft, err := w.Draft(ctx, e); err != nil || draft.Converged {
		return draft, err
	}
	return Cached(ctx, w, e.Source, e, func() (*Fit, error) { return w.FitWith(ctx, e, e.Options()) })
}

// Facts is the figures that only one machine has, such as ridge's effective dimension.
type Facts []engine.Fact

// Of returns the figure of that name, or NaN.
func (f Facts) Of(name string) float64 {
	if at := slices.IndexFunc(f, func(fact engine.Fact) bool { return fact.Name == name }); at >= 0 {
		return f[at].Value
	}
	return math.NaN()
}

// Facts returns the figures of e's machine. Ridge's take twice as long as its fit.
func (w *Workspace) Facts(ctx context.Context, e experiment.Experiment) (Facts, error) {
	type key experiment.Experiment
	return Cached(ctx, w, e.Source, key(e), func() (Facts, error) {
		f, err := w.Fit(sched.Stage(ctx, 0, 0.3), e)
		if err != nil || e.Model != "" { // a saved model has lost what they are made from
			return nil, err
		}
		return f.Facts(sched.Stage(ctx, 0.3, 1))
	})
}

// Draft is Fit with few enough steps to follow a key. Most fits converge within them.
func (w *Workspace) Draft(ctx context.Context, e experiment.Experiment) (*Fit, error) {
	type key experiment.Experiment
	o := e.Options()
	o.MaxIterations = 30_000
	return Cached(ctx, w, e.Source, key(e), func() (*Fit, error) { return w.FitWith(ctx, e, o) })
}

func digits(m engine.Machine, tolerance float64) int {
	const most, usualTolerance = 6, 1e-3
	if !m.Solution().HasSteps {
		return most
	}
	return min(max(int(math.Round(-math.Log10(cmp.Or(tolerance, usualTolerance)))), 1), most)
}

// FitWith fits e with the given options, and keeps nothing.
func (w *Workspace) FitWith(ctx context.Context, e experiment.Experiment, o engine.Options) (*Fit, error) {
	k, d, err := w.labelled(ctx, e)
	if err != nil {
		return nil, err
	}
	if d, err = w.withTestRows(ctx, e, d); err != nil {
		return nil, err
	}
	f, start := &Fit{Experiment: e, Data: d, Digits: digits(e.Machine, o.Tolerance)}, time.Now()
	if e.Model != "" {
		f.Result, err = w.savedResult(ctx, e.Source)
	} else {
		f.Result, err = engine.Fit(sched.Stage(ctx, 0, 0.9), k, d.Train, o)
	}
	if err != nil {
		return nil, err
	}
	f.Took, f.Params = time.Since(start), d.Params(e)
	if f.evaluation, err = f.Model.Evaluate(sched.Stage(ctx, 0.9, 1), d.Train); err != nil {
		return nil, err
	}
	f.Train, f.Trained = f.evaluation.Prediction, f.evaluation.Score(e.Judged())
	if e.Model == "" { // the remedies are for a fit that can be changed
		f.findings, err = w.examine(sched.WithProgress(ctx, nil), f)
	}
	return f, err
}

func (w *Workspace) labelled(ctx context.Context, e experiment.Experiment) (engine.Kernel, *Data, error) {
	k, d, err := w.Kernel(ctx, e)
	if err != nil {
		return k, nil, err
	}
	d = d.For(e.Machine)
	if d.NoLabel != nil {
		return k, d, noLabel{d.NoLabel}
	}
	return k, d, nil
}

// noLabel is a kind of engine.ErrTooFewClasses that keeps the reader's own words.
type noLabel struct{ error }

func (e noLabel) Unwrap() error { return e.error }

func (noLabel) Is(target error) bool { return target == engine.ErrTooFewClasses }

// Alphas returns the α of each of n training points: the largest over its pairs of classes.
func Alphas(fit *engine.Result, n int) []float64 {
	alpha := make([]float64, n)
	for v, row := range fit.Rows {
		for at := v; at < len(fit.Model.Coef); at += len(fit.Rows) {
			alpha[row] = max(alpha[row], math.Abs(fit.Model.Coef[at]))
		}
	}
	return alpha
}

// Coefficients returns the weight, with its sign, of each of n training points in a model that has one function.
func Coefficients(fit *engine.Result, n int) []float64 {
	all := make([]float64, n)
	for at, row := range fit.Rows {
		all[row] = fit.Model.Coef[at]
	}
	return all
}
