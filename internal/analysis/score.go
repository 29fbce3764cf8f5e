package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/sched"
)

// Score is how a model does on some points: as a rule, on points that it did not see.
type Score struct {
	Folds      int          // zero where the points were held out
	Set        datasets.Set // the points
	Evaluation *engine.Evaluation
	Validation *engine.Validation // nil without folds
	Ratings    []Rating           // one for each of the machine's scores
	Sought     Rating             // the experiment's own
	Accuracy   float64
	Warnings   []string
}

// Bytes is for the cache.
func (s *Score) Bytes() int { return s.Evaluation.Bytes() + 8*s.Set.Len() + setBytes(s.Set) }

// Method is "held out", or the like of "5-fold CV".
func (s *Score) Method() string {
	if s.Folds == 0 {
		return "held out"
	}
	return fmt.Sprintf("%d-fold CV", s.Folds)
}

// Of returns one of the ratings. Its figures are NaN if the machine has no such score.
func (s *Score) Of(name engine.Score) Rating {
	if at := slices.IndexFunc(s.Ratings, func(r Rating) bool { return r.Name == name }); at >= 0 {
		return s.Ratings[at]
	}
	return Rating{name, math.NaN(), math.NaN(), math.NaN()}
}

// Confusion counts the points by true class, then by predicted class. It has a row for classes that the model lacks too.
func (s *Score) Confusion() [][]int {
	matrix := make([][]int, len(s.Set.Classes))
	for class := range matrix {
		matrix[class] = make([]int, len(matrix))
	}
	for i, class := range s.Set.Y {
		matrix[class][s.Evaluation.Class[i]]++
	}
	return matrix
}

// rate works out the ratings of a model that was fitted to train.
func (s *Score) rate(e experiment.Experiment, train datasets.Set) {
	for _, name := range e.Machine.Scores() {
		r := Rating{name, s.Evaluation.Score(name), math.NaN(), baseline(name, train, s.Set)}
		if s.Validation != nil {
			r.Spread = s.Validation.Spread(name)
		}
		s.Ratings = append(s.Ratings, r)
	}
	s.Sought, s.Accuracy = s.Of(e.Sought()), s.Of(engine.Accuracy).Value
}

// baseline is the score on test of always answering train's largest class.
func baseline(name engine.Score, train, test datasets.Set) float64 {
	trained, counts := train.Counts(), test.Counts()
	largest := counts[slices.Index(trained, slices.Max(trained))]
	switch name {
	case engine.Accuracy:
		return float64(largest) / float64(test.Len())
	case engine.BalancedAccuracy:
		present := slices.DeleteFunc(counts, func(n int) bool { return n == 0 })
		return float64(min(largest, 1)) / float64(len(present))
	}
	return 0.5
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
	evaluation, err := f.Model.Evaluate(ctx, f.Data.HeldOut)
	if err != nil {
		return nil, err
	}
	return f.NewScore(f.Data.HeldOut, evaluation), nil
}

// TrainScore scores the model on its own training points.
func (f *Fit) TrainScore() *Score { return f.NewScore(f.Data.Train, f.evaluation) }

// NewScore rates the model's answers for test, whose classes start with those of the training set.
func (f *Fit) NewScore(test datasets.Set, answers *engine.Evaluation) *Score {
	s := &Score{Set: test, Evaluation: answers}
	s.rate(f.Experiment, f.Data.Train)
	return s
}

// CrossValidate scores e over stratified folds, each filled and scaled on its own training rows.
func (w *Workspace) CrossValidate(ctx context.Context, e experiment.Experiment, folds int, o engine.Options) (*Score, error) {
	k, d, err := w.labelled(ctx, e)
	if err != nil {
		return nil, err
	}
	if err := d.CheckFolds(folds); err != nil {
		return nil, err
	}
	v, err := engine.Validate(ctx, k, d.Raw, d.folds(folds, e.Seed), o)
	if err != nil {
		return nil, err
	}
	return newValidatedScore(e, d, v), nil
}

func newValidatedScore(e experiment.Experiment, d *Data, v *engine.Validation) *Score {
	s := &Score{Folds: v.Folds, Set: d.Raw, Evaluation: &v.Evaluation, Validation: v, Warnings: SmallClasses(d.Raw, v.Folds)}
	s.rate(e, d.Raw)
	return s
}
