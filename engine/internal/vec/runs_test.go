package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRunsOfEveryLengthMatchTheirDefinitions(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for n := range 70 {
		a, b := normals(rng, n+1), normals(rng, n+1)
		shifted, added, dot := slices.Clone(a), slices.Clone(a), 0.0
		wantShifted, wantAdded := slices.Clone(a), slices.Clone(a)
		for i := range n {
			wantShifted[i], wantAdded[i], dot = b[i]+0.3, a[i]+float64(-0.7*b[i]), dot+a[i]*b[i]
		}
		Shift(shifted[:n], b, 0.3)
		AddScaled(added[:n], b, -0.7)
		if !slices.Equal(shifted, wantShifted) || !slices.Equal(added, wantAdded) {
			t.Errorf("length %d: Shift or AddScaled differs from its definition, or wrote past the end", n)
		}
		if got := Inner(a[:n], b); math.Abs(got-dot) > 1e-13 {
			t.Errorf("length %d: Inner is %v, want %v", n, got, dot)
		}
	}
}

func TestFirstNotAboveFindsEveryPlace(t *testing.T) {
	const n = 53
	for _, low := range []float64{1, -2, math.NaN()} {
		for at := range n {
			v := slices.Repeat([]float64{1.5}, n)
			v[at] = low
			for from := range n + 1 {
				want := at
				if from > at {
					want = n
				}
				if got := FirstNotAbove(v, from, 1); got != want {
					t.Fatalf("%v at %d, from %d: found %d", low, at, from, got)
				}
			}
		}
	}
}
