package eigen

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// withSpectrum returns a random symmetric matrix that has the given eigenvalues.
func withSpectrum(values []float64) (Lower, *mat.Dense) {
	n, rng := len(values), rand.New(rand.NewPCG(2, 2))
	random := mat.NewDense(n, n, nil)
	random.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, random)
	var qr mat.QR
	var q, full mat.Dense
	qr.Factorize(random)
	qr.QTo(&q)
	full.Product(&q, mat.NewDiagDense(n, values), q.T())
	a := NewLower(n)
	for i := range n {
		copy(a.Row(i), full.RawRowView(i))
	}
	return a, &full
}

func spectrum(n int, value func(i float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(float64(i))
	}
	return values
}

func residual(a *mat.Dense, v []float64, value float64) float64 {
	var product mat.VecDense
	product.MulVec(a, mat.NewVecDense(len(v), v))
	return floats.Distance(product.RawVector().Data, floats.ScaleTo(slices.Clone(v), value, v), 2)
}

func TestReduceFindsEveryEigenvalue(t *testing.T) {
	for _, n := range []int{1, 2, 9, 70} {
		for _, scale := range []float64{1, 1e200, 1e-200} {
			want := spectrum(n, func(i float64) float64 { return scale * (float64(n)/2 - 1 - i) })
			a, full := withSpectrum(want)
			r, err := Reduce(t.Context(), a)
			if err != nil || floats.Distance(r.Values, want, math.Inf(1)) > 1e-12*scale {
				t.Fatalf("order %d at scale %g: %v, %v", n, scale, r, err)
			}
			if z := r.Lowest(); !(residual(full, z, want[n-1]) < 1e-9*scale) || math.Abs(floats.Norm(z, 2)-1) > 1e-12 {
				t.Errorf("order %d at scale %g: the lowest vector is %v", n, scale, z)
			}
		}
	}
}

func TestLeadingFindsTheLargestPairs(t *testing.T) {
	for name, want := range map[string][]float64{
		"falling fast":     spectrum(90, func(i float64) float64 { return math.Exp(-i) }),
		"falling slowly":   spectrum(90, func(i float64) float64 { return 1000 - i }),
		"repeated":         spectrum(90, func(i float64) float64 { return 1 / (1 + math.Floor(i/2)) }),
		"mostly negative":  spectrum(90, func(i float64) float64 { return 5 - i }),
		"all equal":        spectrum(40, func(float64) float64 { return 2 }),
		"of rank two":      spectrum(40, func(i float64) float64 { return max(2-i, 0) }),
		"smaller than 3×3": {2, 1},
		"zero":             {0, 0, 0, 0},
	} {
		a, full := withSpectrum(want)
		values, vectors, err := Leading(t.Context(), a.N, 3, a.Multiply)
		if err != nil || !floats.EqualApprox(values, append(want, 0)[:3], 1e-9) {
			t.Fatalf("%s: %v, %v", name, values, err)
		}
		for k, v := range vectors {
			length := math.Ceil(min(values[k], 1)) // zero past the rank
			if residual(full, v, values[k]) > 1e-8*want[0] || math.Abs(floats.Norm(v, 2)-length) > 1e-10 || math.Abs(floats.Dot(v, vectors[(k+1)%3])) > 1e-10 {
				t.Errorf("%s: vector %d is wrong", name, k)
			}
		}
	}
}

func TestBothCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	a, _ := withSpectrum([]float64{3, 2, 1})
	_, _, leading := Leading(ctx, a.N, 1, a.Multiply)
	if _, reduce := Reduce(ctx, a); !errors.Is(leading, context.Canceled) || !errors.Is(reduce, context.Canceled) {
		t.Errorf("%v and %v", leading, reduce)
	}
}
