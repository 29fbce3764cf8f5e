package analysis

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Refits is how many models show the variance of a fit.
const Refits = 20

// Refit fits e to a fresh sample of a generated set, or to a resample of any other, and predicts x, which is not scaled.
func (w *Workspace) Refit(ctx context.Context, e experiment.Experiment, sample int, x datasets.Data) (engine.Prediction, error) {
	k, d, err := w.labelled(ctx, e)
	if err != nil {
		return engine.Prediction{}, err
	}
	var train datasets.Set
	if !Renewable(e.Source) {
		train = resample(d.Raw, d.Raw.Folding(e.Folding), otherSeed(e.Seed, sample))
	} else if train, err = w.freshSample(ctx, e, sample); err != nil {
		return engine.Prediction{}, err
	}
	m, err := (&trials{data: d}).fit(ctx, k, e.Options(), train)
	if err != nil {
		return engine.Prediction{}, err
	}
	return m.Predict(sched.WithProgress(ctx, nil), x)
}

// RefitAll is Refit for each sample in turn. It passes the answers so far to show.
func (w *Workspace) RefitAll(
	ctx context.Context, e experiment.Experiment, x datasets.Data, show func([]engine.Prediction),
) ([]engine.Prediction, error) {
	return fillIn(ctx, Refits, func(sample int) (engine.Prediction, error) { return w.Refit(ctx, e, sample, x) }, show)
}

// Truth returns points of a generated set that no sample holds. A numeric target is without its noise.
func (w *Workspace) Truth(ctx context.Context, e experiment.Experiment) (datasets.Set, error) {
	const points = 300
	e.HeldOut, e.Scale = points, string(datasets.NoScaling)
	if e.Builtin().Numeric {
		e.Noise = 0
	}
	d, err := w.DataFor(ctx, e)
	if err != nil {
		return datasets.Set{}, err
	}
	return d.HeldOut, nil
}

// Decomposition is the expected error on a new point, over fresh training sets, and its parts.
//
// For a number, the squared error is Noise + Bias + Variance, where Bias is the squared error of the refits' mean.
// For classes, Bias is the share of points that the refits' majority gets wrong, and Variance
// the share of answers that differ from that majority. These need not add up.
// Noise is zero where it cannot be told from Bias.
type Decomposition struct {
	At                           float64 // the value of the parameter that is varied
	Error, Noise, Bias, Variance float64
}

// Decompose takes apart the error of e, whose source is [Renewable].
func (w *Workspace) Decompose(ctx context.Context, e experiment.Experiment) (Decomposition, error) {
	type key experiment.Experiment
	return Cached(ctx, w, e.Source, key(e), func() (d Decomposition, err error) {
		if !Renewable(e.Source) || !e.Classifies() && !e.Regresses() {
			return d, errors.New("bias and variance need a generated set with classes or a target, and no edits")
		}
		truth, err := w.Truth(ctx, e)
		if err != nil {
			return d, err
		}
		refits, err := each(ctx, Refits, func(ctx context.Context, sample int) (engine.Prediction, error) {
			return w.Refit(ctx, e, sample, truth.X)
		})
		switch {
		case err != nil:
			return d, err
		case e.Classifies():
			return decomposeClasses(refits, truth), nil
		case e.Builtin().Numeric:
			d.Noise = e.Noise * e.Noise
		}
		for i, y := range truth.Target {
			mean, variance := stat.MeanVariance(DecisionsAt(refits, i), nil)
			// The mean of a few refits keeps some of their variance, which is no bias.
			d.Bias += ((mean-y)*(mean-y) - variance/Refits) / float64(truth.Len())
			d.Variance += variance / float64(truth.Len())
		}
		d.Bias = max(d.Bias, 0)
		d.Error = d.Noise + d.Bias + d.Variance
		return d, nil
	})
}

// DecisionsAt returns each refit's f at one point.
func DecisionsAt(refits []engine.Prediction, point int) []float64 {
	f := make([]float64, len(refits))
	for i, p := range refits {
		f[i] = p.Decision[point]
	}
	return f
}

// MajorityAt returns the class that most refits give a point, and the share of them that give another.
func MajorityAt(refits []engine.Prediction, point int) (class int, dissent float64) {
	votes := map[int]int{}
	for _, p := range refits {
		own := p.Class[point]
		votes[own]++
		if votes[own] > votes[class] {
			class = own
		}
	}
	return class, 1 - float64(votes[class])/float64(len(refits))
}

func decomposeClasses(refits []engine.Prediction, truth datasets.Set) (d Decomposition) {
	for _, p := range refits {
		d.Error += (1 - p.Accuracy(truth.Y)) / float64(len(refits))
	}
	for i, y := range truth.Y {
		class, dissent := MajorityAt(refits, i)
		d.Variance += dissent / float64(truth.Len())
		if class != y {
			d.Bias += 1 / float64(truth.Len())
		}
	}
	return d
}

// Tradeoff is bias and variance against one parameter, as far as they are known.
type Tradeoff struct {
	Param  engine.ParamSpec
	Values []float64 // all that will be tried
	Own    Decomposition
	Points []Decomposition
}

// Tradeoff varies the kernel's first parameter or the machine's, over the values that a search would try.
func (w *Workspace) Tradeoff(ctx context.Context, e experiment.Experiment, ofKernel bool, show func(*Tradeoff)) (*Tradeoff, error) {
	g, d, err := w.Grid(ctx, e, Search{})
	if err != nil {
		return nil, err
	}
	t := Tradeoff{Param: e.Machine.Params()[0], Values: g.Values}
	if t.Own, err = w.Decompose(ctx, e); err != nil {
		return nil, err
	}
	t.Own.At = d.Params(e)[0].Value
	vary := func(i int) experiment.Experiment { return e.WithMainValue(g.Values[i]) }
	if k, _, err := w.Resolve(ctx, e.Source, e.Kernel); err == nil && ofKernel && len(g.Kernels) > 1 {
		t.Param, t.Values, t.Own.At = k.ParamSpecs()[0], nil, k.Params()[0].Value
		for _, other := range g.Kernels {
			t.Values = append(t.Values, other.Params()[0].Value)
		}
		vary = func(i int) experiment.Experiment {
			other := e
			other.Kernel = g.Kernels[i].String()
			return other
		}
	}
	t.Points, err = fillIn(ctx, len(t.Values), func(i int) (Decomposition, error) {
		point, err := w.Decompose(ctx, vary(i))
		point.At = t.Values[i]
		return point, err
	}, func(points []Decomposition) { show(&Tradeoff{t.Param, t.Values, t.Own, points}) })
	return &t, err
}
