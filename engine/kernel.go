package engine

import (
	"fmt"
	"strings"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine/internal/text"
	"kernellab/internal/base/format"
)

// Kernel is a function k(x, z), made by [ParseKernel], [KernelFunc] or a constructor such as [RBF].
// It need not be a valid kernel. The zero value is no kernel, and computing with it is an error.
type Kernel struct{ root *term }

// String returns the SPEC in its canonical form, which parses to the same kernel.
func (k Kernel) String() string {
	if k.root == nil {
		return ""
	}
	return k.root.text((*term).spec) + k.ownParamsText(exact)
}

// ownParamsText writes a formula's own parameters, such as "; a=3, b=1".
func (k Kernel) ownParamsText(number func(float64) string) string {
	text, separator := "", "; "
	for _, t := range k.root.holders() {
		if t.kind == paramTerm {
			text += separator + t.family.name + "=" + number(t.params[0])
			separator = ", "
		}
	}
	return text
}

// hasSpec reports whether k is neither the zero value nor a Go function.
func (k Kernel) hasSpec() bool { return k.root != nil && k.root.kind != goTerm }

// MarshalText returns the SPEC. It fails for a Go function, which has none.
func (k Kernel) MarshalText() ([]byte, error) {
	if k.root != nil && !k.hasSpec() {
		return nil, fmt.Errorf("the kernel %s is a Go function, and cannot be saved", k)
	}
	return []byte(k.String()), nil
}

// UnmarshalText reads a SPEC. Empty text gives the zero value.
func (k *Kernel) UnmarshalText(spec []byte) (err error) {
	*k = Kernel{}
	if len(spec) > 0 {
		*k, err = ParseKernel(string(spec))
	}
	return err
}

// Name returns the name of a kernel that is one named kernel and nothing more, else "".
func (k Kernel) Name() string {
	if k.root == nil || k.root.kind != familyTerm {
		return ""
	}
	return k.root.family.name
}

// Params returns the parameters of every named kernel in k and the formula's own, from left to right.
// The first is the one that changes k most.
func (k Kernel) Params() []Param {
	var params []Param
	for _, t := range k.root.holders() {
		for i, spec := range t.family.params {
			params = append(params, Param{spec.Name, t.params[i]})
		}
	}
	return params
}

// ParamSpecs describes each of [Kernel.Params].
func (k Kernel) ParamSpecs() []ParamSpec {
	var specs []ParamSpec
	for _, t := range k.root.holders() {
		specs = append(specs, t.family.params...)
	}
	return specs
}

// WithParam returns k with parameter i of [Kernel.Params] set to value.
func (k Kernel) WithParam(i int, value float64) (Kernel, error) {
	if k.root == nil {
		return k, errNoKernel
	}
	root := k.root.clone()
	for _, t := range root.holders() {
		if i >= 0 && i < len(t.params) {
			if err := t.family.params[i].Check(value); err != nil {
				return k, err
			}
			t.params[i] = value
			for _, use := range root.find(paramTerm) {
				if use.family == t.family {
					use.params[0] = value
				}
			}
			if t.kind == paramTerm && root.hasBadConstant() {
				return k, fmt.Errorf("with %s = %g, a part of the formula is not a finite number", t.family.name, value)
			}
			return Kernel{root}, nil
		}
		i -= len(t.params)
	}
	return k, fmt.Errorf("%s has no such parameter", k)
}

// Conversion is a named kernel's first parameter, as some books give it.
type Conversion struct {
	Name  string // as a SPEC takes it, such as "sigma"
	Label string // such as "σ = 1/√(2γ)"
	Value float64
}

// Conversions returns the other ways to give the first parameter of a single named kernel.
// There are none while that parameter is left to the data.
func (k Kernel) Conversions() []Conversion {
	if k.Name() == "" || k.unresolved() {
		return nil
	}
	var conversions []Conversion
	for _, s := range k.root.family.spellings {
		if s.label != "" {
			conversions = append(conversions, Conversion{s.name, s.label, s.toValue(k.root.params[0])})
		}
	}
	return conversions
}

// ResolveOn returns k with every parameter that was left to the data worked out from x.
// It fails if k does not compare that kind of data, or names a coordinate that x does not have.
func (k Kernel) ResolveOn(x datasets.Data) (Kernel, error) {
	points, err := k.accepts(x)
	if err == nil && k.unresolved() {
		err = points.check()
	}
	if err != nil {
		return k, err
	}
	return k.resolved(points), nil
}

func (k Kernel) resolved(x objects) Kernel {
	if texts, ok := x.(textObjects); ok && k.lacksRarity() {
		k = k.WithLearned(Learned{Rarity: text.NewRarity(texts.Texts)})
	}
	if !k.unresolved() {
		return k
	}
	root := k.root.clone()
	for _, t := range root.holders() {
		for i, spec := range t.family.params {
			if spec.Auto && t.params[i] == 0 {
				t.params[i] = spec.fromData(x)
			}
		}
	}
	return Kernel{root}
}

func (k Kernel) unresolved() bool { return k.openParam() != "" }

// openParam returns the name of a parameter that is still left to the data, if there is one.
func (k Kernel) openParam() string {
	for _, t := range k.root.holders() {
		for i, spec := range t.family.params {
			if spec.Auto && t.params[i] == 0 {
				return spec.Name
			}
		}
	}
	if k.lacksRarity() {
		return "the rarity of words"
	}
	return ""
}

const errNoKernel = unsuitableError("no kernel is given")

// accepts checks that there is data, and that k can compare it.
func (k Kernel) accepts(data datasets.Data) (objects, error) {
	if data == nil || data.Len() <= 0 {
		return nil, errNoPoints
	}
	x, err := objectsOf(data)
	if err != nil {
		return nil, err
	}
	return x, k.checkObjects(x)
}

// Kind returns what k compares. A constant, and a formula that mixes kinds, count as kernels on points.
func (k Kernel) Kind() datasets.Kind {
	if leaves := k.root.leaves(); len(leaves) > 0 && k.Suits(leaves[0].compares()) {
		return leaves[0].compares()
	}
	return datasets.KindPoints
}

// Suits reports whether k compares data of this kind.
func (k Kernel) Suits(kind datasets.Kind) bool { return k.root != nil && k.unsuitedTerm(kind) == nil }

// unsuitedTerm returns the first term that does not compare a kind of objects, or nil.
func (k Kernel) unsuitedTerm(kind datasets.Kind) *term {
	for _, t := range k.root.leaves() {
		if t.compares() != kind.Compared() {
			return t
		}
	}
	return nil
}

// compares returns what a leaf compares.
func (t *term) compares() datasets.Kind {
	if t.kind == familyTerm {
		return t.family.compares
	}
	return datasets.KindPoints
}

func (k Kernel) checkObjects(x objects) error {
	if k.root == nil {
		return errNoKernel
	}
	if t := k.unsuitedTerm(x.Kind().Compared()); t != nil {
		cause := unsuitableError(fmt.Sprintf("%s compares %s, and these are %s", Kernel{t}, t.compares(), x.Kind().Compared()))
		if t.compares() == datasets.KindTexts && x.Kind().Compared() == datasets.KindPoints {
			return advice.Newf("%w: choose one column of text with %s, or another kernel", cause, advice.Setting{Name: "features"})
		}
		return advice.Newf("%w: set %s to %s", cause, advice.Setting{Name: "kernel"}, choiceOf(KernelNames(x.Kind().Compared())))
	}
	for _, t := range k.root.find(coordinateTerm) {
		if t.index >= x.dim() {
			return unsuitableError(fmt.Sprintf("the kernel uses %s, but the points have only %d coordinates", t.text(nil), x.dim()))
		}
	}
	return nil
}

func choiceOf(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

func (k Kernel) linear() bool { return k.Name() == "linear" || k.root.is("dot") }

// bounded reports whether k is finite for all finite points.
func (k Kernel) bounded() bool { return k.root.kind == familyTerm && k.root.family.bounded }

// symmetric reports whether k's construction guarantees k(x, z) = k(z, x).
func (k Kernel) symmetric() bool {
	if k.hasSpec() && k.root.find(coordinateTerm) == nil {
		return true
	}
	_, proved := k.Proof()
	return proved
}

// Brief writes k in a few columns, such as "rbf γ=0.5".
func (k Kernel) Brief() string {
	if k.Name() == "" {
		return k.String()
	}
	name, specs := k.Name(), k.ParamSpecs()
	for i, p := range k.Params() {
		leftToData := specs[i].Auto && p.Value == 0
		if !leftToData && (i == 0 || p.Value != specs[i].Default) {
			name += " " + specs[i].Short + "=" + format.Brief(p.Value)
		}
	}
	return name
}
