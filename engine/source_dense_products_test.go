package engine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
)

// wideSet has two overlapping classes, in which the given share of the coordinates is not zero.
func wideSet(n, dim int, share float64) datasets.Set {
	random := rand.New(rand.NewPCG(3, 4))
	s := datasets.Set{X: datasets.Points{Dim: dim, Values: make([]float64, n*dim)}, Classes: []string{"a", "b"}}
	for i := range n {
		s.Y = append(s.Y, i%2)
		for d := range dim {
			if random.Float64() < share {
				s.Points().Row(i)[d] = random.NormFloat64() + 0.3*float64(i%2)
			}
		}
	}
	return s
}

func TestEveryWayGivesTheDistancesOfDifferences(t *testing.T) {
	k, _ := ParseKernel("rbf(gamma=0.01)")
	for _, c := range []struct {
		share, shift float64
		want         denseWay
	}{{1, 0, byProducts}, {0.1, 0, byNonzeros}, {1, 1.7e9, byCoordinates}, {0.1, 1.7e9, byNonzeros}} {
		x := wideSet(70, 120, c.share).Points()
		copy(x.Row(9), x.Row(40))
		for i := range x.Len() {
			x.Row(i)[0] += c.shift
		}
		if way, _ := fastestWay(k, x); way != c.want {
			t.Errorf("%+v: the way is %d", c, way)
		}
		gram, err := GramOf(t.Context(), k, x)
		if err != nil {
			t.Fatal(err)
		}
		for i := range x.Len() {
			for j := range x.Len() {
				want := math.Exp(-0.01 * math.Pow(floats.Distance(x.Row(i), x.Row(j), 2), 2))
				if got := gram.At(i, j); math.Abs(got-want) > 1e-14 || got != gram.At(j, i) || want == 1 && got != 1 {
					t.Fatalf("%+v: k(%d, %d) = %v, want %v", c, i, j, got, want)
				}
			}
		}
	}
}

func TestWideFitsReachOneOptimumWithAnyCache(t *testing.T) {
	const n = 1100
	s := wideSet(n, 112, 1)
	k, _ := ParseKernel("rbf(gamma=0.01)")
	var first float64
	// Room for too few columns to begin, for some of the support vectors, and for all.
	for _, columns := range []int{300, 600, 2 * n} {
		r, err := Fit(t.Context(), k, s, Options{C: 0.3, Tolerance: 1e-5, CacheBytes: 8 * n * columns})
		if err != nil {
			t.Fatal(err)
		}
		if first == 0 {
			first = r.Objective
		}
		if !r.Converged || len(r.Rows) <= 600 || math.Abs(r.Objective/first-1) > 1e-8 {
			t.Errorf("%d columns: objective %v, want %v; %d support vectors, converged %v", columns, r.Objective, first, len(r.Rows), r.Converged)
		}
	}
}

func TestWideCellsEqualTheirColdFits(t *testing.T) {
	s := wideSet(160, 120, 1)
	k, _ := ParseKernel("rbf(gamma=0.01)")
	g := Grid{Kernels: []Kernel{k}, Values: []float64{0.1, 1, 10, 100}, Folds: Folds{K: 2}}
	p, err := g.partition(s)
	if err != nil {
		t.Fatal(err)
	}
	warm, err := p.fit(t.Context(), 0, k, g.Options, g.Values, ownPairs, new(spareSolvers))
	if err != nil {
		t.Fatal(err)
	}
	for at, c := range g.Values {
		cold, err := Validate(t.Context(), k, s, g.Folds, Options{C: c})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(cold.parts[0].Decision, warm[at].evaluation.Decision) {
			t.Errorf("C = %g: the decision values differ", c)
		}
	}
}

func TestWideLinearFitsAgreeWhicheverSolverEndsThem(t *testing.T) {
	s := wideSet(300, 32, 1)
	dual, _ := ParseKernel("poly(degree=1, gamma=1, coef0=0)")
	for c, bySMO := range map[float64]bool{0.001: true, 1: false} {
		o := Options{C: c, Tolerance: 1e-5}
		got, err := Fit(t.Context(), Linear(), s, o)
		if err != nil {
			t.Fatal(err)
		}
		want, err := Fit(t.Context(), dual, s, o)
		if err != nil {
			t.Fatal(err)
		}
		if !got.Converged || math.Abs(got.Objective/want.Objective-1) > 1e-6 || bySMO != (got.Iterations > want.Iterations/2) {
			t.Errorf("C = %g: objective %v in %d steps, want %v in %d", c, got.Objective, got.Iterations, want.Objective, want.Iterations)
		}
	}
}
