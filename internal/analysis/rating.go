package analysis

import (
	"math"
	"slices"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// Rating is the value of one score, beside what it takes to judge it.
type Rating struct {
	Name     engine.Score
	Value    float64 // NaN where the score is not defined, as the AUC of one class
	Spread   float64 // the standard deviation over the folds; NaN without folds
	Baseline float64 // of an answer that ignores the features
}

// Figure writes the value.
func (r Rating) Figure() string { return format.Score(r.Name, r.Value) }

// String writes the value and its spread.
func (r Rating) String() string {
	return r.Figure() + format.Spread(r.Name, r.Spread)
}

// BaselineText is the like of "majority baseline 50.0%".
func (r Rating) BaselineText() string {
	return format.BaselineName(r.Name) + " baseline " + format.Score(r.Name, r.Baseline)
}

// Shortfall is "no better than" or "hardly better than" where that is how r stands to its baseline, and else empty.
// A gain within the spread may be luck.
func (r Rating) Shortfall() string {
	const rounding = 1e-9
	gain := r.Value - r.Baseline
	if r.Name.Better(0, 1) {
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

// TuningFault says that the best cell of e's grid is not clearly better than the baseline. Otherwise it has no Problem.
func TuningFault(e experiment.Experiment, best Rating, counts []int) Diagnosis {
	shortfall := best.Shortfall()
	if shortfall == "" {
		return Diagnosis{}
	}
	d := Diagnosis{"the best cell is " + shortfall + " the " + best.BaselineText(), CheckLabel, ": "}
	switch {
	case e.Regresses():
	case !e.Classifies() || slices.Min(counts) < 2:
		d.Remedy = NoRemedy // only more rows can help
	case !Imbalanced(counts) || best.Name == engine.AUC:
	case !e.Balanced:
		d.Remedy = BalanceClasses
	case best.Name == engine.Accuracy:
		d.Remedy = SeekBalanced
	}
	return d
}

// Imbalanced reports whether the largest class has at least twice the rows of the smallest.
func Imbalanced(counts []int) bool {
	return len(counts) > 0 && slices.Max(counts) >= 2*slices.Min(counts)
}
