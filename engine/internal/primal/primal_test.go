package primal

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestThreePointsByHand(t *testing.T) {
	// The margin runs from −1 to 1, so w = 1 and the far point has no weight.
	beta := make([]float64, 3)
	err := Solve(t.Context(), []float64{-1, 1, 5}, []float64{-1, 1, 1}, []float64{10, 10, 10}, 1e-6, beta)
	if err != nil || !floats.EqualApprox(beta, []float64{-0.5, 0.5, 0}, 1e-6) {
		t.Errorf("β = %v, %v", beta, err)
	}
}

func TestTheAnswerMeetsTheDualsConditions(t *testing.T) {
	const n, tolerance = 300, 1e-3
	for dim, cost := range map[int]float64{1: 1, 4: 0.01, 7: 100, 30: 1} {
		rng := rand.New(rand.NewPCG(uint64(dim), 0))
		x, y, c, beta := make([]float64, n*dim), make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range n {
			y[i], c[i] = float64(i%2*2-1), cost*float64(1+i%2)
			for d := range dim {
				x[i*dim+d] = rng.NormFloat64() + 0.3*y[i]
			}
		}
		if err := Solve(t.Context(), x, y, c, tolerance, beta); err != nil {
			t.Fatal(err)
		}
		w := make([]float64, dim)
		for i, b := range beta {
			floats.AddScaled(w, b, x[i*dim:][:dim])
		}
		highest, lowest := math.Inf(-1), math.Inf(1) // the gradients of the β that can rise, and fall
		for i, b := range beta {
			low, high, g := min(0, y[i]*c[i]), max(0, y[i]*c[i]), y[i]-floats.Dot(w, x[i*dim:][:dim])
			if b < low || b > high {
				t.Fatalf("D = %d: β = %v is outside its box", dim, b)
			}
			if b < high {
				highest = max(highest, g)
			}
			if b > low {
				lowest = min(lowest, g)
			}
		}
		if highest-lowest > tolerance || math.Abs(floats.Sum(beta)) > 1e-10*cost {
			t.Errorf("D = %d: violation %v, Σβ = %v", dim, highest-lowest, floats.Sum(beta))
		}
	}
}

func TestItCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Solve(ctx, []float64{-1, 1}, []float64{-1, 1}, []float64{1, 1}, 1e-3, make([]float64, 2)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
