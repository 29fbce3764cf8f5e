package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/engine/internal/formula"
)

// SpecError is a mistake in the text of a kernel.
type SpecError struct {
	Spec    string
	Column  int // in characters, from 1
	Message string
}

func (e *SpecError) Error() string {
	return fmt.Sprintf("kernel %.80q, column %d: %s", e.Spec, e.Column, e.Message)
}

// ParseKernel reads a SPEC of at most 512 bytes, such as "rbf(gamma=0.5)" or "exp(-dist) + 2*linear".
// It is an expression in named kernels, numbers, pi, + - * / ^, the terms dot, dist, dist2 and l1,
// coordinates x1, z1, …, and exp, log, sqrt, abs, sin, cos, tanh, min and max.
// Parameters of its own, which are above zero, follow a semicolon: "exp(-a*dist) + b*linear; a=3, b=0.1".
// The error is a *SpecError.
func ParseKernel(spec string) (Kernel, error) {
	root, err := parse(spec)
	if at, ok := errors.AsType[*formula.Error](err); ok {
		return Kernel{}, &SpecError{spec, at.Column, at.Message}
	}
	// The canonical text is what gets saved, so it has to be readable again, whatever γ becomes.
	k := Kernel{root}
	if len(k.String())+len(k.Params())*len("(gamma=1.23456789012e-100)") > formula.MaxBytes {
		return Kernel{}, &SpecError{spec, 1, fmt.Sprintf("a kernel is limited to %d bytes with its parameters written out", formula.MaxBytes)}
	}
	return k, nil
}

func parse(spec string) (*term, error) {
	body, declared, err := formula.Parse(spec)
	if err != nil {
		return nil, err
	}
	own, err := newScope(declared)
	if err != nil {
		return nil, err
	}
	root, err := own.build(body)
	if err != nil {
		return nil, err
	}
	return root, checkUsed(root, declared)
}

func (own scope) build(e *formula.Expr) (*term, error) {
	if param := own[e.Name]; param != nil {
		if e.Called {
			return nil, e.Mistake(e.Name + " takes no arguments")
		}
		return param, nil
	}
	if e.Name != "" {
		if f := familyNamed(e.Name); f != nil {
			return buildFamily(e, f)
		}
	}
	t := &term{name: e.Name}
	for _, arg := range e.Args {
		if arg.Key != "" {
			return nil, misplacedKey(e, arg)
		}
		built, err := own.build(arg)
		if err != nil {
			return nil, err
		}
		t.args = append(t.args, built)
	}
	index, isCoordinate := formula.Coordinate(e.Name)
	switch {
	case e.Op == "-" && len(e.Args) == 1:
		t.kind, t.name = operatorTerm, "neg"
	case e.Op != "":
		t.kind, t.name = operatorTerm, e.Op
		if t.is("^") && t.args[1].kind == paramTerm {
			t.args[1].useAsExponent()
		}
	case e.Name == "":
		t.kind, t.value = numberTerm, e.Number
	case e.Name == "pi" || e.Name == "π":
		t.kind, t.name, t.value = numberTerm, "pi", math.Pi
	case isFunction(e.Name):
		t.kind = functionTerm
		if formula.Unary(e.Name) != nil && len(e.Args) != 1 {
			return nil, e.Mistake(e.Name + " takes one argument, as in " + e.Name + "(dot)")
		}
		if formula.Binary(e.Name) != nil && len(e.Args) != 2 {
			return nil, e.Mistake(e.Name + " takes two arguments, as in " + e.Name + "(x1, z1)")
		}
	case isCoordinate:
		t.kind, t.name, t.index = coordinateTerm, e.Name[:1], index
	case isMeasure(e.Name):
		t.kind = measureTerm
	default:
		return nil, unknown(e)
	}
	if e.Called && t.kind != functionTerm {
		return nil, e.Mistake(e.Name + " takes no arguments")
	}
	if v, ok := t.constant(); ok && !finite(v) {
		return nil, e.Mistake("this is not a finite number")
	}
	return t, nil
}

func isMeasure(name string) bool {
	return slices.Contains([]string{"dot", "dist", "dist2", "l1"}, name)
}

func isFunction(name string) bool { return slices.Contains(strings.Split(functionNames, ", "), name) }

func misplacedKey(call, arg *formula.Expr) error {
	if isFunction(call.Name) {
		return arg.Mistake(call.Name + " takes no named arguments")
	}
	return unknown(call)
}

func unknown(e *formula.Expr) error {
	if e.Name == "x" || e.Name == "z" {
		return e.Mistake(fmt.Sprintf("%s is a whole point: name a coordinate, as in min(x1,z1), or use dot or dist", e.Name))
	}
	return e.Mistake(fmt.Sprintf("unknown name %q: the kernels are %s; the terms pi, dot, dist, dist2, l1, x1, z1, …; "+
		"the functions %s; a parameter of your own needs a value, as in exp(-a*dist); a=3",
		e.Name, strings.Join(KernelNames(), ", "), functionNames))
}

func buildFamily(e *formula.Expr, f *family) (*term, error) {
	t := &term{kind: familyTerm, family: f, params: f.defaults()}
	var given []string
	for _, arg := range e.Args {
		if arg.Key == "" {
			if len(f.params) == 0 {
				return nil, arg.Mistake(f.name + " takes no parameters")
			}
			return nil, arg.Mistake(fmt.Sprintf("name the parameter, as in %s(%s=2)", f.name, f.params[0].Name))
		}
		if i := f.paramIndex(arg.Key); i >= 0 && f.params[i].Auto && !arg.Called && arg.Name == "scale" {
			continue
		}
		v, err := constantArgument(arg)
		if err != nil {
			return nil, err
		}
		name, err := t.set(arg.Key, v)
		if err != nil {
			return nil, arg.Mistake(err.Error())
		}
		if slices.Contains(given, name) {
			return nil, arg.Mistake(name + " is given twice")
		}
		given = append(given, name)
	}
	return t, nil
}

func constantArgument(arg *formula.Expr) (float64, error) {
	value, err := scope{}.build(arg)
	if err != nil {
		return 0, arg.Mistake(arg.Key + " must be a finite number")
	}
	v, ok := value.constant()
	if !ok {
		return 0, arg.Mistake(arg.Key + " must be a number")
	}
	return v, nil
}

// set checks and stores a parameter of a named kernel, and returns its usual name.
func (t *term) set(key string, v float64) (name string, err error) {
	f := t.family
	if len(f.params) == 0 {
		return "", fmt.Errorf("%s takes no parameters", f.name)
	}
	i := f.paramIndex(key)
	for _, s := range f.spellings {
		if key != s.name && key != s.symbol {
			continue
		}
		i = 0
		if v > 0 { // any other value is refused as it is
			v = s.toParam(v)
		}
	}
	if i < 0 {
		return "", fmt.Errorf("%s has no parameter %q: it takes %s", f.name, key, strings.Join(f.paramNames(), ", "))
	}
	asTyped := f.params[i]
	asTyped.Name = key
	if err := asTyped.Check(v); err != nil {
		return "", err
	}
	t.params[i] = v
	return f.params[i].Name, nil
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
