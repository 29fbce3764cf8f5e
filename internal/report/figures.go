package report

import (
	"fmt"
	"math"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
)

// pending stands for a figure that is still being worked out.
const pending = "…"

func newFigure(name, label string, style format.Style, value float64) Figure {
	return Figure{Name: name, Label: label, Value: value, Text: style.Text(value)}
}

// Scores returns the few figures that say how good a fit is: on its training points, and on others.
// unseen is nil while that is being worked out.
func Scores(f *analysis.Fit, unseen *analysis.Score) []Figure {
	e := f.Experiment
	s := unseen
	if s == nil {
		s = f.TrainScore() // only for its labels
	}
	method := s.Method()
	r, style := s.Sought, s.Sought.Name.Style()
	train := newFigure("train", "train", style, f.Trained)
	heldOut := newFigure("held_out", method, style, r.Value)
	baseline := newFigure("majority", r.BaselineName(), style, r.Baseline)
	heldOut.Spread, baseline.Detail = style.Spread(r.Spread), 2

	figures := []Figure{train, heldOut, baseline}
	switch e.Machine.Task() {
	case engine.Regression:
		figures[0].Label, figures[2].Label = "train "+r.Name.Title(), "by the "+r.BaselineName()
		figures = append(figures, newFigure("r2", "R²", format.Explained, s.R2()))
		figures[3].Detail = 1
	case engine.Novelty:
		figures = []Figure{
			newFigure("train", "outliers", format.Share, f.TrainScore().OutlierShare()),
			newFigure("held_out", method, format.Share, s.OutlierShare()),
		}
		figures[1].Long = "outliers, " + method
	}
	for i := 1; i < len(figures) && unseen == nil; i++ {
		figures[i].Value, figures[i].Text = math.NaN(), pending
	}
	if e.Model != "" { // none of the rows trained a saved model
		return figures[1:]
	}
	return figures
}

// Solution returns the figures that say how large a model is, the most telling one first.
// facts is nil while they are being worked out.
func Solution(f *analysis.Fit, facts analysis.Facts) (figures []Figure) {
	solution := f.Experiment.Machine.Solution()
	for _, fact := range solution.Facts {
		own := newFigure(fact.Name, fact.Short, fact.Style, facts.Of(fact.Name))
		if facts == nil {
			own.Text = pending
		}
		own.Long = fact.Label
		figures = append(figures, own)
	}
	switch {
	case solution.HasSupport && f.Experiment.Model != "" && !f.Experiment.Approximate():
		figures = append(figures, newFigure("support", "support", format.Whole, float64(f.Model.Support.Len())))
	case f.Experiment.Approximate():
		figures = append(figures, newFigure("support", "features", format.Whole, float64(f.Model.ApproxSize())))
	case solution.HasSupport:
		support := newFigure("support", "support", format.Whole, float64(len(f.Rows)))
		support.Text = fmt.Sprintf("%d / %d", len(f.Rows), f.Data.Train.Len())
		bounded := newFigure("bounded", "at bound", format.Whole, float64(f.Bounded))
		bounded.Detail = 3
		figures = append(figures, support, bounded)
	}
	return figures
}

// Caption says in a sentence how a model does on rows that it did not see.
func Caption(m engine.Machine, s *analysis.Score) string {
	where := fmt.Sprintf("in %d-fold cross-validation", s.Folds)
	switch {
	case s.Folding == datasets.Forward && s.Folds > 0:
		where = fmt.Sprintf("in forecasts of %s points", format.Count(s.Set.Len()))
	case s.Folds < 2:
		where = fmt.Sprintf("on %s held-out points", format.Count(s.Set.Len()))
	}
	switch r := s.Ratings[0]; m.Task() {
	case engine.Regression:
		return fmt.Sprintf("%[1]s %[2]s and R² %[3]s %[4]s; the %[5]s has %[1]s %[6]s.",
			r.Name.Title(), r.Figure(), format.Explained.Text(s.R2()), where, r.BaselineName(), r.Name.Text(r.Baseline))
	case engine.Novelty:
		return fmt.Sprintf("%s outliers %s.", format.Percent(s.OutlierShare()), where)
	default:
		return fmt.Sprintf("%s right %s.", r.Figure(), where)
	}
}
