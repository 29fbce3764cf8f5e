package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
)

func twoClasses(dim int, y []int, values ...float64) datasets.Set {
	return datasets.Set{X: datasets.Points{Dim: dim, Values: values}, Y: y, Classes: []string{"-1", "1"}}
}

func generate(name string, n int, noise float64) datasets.Set {
	s, _, err := datasets.Generate(name, datasets.Recipe{N: n, Noise: noise, Seed: 1})
	return must(s, err)
}

// randomSet has overlapping classes and some duplicate points.
func randomSet(rng *rand.Rand, n, dim int) datasets.Set {
	s := twoClasses(dim, make([]int, n), make([]float64, n*dim)...)
	for i := range n {
		s.Y[i] = i % 2
		for d := range dim {
			s.Points().Row(i)[d] = rng.NormFloat64() + float64(s.Y[i])
		}
		if i > 2 && rng.IntN(20) == 0 {
			copy(s.Points().Row(i), s.Points().Row(rng.IntN(i)))
		}
	}
	return s
}

func TestXORIsExact(t *testing.T) {
	xor := twoClasses(2, []int{1, 1, 0, 0}, 1, 1, -1, -1, 1, -1, -1, 1)
	r := must(engine.Fit(t.Context(), kernel("poly(degree=2)"), xor, engine.Options{}))
	if !slices.Equal(r.Model.Coef, []float64{-0.125, -0.125, 0.125, 0.125}) || r.Model.Bias[0] != 0 || r.Gap != 0 || r.Free != 4 {
		t.Fatalf("%+v, %+v", r, r.Model)
	}
	if f := must(r.Model.PredictData(t.Context(), datasets.Points{Dim: 2, Values: []float64{3, -0.5}})).Decision[0]; f != -1.5 {
		t.Errorf("f(3, −0.5) = %v", f)
	}
}

// checkOptimal tests the optimality conditions, objective and gap from the model alone.
func checkOptimal(t *testing.T, s datasets.Set, r *engine.Result, c float64) {
	t.Helper()
	coef, bias := r.Model.Pair(0, 1)
	f := must(r.Model.PredictData(t.Context(), s.Points())).Decision
	alpha, norm, hinge := make([]float64, s.Len()), 0.0, 0.0
	for v, row := range r.Rows {
		alpha[row] = coef[v] * float64(2*s.Y[row]-1)
		norm += coef[v] * (f[row] - bias)
	}
	for i, a := range alpha {
		margin := f[i] * float64(2*s.Y[i]-1)
		hinge += max(0, 1-margin)
		if a < 0 || a > c || a < c && margin < 1-1e-3 || a > 0 && margin > 1+1e-3 {
			t.Fatalf("row %d has α = %g of %g at margin %g", i, a, c, margin)
		}
	}
	dual, slack := norm/2-floats.Sum(alpha), 1e-8*(1-r.Objective)
	if !r.Converged || math.Abs(floats.Sum(coef)) > 1e-10*c ||
		math.Abs(dual-r.Objective) > slack || math.Abs(norm/2+c*hinge+dual-r.Gap) > slack {
		t.Errorf("converged %v, Σαy = %g, objective %g against %g, gap %g against %g",
			r.Converged, floats.Sum(coef), r.Objective, dual, r.Gap, norm/2+c*hinge+dual)
	}
}

func TestOptimalityOnRandomProblems(t *testing.T) {
	specs := []string{"linear", "poly(degree=3, gamma=0.2)", "rbf",
		"rbf(gamma=20)", "laplace", "sigmoid(gamma=0.5)", "exp(-dist) + 0.5*linear"}
	for seed := range 84 {
		rng := rand.New(rand.NewPCG(uint64(seed), 0))
		n, o := 2+rng.IntN(150), engine.Options{C: math.Pow(10, 3*rng.Float64()-2)}
		switch seed % 12 {
		case 0:
			n += 1500 // past the size that is solved at once
		case 1:
			o.CacheBytes = 1 // room for two columns only
		}
		s, spec := randomSet(rng, n, 1+rng.IntN(6)), specs[seed%len(specs)]
		t.Run(fmt.Sprint(seed, spec), func(t *testing.T) {
			checkOptimal(t, s, must(engine.Fit(t.Context(), kernel(spec), s, o)), o.C)
		})
	}
}

func TestTheLinearSolverAgreesWithSMO(t *testing.T) {
	s := randomSet(rand.New(rand.NewPCG(1, 2)), 2000, 20)
	newton := must(engine.Fit(t.Context(), kernel("linear"), s, engine.Options{}))
	dual := must(engine.Fit(t.Context(), kernel("poly(degree=1, coef0=0)"), s, engine.Options{}))
	if math.Abs(newton.Objective/dual.Objective-1) > 1e-5 ||
		math.Abs(newton.Model.Bias[0]-dual.Model.Bias[0]) > 0.01 || newton.Iterations > 0 {
		t.Errorf("Newton %v after %d steps of SMO, SMO alone %v", newton.Objective, newton.Iterations, dual.Objective)
	}
}

func TestRowOrderDoesNotMatter(t *testing.T) {
	s := generate("blobs", 150, 2)
	shuffled := s.Select(rand.New(rand.NewPCG(3, 3)).Perm(s.Len()))
	a := must(engine.Fit(t.Context(), kernel("rbf"), s, engine.Options{}))
	b := must(engine.Fit(t.Context(), kernel("rbf"), shuffled, engine.Options{}))
	if a.Model.Kernel.String() != b.Model.Kernel.String() ||
		!slices.Equal(a.Model.Coef, b.Model.Coef) || !slices.Equal(a.Model.Bias, b.Model.Bias) {
		t.Error("the models differ")
	}
}

func TestPointsFarFromTheOrigin(t *testing.T) {
	near := twoClasses(1, []int{1, 1, 0, 0}, 0, 1, 3, 4)
	far := twoClasses(1, near.Y, 1.7e9, 1.7e9+1, 1.7e9+3, 1.7e9+4)
	for _, spec := range []string{"rbf(gamma=0.5)", "linear"} {
		a := must(engine.Fit(t.Context(), kernel(spec), near, engine.Options{}))
		b := must(engine.Fit(t.Context(), kernel(spec), far, engine.Options{}))
		if !slices.Equal(a.Model.Coef, b.Model.Coef) || must(b.Model.PredictData(t.Context(), far.Points())).Accuracy(far.Y) != 1 {
			t.Errorf("%s: %v near the origin, %v far from it", spec, a.Model.Coef, b.Model.Coef)
		}
	}
}

func TestBalancedWeightsMoveTheBounds(t *testing.T) {
	s := twoClasses(1, []int{0, 0, 0, 1}, 0, 1, 2, 1)
	r := must(engine.Fit(t.Context(), kernel("rbf"), s, engine.Options{C: 0.1, Balanced: true}))
	if want := []float64{-0.2 / 3, -0.2 / 3, -0.2 / 3, 0.2}; !floats.EqualApprox(r.Model.Coef, want, 1e-15) || r.Bounded != 4 {
		t.Errorf("coefficients %v, want %v; %d bounded", r.Model.Coef, want, r.Bounded)
	}
}

func TestTheCapAndTheTrace(t *testing.T) {
	var steps []engine.Step
	o := engine.Options{C: 100, MaxIterations: 7, Trace: func(s engine.Step) { steps = append(steps, s) }}
	r := must(engine.Fit(t.Context(), kernel("rbf"), generate("moons", 100, 0.3), o))
	if r.Converged || r.Iterations != 7 || len(steps) != 7 || math.Abs(steps[6].Gap-r.Gap) > 1e-8 {
		t.Fatalf("converged %v after %d steps, %d traced", r.Converged, r.Iterations, len(steps))
	}
	for i := 1; i < len(steps); i++ {
		if steps[i].Objective >= steps[i-1].Objective {
			t.Errorf("step %d did not lower the objective", i)
		}
	}
}

func TestCancellation(t *testing.T) {
	s := generate("moons", 3000, 0.3)
	for name, run := range map[string]func(context.Context) error{
		"fit": func(ctx context.Context) error {
			_, err := engine.Fit(ctx, kernel("rbf"), s, engine.Options{})
			return err
		},
		"spectrum": func(ctx context.Context) error {
			_, err := engine.SpectrumOf(ctx, kernel("sigmoid"), s.Points().Head(500), 0)
			return err
		},
		"rank": func(ctx context.Context) error {
			_, err := engine.RankOf(ctx, kernel("rbf"), s.Points(), 0)
			return err
		},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		if err := run(engine.WithProgress(ctx, func(float64) { cancel() })); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
		cancel()
	}
}

func TestFitErrorsNameTheCause(t *testing.T) {
	s := twoClasses(2, []int{1, 0, 1}, 3000, 1, -2000, 2, 1, 5)
	for spec, want := range map[string]string{
		"poly(degree=50)": "scale the data",
		"x1*z2":           "not symmetric",
		"log(dot)":        "is not a number for rows",
		"1/dist":          "is infinite for row 2 with itself",
		"x3*z3":           "only 2 coordinates",
	} {
		if _, err := engine.Fit(t.Context(), kernel(spec), s, engine.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", spec, err)
		}
	}
	if _, err := engine.Fit(t.Context(), kernel("rbf"), s.Select([]int{0, 2}), engine.Options{}); !errors.Is(err, engine.ErrTooFewClasses) {
		t.Errorf("one class: %v", err)
	}
}

func TestTunePicksAMiddleGamma(t *testing.T) {
	g := engine.Grid{Values: []float64{0.1, 1, 10}, Folds: engine.Folds{Scaling: datasets.Standard}}
	for _, gamma := range []float64{0.001, 0.01, 0.1, 1, 10, 100, 1000} {
		g.Kernels = append(g.Kernels, must(kernel("rbf").WithParam(0, gamma)))
	}
	moons := generate("moons", 200, 0.3)
	cells := must(engine.Tune(t.Context(), moons, g))
	k, c := engine.Best(cells)
	best := cells[k][c]
	if k < 2 || k > 4 || best.Accuracy < cells[0][c].Accuracy+0.03 || best.Accuracy < cells[6][c].Accuracy+0.1 {
		t.Errorf("best is %+v", best)
	}
	alone := must(engine.Validate(t.Context(), best.Kernel, moons, g.Folds, engine.Options{C: best.C})).Class
	if got := (engine.Prediction{Class: alone}).Accuracy(moons.Y); got != best.Accuracy {
		t.Errorf("the cell alone gives %v, in the grid %v", got, best.Accuracy)
	}
}

func TestAFoldMayLackAClass(t *testing.T) {
	s := twoClasses(1, []int{0, 0, 0, 0, 1}, 0, 1, 2, 3, 9)
	if got := must(engine.Validate(t.Context(), kernel("linear"), s, engine.Folds{K: 5}, engine.Options{})).Class; !slices.Equal(got,
		make([]int, 5)) {
		t.Errorf("predicted %v", got)
	}
}
