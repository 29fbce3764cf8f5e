package engine

import (
	"context"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/base/format"
)

// MaxGramPoints is the most points of one problem for a machine without support vectors, which has to hold K.
const MaxGramPoints = ridgeLimit

// Solution describes what a machine's fit gives. Screens, reports and exports say only what they find here.
// Its slices are shared, and must not be changed.
type Solution struct {
	// Method completes "it is solved …".
	Method string
	// Cost completes a sentence that starts with the machine's name, and says how the time to train grows.
	// It may be empty.
	Cost string

	HasSupport bool // only some points have a weight: the support vectors
	HasSteps   bool // SMO solves its dual, so there is a duality gap, and steps for [Options.Trace]
	HasStd     bool // its models know how sure they are, and so have [Model.Std] and [Model.Draws]

	// HasProbability says that its models give probabilities without being [Model.Calibrated].
	HasProbability bool
	// Loss is what a classifier pays for each point. It is nil for other machines.
	Loss *Loss
	// Weight, unless it is nil, explains a training point's α from its residual, in a sentence.
	Weight func(residual string) string
	// Facts are the figures that only this machine has, without their values.
	Facts []Fact
	// Exact is the machine in scikit-learn, and OnFeatures its linear form. Either is zero if there is none.
	Exact, OnFeatures Estimator
}

// Loss is the price of one point, as a function of y·f(x).
type Loss struct {
	Name string
	At   func(m float64) float64
	Pull func(m float64) float64 // its downward slope, which at the optimum is α/C
}

// Estimator is a machine as Python code.
type Estimator struct {
	Imports []string // each a module of scikit-learn and a name in it, such as "svm.SVC"
	// Code is an expression. {NAME} stands for a parameter's value, and {weights} for the argument that
	// balances the classes. The kernel is {kernel}, as arguments for an estimator that calls a function on
	// whole arrays; {pairwise}, for one that would call it for each pair; or {object}, as a Kernel object.
	Code string
}

// Fact is a figure that one machine has.
type Fact struct {
	Name  string // as an identifier, such as "effective_dimension"
	Title string // in a word, at the start of a line
	Label string // in a few words
	Short string // in a narrow column
	Style format.Style

	Value float64
	Text  string // the value in full, with what it means

	measure func(ctx context.Context, r *Result) (value float64, text string, err error)
}

// Facts works out the figures that only r's machine has. Ridge's take about twice as long as its fit.
func (r *Result) Facts(ctx context.Context) ([]Fact, error) {
	if err := r.Model.prepare(); err != nil {
		return nil, err
	}
	facts := slices.Clone(r.Model.Machine.Solution().Facts)
	for i, fact := range facts {
		var err error
		if facts[i].Value, facts[i].Text, err = fact.measure(ctx, r); err != nil {
			return nil, err
		}
	}
	return facts, nil
}

// smoSolution is that of a support vector machine.
func smoSolution(class, arguments string) Solution {
	return Solution{
		Method: "by SMO, a pair of α at a time", HasSupport: true, HasSteps: true,
		Exact: Estimator{[]string{"svm." + class}, class + "({kernel}, " + arguments + ")"},
	}
}

// Centres reports whether the machine moves the points to their mean before it fits them with k.
func (m Machine) Centres(k Kernel) bool { return m.definition().centres && k.linear() }

// Counted returns the rows of s that the machine fits. Some count a row that repeats another only once.
func (m Machine) Counted(s datasets.Set) []int {
	rows := slices.Concat(s.SortedRows()...)
	if m.definition().countsCopiesOnce && s.Target != nil {
		return withoutCopies(s, rows)
	}
	return rows
}
