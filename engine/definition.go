package engine

import (
	"math"
	"slices"
	"strings"

	"kernellab/engine/internal/formula"
)

// expr returns t with each named kernel replaced by its definition.
func (t *term) expr() *formula.Expr {
	e := &formula.Expr{Name: t.name, Number: t.value}
	switch t.kind {
	case familyTerm:
		return t.definition()
	case paramTerm:
		e.Number = t.params[0]
	case coordinateTerm:
		e.Name = t.text(nil)
	case goTerm:
		e.Name = "function"
	case operatorTerm:
		e.Name, e.Op = "", strings.Replace(t.name, "neg", "-", 1)
	}
	for _, arg := range t.args {
		e.Args = append(e.Args, arg.expr())
	}
	return e
}

// definition returns a named kernel's formula, with its parameters put in.
func (t *term) definition() *formula.Expr {
	body, parts, _ := formula.Parse(t.family.definition(t.params)) // a test parses each
	values := map[string]*formula.Expr{}
	for i, spec := range t.family.params {
		values[spec.Name] = formula.Parameter(spec.Symbol, t.params[i])
		if spec.Auto && t.params[i] == 0 {
			values[spec.Name].Number = math.NaN()
		}
	}
	values["gap"] = &formula.Expr{Name: "gap", Units: t.learned.Units}
	for _, part := range parts {
		named := *part.With(values)
		named.Key, named.Symbol = "", part.Key
		values[part.Key] = &named
	}
	return body.With(values)
}

// defined is the definition of a kernel that has one formula for all values of its parameters.
func defined(formula string) func([]float64) string { return func([]float64) string { return formula } }

// computable returns k with the definition in place of each named kernel that has no fast loop.
func (k Kernel) computable() Kernel {
	lacksLoop := func(t *term) bool { return t.family.finish == nil }
	if !slices.ContainsFunc(k.root.find(familyTerm), lacksLoop) {
		return k
	}
	root := k.root.clone()
	for _, t := range root.find(familyTerm) {
		if lacksLoop(t) {
			built, _ := scope{}.build(t.definition()) // a test builds each
			*t = *built
		}
	}
	return Kernel{root}
}

// Formula returns the kernel as mathematics, with its numbers rounded to three digits.
func (k Kernel) Formula() string {
	if k.root == nil {
		return ""
	}
	return k.root.text(func(t *term) string {
		if t.family.caption != nil {
			return t.family.caption(t.params)
		}
		text := t.definition().Math(brief)
		if t != k.root && (t.family.polynomial != nil || strings.Contains(text, "=")) {
			return "(" + text + ")"
		}
		return text
	}) + k.ownParamsText(brief)
}

// NumPy returns a Python expression for the matrix of k between the rows of arrays X and Z.
// These must hold floats. It uses NumPy as np, and SciPy's cdist. Resolve k first. A Go function gives "".
// A kernel on text is a call such as kmer(X, Z, 3), which the caller defines, and a precomputed matrix is X itself.
func (k Kernel) NumPy() string {
	if !k.hasSpec() {
		return ""
	}
	return k.root.expr().NumPy()
}
