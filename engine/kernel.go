package engine

import (
	"errors"
	"fmt"
	"slices"

	"kernellab/datasets"
)

// Kernel is a function k(x, z), made by [ParseKernel]. It need not be a valid kernel.
type Kernel struct{ root *term }

// String returns the SPEC in its canonical form, which parses to the same kernel.
func (k Kernel) String() string {
	if k.root == nil {
		return ""
	}
	return k.root.text((*term).spec)
}

// Formula returns the kernel as mathematics, with its numbers rounded to three digits.
func (k Kernel) Formula() string {
	return k.root.text(func(t *term) string {
		text := t.family.formula(t.params)
		if t != k.root && t.family.polynomial != nil {
			return "(" + text + ")"
		}
		return text
	})
}

// Name returns the name of a kernel that is one named kernel and nothing more, else "".
func (k Kernel) Name() string {
	if k.root == nil || k.root.kind != familyTerm {
		return ""
	}
	return k.root.family.name
}

// Param is a parameter of a named kernel: "degree", "gamma" or "coef0".
type Param struct {
	Name  string
	Value float64 // zero for a γ that is left to the data
}

// Params returns the parameters of every named kernel in k, from left to right.
// The first is the one that changes k most.
func (k Kernel) Params() []Param {
	var params []Param
	for _, t := range k.root.find(familyTerm) {
		for _, name := range t.family.takes {
			params = append(params, Param{name, *t.params.field(name)})
		}
	}
	return params
}

// WithParam returns k with parameter i of [Kernel.Params] set to value.
func (k Kernel) WithParam(i int, value float64) (Kernel, error) {
	root := k.root.clone()
	for _, t := range root.find(familyTerm) {
		if i >= 0 && i < len(t.family.takes) {
			_, err := t.set(t.family.takes[i], value)
			return Kernel{root}, err
		}
		i -= len(t.family.takes)
	}
	return k, fmt.Errorf("%s has no such parameter", k)
}

// Resolve returns k with every γ that was left to the data worked out from x.
// It fails if k names a coordinate that x does not have.
func (k Kernel) Resolve(x datasets.Points) (Kernel, error) {
	if x.Len() == 0 {
		return k, errors.New("there are no points")
	}
	if err := k.accepts(x.Dim); err != nil {
		return k, err
	}
	if !k.unresolved() {
		return k, nil
	}
	root := k.root.clone()
	for _, t := range root.find(familyTerm) {
		if t.family.autoGamma != nil && t.params.gamma == 0 {
			t.params.gamma = t.family.autoGamma(x)
		}
	}
	return Kernel{root}, nil
}

func (k Kernel) unresolved() bool { return slices.Contains(k.Params(), Param{Name: "gamma"}) }

func (k Kernel) accepts(dim int) error {
	if k.root == nil {
		return errors.New("no kernel is given")
	}
	for _, t := range k.root.find(coordinateTerm) {
		if t.index >= dim {
			return fmt.Errorf("the kernel uses %s, but the points have only %d coordinates", t.text(nil), dim)
		}
	}
	return nil
}
