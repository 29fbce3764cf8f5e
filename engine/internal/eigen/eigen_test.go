package eigen

import (
	"context"
	"errors"
	"fmt"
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
	for _, n := range []int{1, 2, 9, 32, 33, 70} {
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

// filled returns the matrix of entry.
func filled(n int, entry func(i, j int) float64) Lower {
	a := NewLower(n)
	for i := range n {
		for j := range i + 1 {
			a.Row(i)[j] = entry(i, j)
		}
	}
	return a
}

// min(i, j) has known eigenvalues and a determinant of 1. At this order the work has several parts and chunks.
func TestALargeMatrixOfKnownSpectrum(t *testing.T) {
	n := 3*chunk + 50
	if testing.Short() {
		n = chunk + 50
	}
	entry := func(i, j int) float64 { return float64(min(i, j) + 1) }
	r, err := Reduce(t.Context(), filled(n, entry))
	want := spectrum(n, func(i float64) float64 { return math.Pow(2*math.Sin((2*i+1)*math.Pi/float64(4*n+2)), -2) })
	if err != nil || floats.Distance(r.Values, want, math.Inf(1)) > 1e-14*want[0] {
		t.Fatalf("%v; the error is %g", err, floats.Distance(r.Values, want, math.Inf(1))/want[0])
	}
	const shift = 2.5
	y, wantLog := spectrum(n, math.Sin), 0.0
	x, logDeterminant, ok := r.SolveShifted(shift, y)
	for i := range n {
		wantLog += math.Log(want[i] + shift)
		if got := floats.Dot(spectrum(n, func(j float64) float64 { return entry(i, int(j)) }), x) + shift*x[i]; math.Abs(got-y[i]) > 1e-9 {
			t.Fatalf("row %d gives %g, not %g", i, got, y[i])
		}
	}
	if _, _, indefinite := r.SolveShifted(-0.26, y); !ok || indefinite || math.Abs(logDeterminant-wantLog) > 1e-8 {
		t.Errorf("ok is %t and %t; the logarithm is %v, not %v", ok, indefinite, logDeterminant, wantLog)
	}
}

// Rounding must stay below N·ε·max|λ|, which is the tolerance of a rank.
func TestMatricesWithLittleToClear(t *testing.T) {
	for n := 1; n <= 100; n++ {
		for name, c := range map[string]struct {
			entry        func(i, j int) float64
			first, other float64
		}{
			"zero":            {func(int, int) float64 { return 0 }, 0, 0},
			"ones":            {func(int, int) float64 { return 1 }, float64(n), 0},
			"nearly diagonal": {func(i, j int) float64 { return math.Exp(-90 * float64(i-j)) }, 1, 1},
		} {
			r, err := Reduce(t.Context(), filled(n, c.entry))
			want := append([]float64{c.first}, slices.Repeat([]float64{c.other}, n-1)...)
			if wrong := floats.Distance(r.Values, want, math.Inf(1)); err != nil || wrong > float64(n)*0x1p-52*c.first {
				t.Errorf("%s of order %d: %v, and an error of %g", name, n, err, wrong)
			}
		}
	}
}

func BenchmarkReduce(b *testing.B) {
	for _, n := range []int{40, 200, 2000, 4000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := Reduce(b.Context(), filled(n, func(i, j int) float64 { return 1 / float64(1+(i-j)+i*j%7) })); err != nil {
					b.Fatal(err)
				}
			}
		})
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
			if residual(full, v, values[k]) > 1e-8*want[0] || math.Abs(floats.Norm(v, 2)-length) > 1e-10 ||
				math.Abs(floats.Dot(v, vectors[(k+1)%3])) > 1e-10 {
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
