package engine

import (
	"fmt"
	"math"
	"slices"

	"kernellab/engine/internal/formula"
)

// A formula names parameters of its own after a semicolon, as in "exp(-a*dist); a=3".
// Each use of one is a term that holds its value.

// scope is the parameters that a formula has named, by name.
type scope map[string]*term

func newScope(declared []*formula.Expr) (scope, error) {
	own := scope{}
	for _, e := range declared {
		if e.Key == "" {
			return nil, e.Mistake("name the parameter, as in exp(-a*dist); a=3")
		}
		if own[e.Key] != nil {
			return nil, e.Mistake(e.Key + " is given twice")
		}
		if isReserved(e.Key) {
			return nil, e.Mistake(e.Key + " already has a meaning: choose another name")
		}
		v, err := constantArgument(e)
		if err != nil {
			return nil, err
		}
		spec := ownParam(e.Key, v)
		if err := spec.Check(v); err != nil {
			return nil, e.Mistake(err.Error())
		}
		own[e.Key] = &term{kind: paramTerm, family: &family{name: e.Key, params: []ParamSpec{spec}}, params: []float64{v}}
	}
	return own, nil
}

// checkUsed refuses a parameter that would be a control that moves nothing.
func checkUsed(root *term, declared []*formula.Expr) error {
	for _, e := range declared {
		if !slices.ContainsFunc(root.find(paramTerm), func(t *term) bool { return t.family.name == e.Key }) {
			return e.Mistake("the formula does not use " + e.Key)
		}
	}
	return nil
}

func isReserved(name string) bool {
	_, coordinate := formula.Coordinate(name)
	return coordinate || isFunction(name) || isMeasure(name) ||
		familyNamed(name) != nil || slices.Contains([]string{"pi", "π", "x", "z"}, name)
}

func ownParam(name string, value float64) ParamSpec {
	return ParamSpec{
		Name: name, Symbol: name, Short: name, Summary: "a parameter of the formula",
		Help:    fmt.Sprintf("The number %s in the formula that you typed.", name),
		Default: value, Log: true, Max: math.Inf(1), Steps: decades(-12, 12), Usual: decades(-3, 3),
		// The search is from 0.003 to 100, or a whole such window further on, so that it stays put while the value moves within it.
		searched: func(searchSpace) []float64 {
			window := math.Floor((math.Log10(value) + 2.75) / 5)
			return halfDecades(0.003 * math.Pow(10, 5*window))
		},
	}
}

// useAsExponent gives a parameter steps that suit a power.
func (t *term) useAsExponent() {
	steps := []float64{0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8}
	spec := &t.family.params[0]
	spec.Steps, spec.Usual = steps, steps
	spec.searched = func(searchSpace) []float64 { return steps }
}

// holders returns the terms that have parameters, from left to right, and each of a formula's own once.
func (t *term) holders() (found []*term) {
	for _, leaf := range t.find(familyTerm, paramTerm) {
		repeated := leaf.kind == paramTerm && slices.ContainsFunc(found, func(other *term) bool { return other.family == leaf.family })
		if len(leaf.params) > 0 && !repeated {
			found = append(found, leaf)
		}
	}
	return found
}

// hasBadConstant reports whether a part of t that depends on neither point is not finite.
func (t *term) hasBadConstant() bool {
	if v, ok := t.constant(); ok && !finite(v) {
		return true
	}
	return slices.ContainsFunc(t.args, (*term).hasBadConstant)
}
