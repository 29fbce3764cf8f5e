package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Param is the value of a parameter of a kernel or a machine.
type Param struct {
	Name  string
	Value float64 // zero for one that is left to the data
}

// ParamSpec describes a parameter. Flags, controls and grids are all derived from it.
// Its slices are shared, and must not be changed.
type ParamSpec struct {
	Name    string
	Symbol  string // the label of a control, such as "γ" or "degree"
	Short   string // for short names and axes, such as "γ" or "p"
	Summary string // one short phrase
	Help    string // a sentence or two on what it does

	Default  float64
	Auto     bool // the value is left to the data unless it is given. A kernel's is then zero
	Whole    bool
	Discrete bool // only the Steps are valid
	Fixed    bool // it is the user's choice, and no search varies it
	// Log says that the value is above zero, and is best varied by factors.
	Log bool
	// Min and Max bound the valid values. They are infinite where there is no bound.
	Min, Max float64

	Steps []float64 // the values that the arrow keys go through, ascending
	Usual []float64 // the steps that a slider spans

	title    string                      // its name in a sentence, where that is not Name
	fromData func(objects) float64       // the value where Auto
	searched func(searchSpace) []float64 // what a grid tries
	ofTarget float64                     // the value of a machine's parameter where Auto, in standard deviations of the target
	// found says that searched looks at the data, and has to come before the grid can mean anything.
	found bool
}

// searchSpace is what a grid's values may follow.
type searchSpace struct {
	data   objects
	target []float64
	units  []float64 // of the coordinates; see [Learned]
}

func indexOfParam(specs []ParamSpec, name string) int {
	return slices.IndexFunc(specs, func(s ParamSpec) bool { return s.Name == name })
}

// Check returns an error that says which values are valid, unless v is one.
func (s ParamSpec) Check(v float64) error {
	switch {
	case s.Log && !(v > 0):
		return fmt.Errorf("%s must be above zero", s.Name)
	case !finite(v):
		return fmt.Errorf("%s is out of range", s.Name)
	case v < s.Min || v > s.Max || s.Whole && v != math.Trunc(v) || s.Discrete && !slices.Contains(s.Steps, v):
		return fmt.Errorf("%s must be %s", s.Name, s.validValues())
	}
	return nil
}

func (s ParamSpec) validValues() string {
	switch {
	case s.Discrete:
		return "one of " + strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Steps), "[]"), " ", ", ")
	case s.Whole:
		return fmt.Sprintf("a whole number from %g to %g", s.Min, s.Max)
	case s.Log && finite(s.Max):
		return fmt.Sprintf("above zero and at most %g", s.Max)
	case s.Log:
		return "a finite number above zero"
	case finite(s.Max):
		return fmt.Sprintf("from %g to %g", s.Min, s.Max)
	}
	return fmt.Sprintf("a finite number of at least %g", s.Min)
}

// search returns the values that a grid tries, ascending.
func (s ParamSpec) search(space searchSpace) []float64 {
	switch {
	case s.searched != nil:
		return s.searched(space)
	case s.Log:
		return halfDecades(s.Default / 30)
	}
	return s.Usual
}

// decades returns 1, 1.5, 2, 3, 5 and 7 times each power of ten, from 10^low to 10^high.
func decades(low, high int) []float64 {
	var values []float64
	for exponent := low; exponent < high; exponent++ {
		for _, digits := range []string{"1", "1.5", "2", "3", "5", "7"} {
			values = append(values, decimal(digits, exponent))
		}
	}
	return append(values, decimal("1", high))
}

// halfDecades returns ten values of the series …, 0.1, 0.3, 1, 3, …, from the one nearest to first.
func halfDecades(first float64) []float64 {
	values := make([]float64, 10)
	for i := range values {
		rung := int(math.Round(2*math.Log10(first))) + i
		values[i] = decimal([]string{"1", "3"}[rung&1], rung>>1)
	}
	return values
}

// decimal returns digits·10^exponent as the float that the typed number would give.
func decimal(digits string, exponent int) float64 {
	v, _ := strconv.ParseFloat(digits+"e"+strconv.Itoa(exponent), 64)
	return v
}
