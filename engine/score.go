package engine

import (
	"slices"
	"sync"

	"kernellab/internal/base/format"
)

// Score names a measure of how good a model is.
type Score string

// scores lists the measures. It is built once and never changes.
var scores = sync.OnceValue(func() []score {
	return []score{
		accuracyScore(),
		balancedScore(),
		aucScore(),
		rmseScore(),
		likelihoodScore(),
	}
})

// score defines a [Score]. Its baseline is the same function of answers that ignore the features.
type score struct {
	name     Score
	title    string // inside a sentence
	help     string // what it means, in a sentence
	field    string // its name in JSON
	baseline string // a word for the answers that ignore the features
	style    format.Style
	lower    bool // a lower value is better
	byClass  bool // each class counts the same, so the rarest says how sure the score is

	suits func(m *machine) bool
	// Either of works the score out on rows that the model did not see, or ofFit on the training rows.
	of    func(e *Evaluation) float64
	ofFit func(r *Result) float64
}

// Scores lists the scores of all machines.
func Scores() (all []Score) {
	for _, s := range scores() {
		all = append(all, s.name)
	}
	return all
}

// Scores lists what a search can seek for this machine, the usual one first.
func (m Machine) Scores() []Score {
	all := slices.DeleteFunc(Scores(), func(s Score) bool { return s == m.definition().usual || !s.definition().suits(m.definition()) })
	return slices.Insert(all, 0, m.definition().usual)
}

// DefaultScore is what a search seeks unless told otherwise: the machine's usual
// score, or balanced accuracy where the classes are weighted to be equal.
func (o Options) DefaultScore() Score {
	if o.Balanced && o.Machine.Task() == Classification {
		return BalancedAccuracy
	}
	return o.Machine.definition().usual
}

// definition is the zero value for a name that is no score.
func (s Score) definition() score {
	if at := slices.IndexFunc(scores(), func(known score) bool { return known.name == s }); at >= 0 {
		return scores()[at]
	}
	return score{}
}

// Title names the score inside a sentence.
func (s Score) Title() string { return s.definition().title }

// Help says in a sentence what the score means.
func (s Score) Help() string { return s.definition().help }

// Field is the score's name in JSON.
func (s Score) Field() string { return s.definition().field }

// BaselineName is a word for the answers that ignore the features, such as "majority".
func (s Score) BaselineName() string { return s.definition().baseline }

// Style is how the score is written.
func (s Score) Style() format.Style { return s.definition().style }

// Text writes a value of the score.
func (s Score) Text(v float64) string { return s.Style().Text(v) }

// IsShare reports whether the score runs from 0 to 1.
func (s Score) IsShare() bool { return s.Style() == format.Share || s.Style() == format.Area }

// IsError reports whether the score is an error, which is 0 at best and has no upper end.
func (s Score) IsError() bool { return s.definition().lower }

// OnTraining reports whether the score comes from the training rows, and so needs no folds.
func (s Score) OnTraining() bool { return s.definition().ofFit != nil }

// Better reports whether a is a better value of s than b.
func (s Score) Better(a, b float64) bool { return s.merit(a) > s.merit(b) }

// merit returns a number that rises as the score gets better.
func (s Score) merit(v float64) float64 {
	if s.IsError() {
		return -v
	}
	return v
}
