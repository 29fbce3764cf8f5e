package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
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

// R2 is the share of the target's variance that a regression explains. It is NaN where the target does not vary.
func (s *Score) R2() float64 { return s.Evaluation.R2() }

// BaselineR2 is the R² of always answering the training points' mean. It is zero at best.
func (s *Score) BaselineR2() float64 {
	spread := s.Evaluation.Baseline(engine.RMSE)
	if !(spread > 0) {
		return math.NaN()
	}
	share := s.Of(engine.RMSE).Baseline / spread
	return 1 - share*share
}

// Residuals returns each point's target less its prediction.
func (s *Score) Residuals() []float64 {
	return floats.SubTo(make([]float64, len(s.Evaluation.Target)), s.Evaluation.Target, s.Evaluation.Decision)
}

// LargestErrors returns a regression's rows, the worst first.
func (s *Score) LargestErrors() []int {
	residuals, rows := s.Residuals(), make([]int, len(s.Evaluation.Target))
	for i := range rows {
		rows[i] = i
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(math.Abs(residuals[b]), math.Abs(residuals[a])) })
	return rows
}

// Outliers returns the rows that a one-class model puts outside its region, the farthest first.
func (s *Score) Outliers() (rows []int) {
	for i, class := range s.Evaluation.Class {
		if class == 0 {
			rows = append(rows, i)
		}
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(s.Evaluation.Decision[a], s.Evaluation.Decision[b]) })
	return rows
}

// OutlierShare is the share of the rows that a one-class model puts outside its region.
func (s *Score) OutlierShare() float64 { return float64(len(s.Outliers())) / float64(s.Set.Len()) }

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
		if name == engine.Likelihood {
			continue // it belongs to the training points
		}
		r := Rating{name, s.Evaluation.Score(name), math.NaN(), baseline(name, train, s.Set)}
		if s.Validation != nil {
			r.Spread = s.Validation.Spread(name)
		}
		s.Ratings = append(s.Ratings, r)
	}
	s.Sought, s.Accuracy = s.Of(e.Judged()), s.Of(engine.Accuracy).Value
}

// baseline is the score on test of always answering train's mean, or its largest class.
func baseline(name engine.Score, train, test datasets.Set) float64 {
	switch {
	case name == engine.RMSE:
		mean, variance := stat.PopMeanVariance(test.Target, nil)
		if test.Len() == 1 {
			variance = 0
		}
		return math.Hypot(math.Sqrt(variance), mean-stat.Mean(train.Target, nil))
	case name == engine.Likelihood, train.Y == nil && name == engine.Accuracy:
		return math.NaN()
	case train.Y == nil:
		return 0.5
	}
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
