// Package formula is the syntax tree of a kernel. From that one tree follow the
// kernel's text as mathematics, its NumPy, and its value with many bits.
package formula

import (
	"math"
	"slices"
)

// Expr is a number, a name with or without arguments, or an operator with its operands.
//
// The names that look at the two points are dot, dist, dist2, l1 and the coordinates x1, z1, and so on.
// A named kernel's definition may also use sum(…), which adds up over the coordinates, and in it gap, for x − z;
// and a network's may use lengths and angle.
type Expr struct {
	Column int
	Op     string // one of + - * / ^, where - may have one operand; empty otherwise
	Name   string
	Number float64
	Called bool   // Name is followed by brackets
	Key    string // the name before =, where this is an argument
	Args   []*Expr

	// Symbol is the name that this stood under, before [Expr.With] put it in.
	Symbol string
	// Units, for gap, has a factor for each coordinate, or is nil.
	Units []float64
}

// Parameter returns the value of a parameter. NaN stands for one that is not known yet.
func Parameter(symbol string, value float64) *Expr { return &Expr{Number: value, Symbol: symbol} }

// With returns e with some of its names replaced.
func (e *Expr) With(values map[string]*Expr) *Expr {
	if value := values[e.Name]; value != nil && !e.Called {
		return value
	}
	replaced := *e
	replaced.Args = make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		replaced.Args[i] = arg.With(values)
	}
	return &replaced
}

func (e *Expr) isNumber() bool { return e.Op == "" && e.Name == "" }

// operation is the key of e in [Unary] or [Binary], if it has operands.
func (e *Expr) operation() string {
	if e.Op == "-" && len(e.Args) == 1 {
		return "neg"
	}
	return e.Op + e.Name
}

// constant returns e's value if it depends on neither point.
func (e *Expr) constant() (float64, bool) {
	switch {
	case e.isNumber():
		return e.Number, true
	case e.Name == "pi":
		return math.Pi, true
	}
	var values []float64
	for _, arg := range e.Args {
		v, ok := arg.constant()
		if !ok {
			return 0, false
		}
		values = append(values, v)
	}
	if f := Unary(e.operation()); f != nil {
		return f(values[0]), true
	}
	if f := Binary(e.operation()); f != nil {
		return f(values[0], values[1]), true
	}
	return 0, false
}

// has reports whether any part of e passes a test.
func (e *Expr) has(test func(*Expr) bool) bool {
	return test(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.has(test) })
}

// Binding is how tightly an operation holds together. Looser operands need brackets.
func Binding(operation string) int {
	switch operation {
	case "+", "-":
		return 1
	case "*", "/":
		return 2
	case "neg":
		return 3
	case "^":
		return 4
	}
	return 5
}

// Unary returns the function of one number that has this name, or nil.
func Unary(name string) func(float64) float64 {
	switch name {
	case "neg":
		return func(v float64) float64 { return -v }
	case "exp":
		return math.Exp
	case "log":
		return math.Log
	case "sqrt":
		return math.Sqrt
	case "abs":
		return math.Abs
	case "sin":
		return math.Sin
	case "cos":
		return math.Cos
	case "tanh":
		return math.Tanh
	}
	return nil
}

// Binary returns the operator or function of two numbers that has this name, or nil.
func Binary(name string) func(a, b float64) float64 {
	switch name {
	case "+":
		return func(a, b float64) float64 { return a + b }
	case "-":
		return func(a, b float64) float64 { return a - b }
	case "*":
		return func(a, b float64) float64 { return a * b }
	case "/":
		return func(a, b float64) float64 { return a / b }
	case "^":
		return math.Pow
	case "min":
		return math.Min
	case "max":
		return math.Max
	}
	return nil
}
