package engine

import "slices"

// Score names a measure of how good a model is.
type Score string

// The scores. Larger is better, except for RMSE.
const (
	Accuracy         Score = "accuracy" // the share of rows that are right
	BalancedAccuracy Score = "balanced" // the mean of that share over the classes
	AUC              Score = "auc"      // the area under the ROC curve; with more classes, the mean over pairs
	RMSE             Score = "rmse"     // the root of the mean squared error
	// Likelihood is a Gaussian process's log marginal likelihood. It is found on the training rows, and needs no folds.
	Likelihood Score = "likelihood"
)

// Better reports whether a is a better value of s than b.
func (s Score) Better(a, b float64) bool { return s.merit(a) > s.merit(b) }

// merit returns a number that rises as the score gets better.
func (s Score) merit(v float64) float64 {
	if s == RMSE {
		return -v
	}
	return v
}

// Scores lists what a search can seek for this machine, the usual one first.
func (m Machine) Scores() []Score { return slices.Clone(m.definition().scores) }

// DefaultScore is what a search seeks unless told otherwise: the machine's usual
// score, or balanced accuracy where the classes are weighted to be equal.
func (o Options) DefaultScore() Score {
	if o.Balanced && o.Machine.Task() == Classification {
		return BalancedAccuracy
	}
	return o.Machine.definition().scores[0]
}
