package engine

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
)

func TestARoughProductKnowsItsError(t *testing.T) {
	const n, dim = 300, 40
	for _, c := range []struct {
		kernel              string
		centre, unit, zeros float64
		offered             bool
	}{
		{"rbf(gamma=0.03)", 0, 1, 0, true},
		{"rbf(gamma=0.03)", 1e9, 1, 0, true},
		{"rbf(gamma=3e-62)", 0, 1e30, 0, true},
		{"rbf(gamma=0.2)", 0, 1, 0.9, true},
		{"poly(degree=3,gamma=0.05,coef0=-1)", 0, 1, 0.5, true},
		{"rbf(gamma=1e6)", 0, 1, 0, false},
		{"poly(degree=9)", 0, 100, 0, false},
		{"poly(degree=3,coef0=0)", 0, 1e-9, 0, false},
		{"laplace", 0, 1, 0, false},
		{"2*rbf", 0, 1, 0, false},
	} {
		random, x := rand.New(rand.NewPCG(1, 1)), datasets.Points{Dim: dim, Values: make([]float64, n*dim)}
		for i := range x.Values {
			if random.Float64() >= c.zeros {
				x.Values[i] = c.centre + c.unit*random.NormFloat64()
			}
		}
		k, err := ParseKernel(c.kernel)
		if err != nil {
			t.Fatal(err)
		}
		_, source, err := newGramSource(t.Context(), k, x)
		if err != nil {
			t.Fatal(err)
		}
		m, rows := &solverMatrix{source: source}, spreadRows(n, n)
		if finite(m.Roughness()) != c.offered {
			t.Fatalf("%+v: the roughness is %g", c, m.Roughness())
		}
		if !c.offered {
			continue
		}
		coef, got, want := make([]float64, 100), make([]float64, n), make([]float64, n)
		fillNormal(random, 1e50, coef)
		if err := m.MultiplyRoughly(t.Context(), rows, rows[:100], coef, got); err != nil {
			t.Fatal(err)
		}
		if err := m.Multiply(t.Context(), rows, rows[:100], coef, want); err != nil {
			t.Fatal(err)
		}
		if wrong, estimate := floats.Distance(got, want, math.Inf(1)), m.Roughness()*floats.Norm(coef, 2); !(wrong < estimate) {
			t.Errorf("%+v: wrong by %g, and the estimate is %g", c, wrong, estimate)
		}
	}
}
