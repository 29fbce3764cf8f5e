package engine

import (
	"math/rand/v2"
	"slices"
	"sync"

	"kernellab/datasets"
	"kernellab/engine/internal/text"
	"kernellab/engine/internal/vec"
)

// families lists the named kernels. It is built once and never changes.
var families = sync.OnceValue(func() []*family {
	return []*family{
		linearFamily(),
		polyFamily(),
		rbfFamily(),
		laplaceFamily(),
		maternFamily(),
		periodicFamily(),
		ardFamily(),
		reluFamily(),
		ntkFamily(),
		sigmoidFamily(), // last, so that the arrow keys reach every valid kernel without passing through it
		kmerFamily(),
		wordsFamily(),
		tfidfFamily(),
		subsequenceFamily(),
		precomputedFamily(),
	}
})

// family defines a named kernel. Every pane, command and lesson learns it from here.
// Its functions get the values of params, in their order.
type family struct {
	name, alias string
	params      []ParamSpec // the one that changes the kernel most comes first
	spellings   []spelling
	compares    datasets.Kind
	// definition is the kernel as a SPEC in its parameters' names. Its text, its NumPy and its many-bit form follow from that.
	definition func(p []float64) string
	// caption takes the place of that text where the definition is only a name, as for texts.
	caption     func(p []float64) string
	inUnits     bool // its differences are in the file's units, not the scaled ones
	hasLengths  bool // each coordinate is divided by a length that the training rows give
	weighsWords bool // a word counts by its rarity in the training texts
	// features gives the pieces that a kernel on text counts.
	features func(p []float64) text.Features

	// The fast loop is finish applied to measure. Without one, the definition is computed like a typed formula.
	measure vec.Measure
	// ownMeasure takes the place of a distance. It is zero between a point and itself.
	ownMeasure func(pairs vec.Pairs, out, p, units []float64)
	// gap is what one coordinate adds to ownMeasure, as an even function of the difference.
	gap     func(p []float64) func(difference float64) float64
	finish  func(values, p []float64)
	slow    bool // finish works a value at a time
	bounded bool // every value is finite

	// layers, unless it is zero, says that the kernel is a network's, and how many of its layers learn.
	layers float64
	// frequency draws an ω for which the mean of cos(ω·(x − z)) is the kernel, where that depends on x − z alone.
	frequency func(random *rand.Rand, p, omega []float64)

	// proof says why the kernel is valid. Where it is nil or empty, the Gram matrix is judged.
	proof func(p []float64) string
	// polynomial gives the kernel as (scale·x·z + shift)^degree, where it is one.
	polynomial func(p []float64) (scale, shift float64, degree int)
	// gaussian, unless it is nil, gives the γ with which the kernel is exp(−γ‖x−z‖²).
	gaussian func(p []float64) (gamma float64)
}

// spelling is another way to give a family's first parameter. Both are above zero.
type spelling struct {
	name, symbol     string
	label            string // empty if the conversion is not worth showing
	toParam, toValue func(float64) float64
}

func (f *family) defaults() []float64 {
	values := make([]float64, len(f.params))
	for i, spec := range f.params {
		values[i] = spec.Default
	}
	return values
}

func (f *family) paramNames() []string {
	names := make([]string, len(f.params))
	for i, spec := range f.params {
		names[i] = spec.Name
	}
	return names
}

// paramIndex finds a parameter by its name or symbol, or returns −1.
func (f *family) paramIndex(key string) int {
	return slices.IndexFunc(f.params, func(s ParamSpec) bool { return key == s.Name || key == s.Symbol })
}

// DefaultKernel returns the usual kernel for some data: kmer where spaces do not part words, tfidf for other
// texts, precomputed for a matrix, and the RBF for points.
func DefaultKernel(data datasets.Data) Kernel {
	name := "rbf"
	switch data := data.(type) {
	case datasets.Matrix:
		name = "precomputed"
	case datasets.Texts:
		name = "tfidf"
		if data.AreSequences() {
			name = "kmer"
		}
	}
	f := familyNamed(name)
	return Kernel{&term{kind: familyTerm, family: f, params: f.defaults()}}
}

// KernelParams lists each parameter name of the named kernels once, beginning with the RBF's.
// It leaves out a name that a machine has too, which only a SPEC can set.
func KernelParams() []ParamSpec {
	specs := slices.Clone(familyNamed("rbf").params)
	for _, f := range families() {
		for _, spec := range f.params {
			if indexOfParam(specs, spec.Name) < 0 && !isMachineParam(spec.Name) {
				specs = append(specs, spec)
			}
		}
	}
	return specs
}

func familyNamed(name string) *family {
	for _, f := range families() {
		if name == f.name || name == f.alias && name != "" {
			return f
		}
	}
	return nil
}

// namedKernel returns a family's kernel with the given values, of which zero may be left to the data.
func namedKernel(name string, values ...float64) (Kernel, error) {
	f := familyNamed(name)
	for i, spec := range f.params {
		if spec.Auto && values[i] == 0 {
			continue
		}
		if err := spec.Check(values[i]); err != nil {
			return Kernel{}, err
		}
	}
	return Kernel{&term{kind: familyTerm, family: f, params: values}}, nil
}

// KernelNames lists the named kernels that compare data of the given kinds, or all of them for none.
func KernelNames(kinds ...datasets.Kind) (names []string) {
	for _, f := range families() {
		if kinds == nil || slices.ContainsFunc(kinds, func(kind datasets.Kind) bool { return kind.Compared() == f.compares }) {
			names = append(names, f.name)
		}
	}
	return names
}
