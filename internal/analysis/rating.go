package analysis

import (
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
)

// Rating is the value of one score, beside what it takes to judge it.
type Rating struct {
	Name     engine.Score
	Value    float64 // NaN where the score is not defined, as the AUC of one class
	Spread   float64 // the standard deviation over the folds; NaN without folds
	Baseline float64 // of an answer that ignores the features
	Folding  datasets.Folding
}

// BaselineName is a word or two for the answer that ignores the features.
func (r Rating) BaselineName() string {
	if r.Folding == datasets.Forward && r.Name.IsError() {
		return "last value"
	}
	return r.Name.BaselineName()
}

// Figure writes the value.
func (r Rating) Figure() string { return r.Name.Text(r.Value) }

// String writes the value and its spread.
func (r Rating) String() string {
	return r.Figure() + r.Name.Style().Spread(r.Spread)
}

// BaselineText is the like of "majority baseline 50.0%".
func (r Rating) BaselineText() string {
	return r.BaselineName() + " baseline " + r.Name.Text(r.Baseline)
}

// Shortfall is "no better than" or "hardly better than" where that is how r stands to its baseline, and else empty.
// A gain within the spread may be luck.
func (r Rating) Shortfall() string {
	const rounding = 1e-9
	gain := r.Value - r.Baseline
	if r.Name.IsError() {
		gain = -gain
	}
	switch {
	case math.IsNaN(gain):
	case gain <= rounding*math.Abs(r.Baseline):
		return "no better than"
	case gain <= r.Spread:
		return "hardly better than"
	}
	return ""
}

// TuningFault says that the best cell of e's grid is not clearly better than the baseline. Otherwise it is nil.
func TuningFault(e experiment.Experiment, best Rating, counts []int) *advice.Message {
	if best.Shortfall() == "" {
		return nil
	}
	problem := "the best cell is " + best.Shortfall() + " the " + best.BaselineText()
	switch {
	case e.Regresses():
	case !e.Classifies() || slices.Min(counts) < 2:
		return advice.Text(problem) // only more rows can help
	case !Imbalanced(counts) || best.Name == engine.AUC:
	case !e.Balanced:
		return advice.Newf("%s: %w", problem, weighClasses())
	case best.Name == engine.Accuracy:
		return advice.Newf("%s: try %s", problem, setting("score", string(engine.BalancedAccuracy)))
	}
	return advice.Text(problem + ": try another kernel, or check the label")
}

// Imbalanced reports whether the largest class has at least twice the rows of the smallest.
func Imbalanced(counts []int) bool {
	return len(counts) > 0 && slices.Max(counts) >= 2*slices.Min(counts)
}
