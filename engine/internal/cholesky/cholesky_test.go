package cholesky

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

// filled returns the matrix of entry, with rubbish past its order.
func filled(n int, entry func(i, j int) float64) *Factor {
	f := New(n)
	for first := 0; first < n; first += lanes {
		panel := f.Panel(first)
		for at := range panel {
			panel[at] = 7
			if i, j := first+at%lanes, at/lanes; i < n && j < n {
				panel[at] = entry(i, j)
			}
		}
	}
	return f
}

func decaying(i, j int) float64 { return 1 / (1 + math.Abs(float64(i-j))) }

func TestItAgreesWithGonum(t *testing.T) {
	for _, n := range []int{1, 2, 31, 32, 33, 150} {
		const shift = 0.25
		rng, a, b := rand.New(rand.NewPCG(1, 1)), mat.NewSymDense(n, nil), make([]float64, n)
		for i := range n {
			for j := range i {
				a.SetSym(i, j, decaying(i, j))
			}
			a.SetSym(i, i, 1+shift)
			b[i] = rng.NormFloat64()
		}
		var want mat.Cholesky
		var solution, product mat.VecDense
		var inverse mat.SymDense
		var lower mat.TriDense
		want.Factorize(a)
		want.LTo(&lower)
		product.MulVec(&lower, mat.NewVecDense(n, b))
		f := filled(n, decaying)
		if err := errors.Join(f.Factorise(t.Context(), shift),
			want.SolveVecTo(&solution, mat.NewVecDense(n, b)), want.InverseTo(&inverse)); err != nil {
			t.Fatal(err)
		}
		x, _ := f.Solve(t.Context(), b)
		trace, _ := f.InverseTrace(t.Context())
		got := append(append(x, f.Multiply(b)...), trace, f.LogDeterminant())
		if !floats.EqualApprox(got,
			append(append(solution.RawVector().Data, product.RawVector().Data...), mat.Trace(&inverse), want.LogDet()), 1e-11) {
			t.Errorf("order %d: %v", n, got)
		}
		checkTriangle(t, &lower, product.RawVector().Data, b)
		err := f.Inverse(t.Context(), func(_ context.Context, _, first int, tile []float64) error {
			for k, v := range tile {
				if i, j := first+k/lanes, first+k%lanes; max(i, j) < n && math.Abs(v-inverse.At(i, j)) > 1e-12 || max(i, j) >= n && v != 0 {
					return fmt.Errorf("the inverse has %g at (%d, %d)", v, i, j)
				}
			}
			return nil
		})
		if err != nil {
			t.Errorf("order %d: %v", n, err)
		}
	}
}

// checkTriangle solves Lx = y in every lane.
func checkTriangle(t *testing.T, lower *mat.TriDense, y, x []float64) {
	var rows [][]float64
	var tile []float64
	for i, v := range y {
		rows, tile = append(rows, mat.Row(nil, i, lower)[:i+1]), append(tile, slices.Repeat([]float64{v}, lanes)...)
	}
	NewTriangle(rows).Solve(tile)
	for k, v := range tile {
		if math.Abs(v-x[k/lanes]) > 1e-12 {
			t.Fatalf("order %d: row %d of the tile has %g, not %g", len(y), k/lanes, v, x[k/lanes])
		}
	}
}

func BenchmarkOrder2000(b *testing.B) {
	for _, invert := range []bool{false, true} {
		b.Run(fmt.Sprint("invert=", invert), func(b *testing.B) {
			for b.Loop() {
				f := filled(2000, decaying)
				err := f.Factorise(b.Context(), 1)
				if invert && err == nil {
					err = f.Inverse(b.Context(), func(context.Context, int, int, []float64) error { return nil })
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestTheInverseTraceSpansSeveralGroupsOfTiles(t *testing.T) {
	if testing.Short() {
		t.Skip("too large for a short run")
	}
	// The inverse of min(i, j) has 2 on its diagonal, and a last 1.
	n := TilesAtOnce*lanes + 40
	f := filled(n, func(i, j int) float64 { return float64(min(i, j) + 1) })
	err := f.Factorise(t.Context(), 0)
	if trace, _ := f.InverseTrace(t.Context()); err != nil || trace != float64(2*n-1) {
		t.Errorf("%v, %v", trace, err)
	}
}

func TestItRefusesAndStops(t *testing.T) {
	for name, entry := range map[string]func(i, j int) float64{
		"singular":   func(int, int) float64 { return 0.1 },
		"indefinite": func(i, j int) float64 { return decaying(i, j) - 0.5 },
	} {
		if err := filled(70, entry).Factorise(t.Context(), 0); !errors.Is(err, ErrNotPositive) {
			t.Errorf("%s: %v", name, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := filled(70, decaying).Factorise(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
