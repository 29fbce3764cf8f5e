package engine_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kernellab/datasets"
	"kernellab/engine"
)

func TestTheNetworkKernelsHaveTheReferenceSpectra(t *testing.T) {
	x := load(t, "reference/moons.csv").Points()
	for _, want := range networks(t).Spectra {
		for _, data := range []datasets.Data{x, datasets.NewSparse(x)} {
			var eigen mat.EigenSym
			eigen.Factorize(mat.NewSymDense(x.Len(), must(engine.GramOf(t.Context(), kernel(want.Kernel), data)).RawMatrix().Data), false)
			got := eigen.Values(nil)
			slices.Reverse(got)
			if got = got[:len(want.Eigenvalues)]; floats.Distance(got, want.Eigenvalues, math.Inf(1)) > 1e-6 {
				t.Errorf("%s on %T: %v, want %v", want.Kernel, data, got, want.Eigenvalues)
			}
		}
	}
}

// In one dimension, θ is a difference of arctangents, which keeps its digits near 0 and π.
func TestTheNetworkKernelsKeepTheirDigitsAtEveryAngle(t *testing.T) {
	x := datasets.Points{Dim: 1, Values: []float64{0, 1e-9, 0.3, 0.3 + 1e-8, 0.31, 0.4, 1, -1, -7, 1e7, 2e7, -1e7}}
	for layers, name := range []string{"relu", "ntk"} {
		for _, data := range []datasets.Data{x, datasets.NewSparse(x)} {
			gram := must(engine.GramOf(t.Context(), kernel(name), data))
			for i, a := range x.Values {
				for j, b := range x.Values {
					angle, lengths := math.Abs(math.Atan(a)-math.Atan(b)), math.Hypot(a, 1)*math.Hypot(b, 1)
					want := (math.Sin(angle) + float64(layers+1)*(math.Pi-angle)*math.Cos(angle)) / math.Pi
					if got := gram.At(i, j) / lengths; math.Abs(got-want) > 4e-15 {
						t.Errorf("%s(%g, %g) on %T is off by %g", name, a, b, data, got-want)
					}
				}
			}
		}
	}
}

// Close points differ in K by about θ³, which only many bits can see.
func TestMoreBitsTellCloseNeuronsApart(t *testing.T) {
	x := datasets.Points{Dim: 1, Values: []float64{0.5, 0.5 + 1e-15, 0.5 + 2e-15, 2, 2}}
	gram := must(engine.NewPreciseGram(t.Context(), kernel("relu"), x, 256))
	if few, many := must(gram.Rank(t.Context(), 53)), must(gram.Rank(t.Context(), 256)); few != 2 || many != 4 {
		t.Errorf("the ranks are %d and %d, want 2 and 4", few, many)
	}
}

func TestAWideLayerBecomesItsKernel(t *testing.T) {
	hills, _, err := datasets.Generate("surface", datasets.Recipe{N: 40, Noise: 0.1})
	if err != nil {
		t.Fatal(err)
	}
	relu := kernel("relu")
	o := engine.Options{Machine: engine.UsualMachine(engine.Regression)}
	exact := must(must(engine.Fit(t.Context(), relu, hills, o)).Model.PredictData(t.Context(), hills.X)).Decision
	var inK, inF []float64
	for _, size := range []int{10, 10_000} {
		o.Approx = engine.Approximation{Method: engine.Neurons, Size: size, Seed: 1}
		f := must(must(engine.Fit(t.Context(), relu, hills, o)).Model.PredictData(t.Context(), hills.X)).Decision
		inK, inF = append(inK, must(o.Approx.Measure(t.Context(), relu, hills.X)).Relative), append(inF, floats.Distance(f, exact, 2))
	}
	if inK[1] > 0.05 || inK[1] > inK[0]/5 || inF[1] > inF[0]/10 {
		t.Errorf("the errors in K are %v, and in f %v", inK, inF)
	}
	if _, err := engine.Fit(t.Context(), kernel("rbf"), hills, o); !strings.Contains(fmt.Sprint(err), "only for the kernel relu") {
		t.Errorf("neurons for another kernel: %v", err)
	}
}
