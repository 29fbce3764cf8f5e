package experiment

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/cache"
	"kernellab/internal/sched"
)

// Fit is an experiment's model, and how it does on its own training points.
type Fit struct {
	*engine.Result
	Experiment Experiment
	Data       *Data
	Train      engine.Prediction
	Took       time.Duration // by the solver alone
}

// Bytes is for the cache. A fit keeps its data alive, so that counts too.
func (f *Fit) Bytes() int {
	return 8*(len(f.Model.Support.Values)+len(f.Model.Coef)+len(f.Rows)+2*len(f.Train.Class)) + f.Data.Bytes()
}

// Accuracy is the share of training points that the model gets right.
func (f *Fit) Accuracy() float64 { return f.Train.Accuracy(f.Data.Train.Y) }

// Fit fits e with the solver's defaults.
func (b *Bench) Fit(ctx context.Context, e Experiment) (*Fit, error) {
	if draft, err := b.Draft(ctx, e); err != nil || draft.Converged {
		return draft, err
	}
	return Cached(ctx, b, e.Source, e, func() (*Fit, error) { return b.FitWith(ctx, e, e.Options()) })
}

// Draft is Fit with few enough steps to follow a key. Most fits converge within them.
func (b *Bench) Draft(ctx context.Context, e Experiment) (*Fit, error) {
	type key Experiment
	o := e.Options()
	o.MaxIterations = 30_000
	return Cached(ctx, b, e.Source, key(e), func() (*Fit, error) { return b.FitWith(ctx, e, o) })
}

// FitWith fits e with the given options, and keeps nothing.
func (b *Bench) FitWith(ctx context.Context, e Experiment, o engine.Options) (*Fit, error) {
	k, d, err := b.labelled(ctx, e)
	if err != nil {
		return nil, err
	}
	f, start := &Fit{Experiment: e, Data: d}, time.Now()
	if f.Result, err = engine.Fit(sched.Stage(ctx, 0, 0.9), k, d.Train, o); err != nil {
		return nil, err
	}
	f.Took = time.Since(start)
	f.Train, err = f.Model.Predict(sched.Stage(ctx, 0.9, 1), d.Train.X)
	return f, err
}

// Kernel returns e's kernel as typed, and its data.
func (b *Bench) Kernel(ctx context.Context, e Experiment) (engine.Kernel, *Data, error) {
	// One key asks for the same kernel several times over, and parsing takes as long as a small fit.
	k, err := cache.Get(ctx, b.Cache, e.Kernel, func() (k parsed, err error) {
		k.Kernel, err = engine.ParseKernel(e.Kernel)
		return k, err
	})
	if err != nil {
		return k.Kernel, nil, err
	}
	d, err := b.Data(ctx, e.Source)
	return k.Kernel, d, err
}

type parsed struct{ engine.Kernel }

func (p parsed) Bytes() int { return 1000 }

func (b *Bench) labelled(ctx context.Context, e Experiment) (engine.Kernel, *Data, error) {
	k, d, err := b.Kernel(ctx, e)
	if err == nil && d.NoLabel != nil {
		err = noLabel{d.NoLabel}
	}
	return k, d, err
}

// noLabel is a kind of engine.ErrOneClass that keeps the reader's own words.
type noLabel struct{ error }

func (noLabel) Is(target error) bool { return target == engine.ErrOneClass }

// Score is how a model does on points that it did not see.
type Score struct {
	Folds     int          // zero where the points were held out
	Set       datasets.Set // the points
	Predicted []int
	Accuracy  float64
	Baseline  float64 // of always answering the training set's largest class
	Warnings  []string
}

// Bytes is for the cache.
func (s *Score) Bytes() int { return 8*len(s.Predicted) + setBytes(s.Set) }

// Method is "held out", or the like of "5-fold CV".
func (s *Score) Method() string {
	if s.Folds == 0 {
		return "held out"
	}
	return fmt.Sprintf("%d-fold CV", s.Folds)
}

// Confusion counts the points by true class, then by predicted class.
func (s *Score) Confusion() [][]int {
	matrix := make([][]int, len(s.Set.Classes))
	for class := range matrix {
		matrix[class] = make([]int, len(matrix))
	}
	for i, class := range s.Set.Y {
		matrix[class][s.Predicted[i]]++
	}
	return matrix
}

// NewScore compares predictions with the labels of test, whose classes start with those of train.
func NewScore(train, test datasets.Set, predicted []int) *Score {
	counts := train.Counts()
	majority := slices.Repeat([]int{slices.Index(counts, slices.Max(counts))}, test.Len())
	return &Score{
		Set: test, Predicted: predicted,
		Accuracy: engine.Prediction{Class: predicted}.Accuracy(test.Y),
		Baseline: engine.Prediction{Class: majority}.Accuracy(test.Y),
	}
}

// Score tests e on its held-out points, or by five-fold cross-validation where it has none.
func (b *Bench) Score(ctx context.Context, e Experiment) (*Score, error) {
	type key Experiment
	return Cached(ctx, b, e.Source, key(e), func() (*Score, error) {
		f, err := b.Fit(sched.WithProgress(ctx, nil), e)
		if err != nil {
			return nil, err
		}
		if f.Data.HeldOut.Len() == 0 {
			return b.CrossValidate(ctx, e, min(5, f.Data.Train.Len()), e.Options())
		}
		return f.HeldOut(ctx)
	})
}

// HeldOut tests the model on its data's held-out points.
func (f *Fit) HeldOut(ctx context.Context) (*Score, error) {
	p, err := f.Model.Predict(ctx, f.Data.HeldOut.X)
	if err != nil {
		return nil, err
	}
	return NewScore(f.Data.Train, f.Data.HeldOut, p.Class), nil
}

// CrossValidate scores e over stratified folds, each scaled on its own training rows.
func (b *Bench) CrossValidate(ctx context.Context, e Experiment, folds int, o engine.Options) (*Score, error) {
	k, d, err := b.labelled(ctx, e)
	if err != nil {
		return nil, err
	}
	predicted, err := engine.CrossValidate(ctx, k, d.Raw, engine.Folds{K: folds, Seed: e.Seed, Scaling: d.Scaling}, o)
	if err != nil {
		return nil, err
	}
	s := NewScore(d.Raw, d.Raw, predicted)
	s.Folds, s.Warnings = folds, SmallClasses(d.Raw, folds)
	return s, nil
}

// SmallClasses warns of each class that cannot be in every fold.
func SmallClasses(s datasets.Set, folds int) (warnings []string) {
	for class, n := range s.Counts() {
		switch {
		case n == 1:
			warnings = append(warnings, fmt.Sprintf("class %q has one row, which cross-validation can never get right", s.Classes[class]))
		case n > 0 && n < folds:
			warnings = append(warnings, fmt.Sprintf("class %q has only %d rows for %d folds", s.Classes[class], n, folds))
		}
	}
	return warnings
}
