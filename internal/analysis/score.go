package analysis

import (
	"context"
	"fmt"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/sched"
)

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

// Score tests e on its held-out points, or by cross-validation where it has none.
func (w *Workspace) Score(ctx context.Context, e experiment.Experiment) (*Score, error) {
	type key experiment.Experiment
	return Cached(ctx, w, e.Source, key(e), func() (*Score, error) {
		f, err := w.Fit(sched.WithProgress(ctx, nil), e)
		if err != nil {
			return nil, err
		}
		if f.Data.HeldOut.Len() == 0 {
			return w.CrossValidate(ctx, e, f.Data.DefaultFolds(), e.Options())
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
func (w *Workspace) CrossValidate(ctx context.Context, e experiment.Experiment, folds int, o engine.Options) (*Score, error) {
	k, d, err := w.labelled(ctx, e)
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

// UsualFolds is the number of folds for any but a tiny set.
const UsualFolds = 5

// DefaultFolds gives a tiny set fewer folds, so that its largest class is still in every one.
func (d *Data) DefaultFolds() int {
	return min(max(slices.Max(d.Train.Counts()), 2), UsualFolds, d.Train.Len())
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
