package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Score is how a model does on some points: as a rule, on points that it did not see.
type Score struct {
	Folds      int // zero where the points were held out
	Folding    datasets.Folding
	Set        datasets.Set // the points
	Scaled     bool         // they are, as a built-in set keeps its held-out points
	Evaluation *engine.Evaluation
	Validation *engine.Validation // nil without folds
	Ratings    []Rating           // one for each of the machine's scores
	Sought     Rating             // the experiment's own
	Warnings   []*advice.Message
}

// NewScore rates the answers of e's machine for a set. Its classes start with those of the model.
func NewScore(e experiment.Experiment, set datasets.Set, answers *engine.Evaluation) *Score {
	return (&Score{Set: set, Evaluation: answers}).rated(e)
}

// Method is "held out", or the like of "5-fold CV".
func (s *Score) Method() string {
	switch {
	case s.Folds < 2:
		return "held out"
	case s.Folding == datasets.Forward:
		return "forecast"
	}
	return fmt.Sprintf("%d-fold CV", s.Folds)
}

// Interval returns the 95% interval of the score that the experiment seeks.
func (s *Score) Interval() engine.Interval {
	return s.Evaluation.Interval(s.Sought.Name, engine.NewBlocks(s.Set, s.Folding, s.Folds > 1))
}

// Of returns one of the ratings. Its figures are NaN if the machine has no such score.
func (s *Score) Of(name engine.Score) Rating {
	if at := slices.IndexFunc(s.Ratings, func(r Rating) bool { return r.Name == name }); at >= 0 {
		return s.Ratings[at]
	}
	return Rating{Name: name, Value: math.NaN(), Spread: math.NaN(), Baseline: math.NaN()}
}

// R2 is the share of the target's variance that a regression explains. It is NaN where the target does not vary.
func (s *Score) R2() float64 { return s.Evaluation.R2(s.Of(engine.RMSE).Value) }

// BaselineR2 is the R² of the baseline's answers.
func (s *Score) BaselineR2() float64 { return s.Evaluation.R2(s.Of(engine.RMSE).Baseline) }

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
func (s *Score) Outliers() []int {
	rows := rowsWhere(s.Set.Len(), func(i int) bool { return s.Evaluation.Class[i] == 0 })
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(s.Evaluation.Decision[a], s.Evaluation.Decision[b]) })
	return rows
}

// Mistakes returns the rows whose class is wrong.
func (s *Score) Mistakes() []int {
	return rowsWhere(len(s.Set.Y), func(i int) bool { return s.Set.Y[i] != s.Evaluation.Class[i] })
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

// rated works out the ratings.
func (s *Score) rated(e experiment.Experiment) *Score {
	for _, name := range e.Machine.Scores() {
		if name.OnTraining() {
			continue
		}
		r := Rating{name, s.Evaluation.Score(name), math.NaN(), s.Evaluation.Baseline(name), s.Folding}
		if s.Validation != nil {
			r.Spread = s.Validation.Spread(name)
		}
		s.Ratings = append(s.Ratings, r)
	}
	s.Sought = s.Of(e.Judged())
	return s
}

// Score tests e on its test file or its held-out points, or by cross-validation where it has neither.
func (w *Workspace) Score(ctx context.Context, e experiment.Experiment) (*Score, error) {
	type key experiment.Experiment
	return Cached(ctx, w, e.Source, key(e), func() (*Score, error) {
		const fitting = 0.25
		f, err := w.Fit(sched.Stage(ctx, 0, fitting), e)
		ctx := sched.Stage(ctx, fitting, 1)
		if err != nil {
			return nil, err
		}
		test, err := w.TestRows(ctx, e)
		switch {
		case err != nil:
			return nil, err
		case test.Len() > 0:
			return test.Score(ctx, f, nil)
		case e.Model != "":
			return nil, errNoRows
		}
		return w.CrossValidate(ctx, e, f.Data.Folds(e, 0), e.Options())
	})
}

// TrainScore scores the model on its own training points.
func (f *Fit) TrainScore() *Score { return NewScore(f.Experiment, f.Data.Train, f.evaluation) }

// Tested rates the model's answers for other rows, against the baseline that its training rows give.
func (f *Fit) Tested(test datasets.Set, answers *engine.Evaluation) *Score {
	folding := f.Data.Raw.Folding(f.Experiment.Folding)
	if f.Experiment.Model != "" { // a saved model has no training rows, so the baseline comes from these
		s := NewScore(f.Experiment, test, answers)
		s.Folding = folding
		return s
	}
	s := &Score{Set: test, Folding: folding}
	test.Groups = nil // another file numbers them differently
	s.Evaluation = answers.Against(f.Data.Raw, test, folding)
	return s.rated(f.Experiment)
}

// CrossValidate scores e over folds, each filled and scaled on its own training rows.
func (w *Workspace) CrossValidate(ctx context.Context, e experiment.Experiment, folds engine.Folds, o engine.Options) (*Score, error) {
	k, d, err := w.labelled(ctx, e)
	if err != nil {
		return nil, err
	}
	v, err := engine.Validate(ctx, k, d.Raw, folds, o)
	if err != nil {
		return nil, err
	}
	return newValidatedScore(e, d, v), nil
}

func newValidatedScore(e experiment.Experiment, d *Data, v *engine.Validation) *Score {
	s := &Score{Folds: v.Split.Folds, Folding: v.Split.Folding, Set: d.Raw, Evaluation: &v.Evaluation, Validation: v}
	if len(v.Rows) < d.Raw.Len() {
		s.Set = d.Raw.Select(v.Rows)
	}
	if e.Classifies() {
		s.Warnings = smallClasses(d.Raw, s.Folds)
	}
	return s.rated(e)
}
