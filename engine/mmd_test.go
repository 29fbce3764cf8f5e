package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
)

func TestReferenceMMD(t *testing.T) {
	for _, want := range machineAnswers(t).MMD {
		test := must(engine.NewMMD(t.Context(), kernel(want.Kernel), load(t, want.Data), 0, 1, 0, 1))
		if math.Abs(test.MMD2-want.MMD2) > 1e-12 || len(test.Permuted) != 999 || (test.PValue == 0.001) != (want.Kernel != "linear") {
			t.Errorf("%s: %v with p = %v, want %v", want.Kernel, test.MMD2, test.PValue, want.MMD2)
		}
	}
}

func TestEveryShuffleIsSummedAlikeForDenseAndSparsePoints(t *testing.T) {
	const permutations = 1100 // more than are summed at once
	s := generate("moons", 75, 0.2)
	sparse := datasets.Sparse{Dim: 2, Values: s.Points().Values, Indices: slices.Repeat([]int32{0, 1}, s.Len())}
	for i := range s.Len() + 1 {
		sparse.Starts = append(sparse.Starts, 2*i)
	}
	byBlocks := must(engine.NewMMD(t.Context(), kernel("rbf(gamma=1)"), s, 0, 1, permutations, 1))
	byRows := must(engine.NewMMD(t.Context(), kernel("rbf(gamma=1)"), s.WithData(sparse), 0, 1, permutations, 1))
	if len(byRows.Permuted) != permutations || !floats.EqualApprox(byBlocks.Permuted, byRows.Permuted, 1e-12) {
		t.Error("the two kinds of points give different values")
	}
}

func TestPValuesAreUniformWhenTheClassesAreShuffled(t *testing.T) {
	const trials = 300
	rng, s := rand.New(rand.NewPCG(1, 2)), generate("moons", 31, 0.2)
	var ps []float64
	for trial := range uint64(trials) {
		rng.Shuffle(s.Len(), func(a, b int) { s.Y[a], s.Y[b] = s.Y[b], s.Y[a] })
		ps = append(ps, must(engine.NewMMD(t.Context(), kernel("rbf"), s, 0, 1, 199, trial)).PValue)
	}
	slices.Sort(ps)
	for i, p := range ps {
		if math.Abs(p-float64(i)/trials) > 1.63/math.Sqrt(trials) { // Kolmogorov and Smirnov's bound at 1%
			t.Fatalf("the p-value of rank %d is %v", i, p)
		}
	}
}

func TestTheWitnessAndFarPoints(t *testing.T) {
	ctx, s := t.Context(), twoClasses(1, []int{0, 0, 1, 1}, 0, 1, 3, 5)
	near := must(engine.NewMMD(ctx, engine.Linear(), s, 0, 1, 600, 1))
	// Two of the six splits are the classes themselves.
	if got := must(near.Witness(ctx, points(1, 2))); got[0] != 7 || near.MMD2 != 11 || math.Abs(near.PValue-1.0/3) > 0.06 {
		t.Errorf("witness %v, MMD² %v, p = %v", got, near.MMD2, near.PValue)
	}
	floats.AddConst(1.7e9, s.Points().Values)
	if far := must(engine.NewMMD(ctx, engine.Linear(), s, 0, 1, 600, 1)); far.MMD2 != near.MMD2 {
		t.Errorf("far from the origin: %v", far.MMD2)
	}
	if errorOf(engine.NewMMD(ctx, engine.Linear(), s.Select([]int{0, 2, 3}), 0, 1, 0, 1)) == nil {
		t.Error("a class of one point was accepted")
	}
}

func TestMMDFindsNoDifferenceThatOnlyGroupsOrTimeMake(t *testing.T) {
	const trials, units, size = 60, 20, 8
	for name, build := range map[string]func(s *datasets.Set, unit, row int){
		"groups": func(s *datasets.Set, unit, _ int) { s.Groups, s.Y = append(s.Groups, unit), append(s.Y, unit%2) },
		"pairs":  func(s *datasets.Set, unit, row int) { s.Groups, s.Y = append(s.Groups, unit), append(s.Y, row%2) },
		"series": func(s *datasets.Set, unit, _ int) {
			s.Times, s.Y = append(s.Times, float64(len(s.Times))), append(s.Y, 2*unit/units)
		},
	} {
		for _, shift := range []float64{0, 3} {
			found := 0
			for trial := range uint64(trials) {
				rng, s, x := rand.New(rand.NewPCG(trial, 5)), datasets.Set{Classes: []string{"a", "b"}}, []float64(nil)
				for unit := range units {
					level := rng.NormFloat64()
					for row := range size {
						build(&s, unit, row)
						x = append(x, level+0.2*rng.NormFloat64()+shift*float64(s.Y[len(x)]))
					}
				}
				s.X = datasets.Points{Dim: 1, Values: x}
				if must(engine.NewMMD(t.Context(), kernel("rbf"), s, 0, 1, 99, trial)).PValue <= 0.05 {
					found++
				}
			}
			if shift == 0 && found > trials/7 || shift > 0 && found < trials*9/10 {
				t.Errorf("%s, shifted by %g: a difference is found %d times of %d", name, shift, found, trials)
			}
		}
	}
}
