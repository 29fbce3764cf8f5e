package engine

import (
	"slices"
	"strconv"
	"strings"

	"kernellab/engine/internal/formula"
	"kernellab/internal/base/format"
)

type termKind uint8

const (
	numberTerm     termKind = iota
	familyTerm              // a named kernel
	measureTerm             // dot, dist, dist2, l1
	coordinateTerm          // x1, z1, …
	operatorTerm            // + - * / ^, and "neg"
	functionTerm
	paramTerm // a formula's own parameter, whose family has only its name and description
	goTerm    // a Go function, which is always the whole kernel
)

// term is a node of a kernel's expression. Nothing changes it once it is built.
type term struct {
	kind     termKind
	name     string
	value    float64 // of a number
	index    int     // of a coordinate, from zero
	family   *family
	params   []float64 // of a named kernel, or the one value of a paramTerm
	learned  Learned
	function *goFunction
	args     []*term
}

func (t *term) is(name string) bool { return t.name == name }

// find returns the terms of some kinds, from left to right.
func (t *term) find(kinds ...termKind) []*term {
	if t == nil {
		return nil
	}
	var found []*term
	if slices.Contains(kinds, t.kind) {
		found = append(found, t)
	}
	for _, arg := range t.args {
		found = append(found, arg.find(kinds...)...)
	}
	return found
}

// clone returns a deep copy, for the caller to adjust before anyone else sees it.
func (t *term) clone() *term {
	c := *t
	c.args, c.params = slices.Clone(t.args), slices.Clone(t.params)
	for i, arg := range c.args {
		c.args[i] = arg.clone()
	}
	return &c
}

// constant returns t's value if it depends on neither point.
func (t *term) constant() (float64, bool) {
	if t.kind == numberTerm {
		return t.value, true
	}
	if t.kind == paramTerm {
		return t.params[0], true
	}
	if len(t.args) == 0 {
		return 0, false
	}
	var values [2]float64
	for i, arg := range t.args {
		v, ok := arg.constant()
		if !ok {
			return 0, false
		}
		values[i] = v
	}
	if len(t.args) == 1 {
		return formula.Unary(t.name)(values[0]), true
	}
	return formula.Binary(t.name)(values[0], values[1]), true
}

const functionNames = "exp, log, sqrt, abs, sin, cos, tanh, min, max"

func (t *term) binding() int { return formula.Binding(t.name) }

// text writes t, leaving the named kernels to leaf.
func (t *term) text(leaf func(*term) string) string {
	operand := func(i, binding int) string {
		if t.args[i].binding() < binding {
			return "(" + t.args[i].text(leaf) + ")"
		}
		return t.args[i].text(leaf)
	}
	switch own := t.binding(); {
	case t.is("pi"):
		return t.name
	case t.kind == numberTerm:
		return exact(t.value)
	case t.kind == familyTerm:
		return leaf(t)
	case t.kind == paramTerm:
		return t.family.name
	case t.kind == goTerm:
		return t.function.name + "(x, z)"
	case t.kind == coordinateTerm:
		return t.name + strconv.Itoa(t.index+1)
	case t.kind == measureTerm:
		return t.name
	case t.kind == functionTerm:
		args := make([]string, len(t.args))
		for i := range args {
			args[i] = operand(i, 0)
		}
		return t.name + "(" + strings.Join(args, ", ") + ")"
	case t.is("neg"):
		return "-" + operand(0, own)
	case t.is("^"):
		return operand(0, own+1) + "^" + operand(1, own-1)
	case own == 1:
		return operand(0, own) + " " + t.name + " " + operand(1, own+1)
	default:
		return operand(0, own) + t.name + operand(1, own+1)
	}
}

// spec writes a named kernel with its first parameter, and the others that differ from their defaults.
func (t *term) spec() string {
	var args []string
	for i, spec := range t.family.params {
		if v := t.params[i]; v != spec.Default || i == 0 && v != 0 {
			args = append(args, spec.Name+"="+exact(v))
		}
	}
	if args == nil {
		return t.family.name
	}
	return t.family.name + "(" + strings.Join(args, ", ") + ")"
}

func exact(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

func brief(v float64) string { return exact(significant(v, 3)) }

func significant(v float64, digits int) float64 { return format.Round(v, digits) }
