package engine

import (
	"fmt"
	"math"
	"math/rand/v2"

	"kernellab/advice"
	"kernellab/internal/base/format"
)

// Method is a way to make explicit features φ for which φ(x)·φ(z) is close to k(x, z).
type Method string

// The methods. The empty one stands for the exact kernel.
const (
	Nystrom Method = "nystrom" // kernel values at chosen training points; for any valid kernel and any kind of data
	Fourier Method = "fourier" // random waves; for the named kernels of x − z
	Neurons Method = "neurons" // a hidden layer that is not trained; for relu
)

// Methods lists the methods.
func Methods() []Method { return []Method{Nystrom, Fourier, Neurons} }

// method defines a [Method].
type method struct {
	title, noun string // as in "Fourier" and "feature"
	// The rest is for a random [Layer], which stands for some named kernels only.
	suits    func(f *family) bool
	draw     func(k Kernel, l Layer, random *rand.Rand)
	activate func(sum float64) float64
}

func (m Method) definition() method {
	switch m {
	case Fourier:
		return method{"Fourier", "feature", func(f *family) bool { return f.frequency != nil }, randomWaves, math.Cos}
	case Neurons:
		return method{"random", "neuron", func(f *family) bool { return f.layers == 1 }, randomNeurons, rectify}
	default:
		return method{title: "Nyström", noun: "feature"}
	}
}

// Title names the features in a sentence, as in "Nyström features".
func (m Method) Title() string { return m.definition().title + " " + m.definition().noun + "s" }

// Count names a number of the features, as in "1 random neuron".
func (m Method) Count(size int) string {
	return fmt.Sprintf("%d %s %s", size, m.definition().title, format.Noun(size, m.definition().noun))
}

// IsRandom reports whether the features ignore the data. Their error in K then falls as 1/√M.
func (m Method) IsRandom() bool { return m.definition().draw != nil }

// Suits reports whether the features can stand for k, if that is valid.
func (m Method) Suits(k Kernel) bool {
	return !m.IsRandom() || k.Name() != "" && m.definition().suits(k.root.family)
}

// Kernels lists the named kernels that the features can stand for.
func (m Method) Kernels() (names []string) {
	for _, f := range families() {
		if !m.IsRandom() || m.definition().suits(f) {
			names = append(names, f.name)
		}
	}
	return names
}

// Refusal is the error for a kernel that the method does not suit.
func (m Method) Refusal(k Kernel) error {
	return advice.Newf("%s stand only for the kernel %s, not %s: use %s", m.Title(), choiceOf(m.Kernels()), k, approxSetting(Nystrom))
}
