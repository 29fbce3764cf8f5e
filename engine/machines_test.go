package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
)

// with returns the options of a machine and its first parameters.
func with(machine string, values ...float64) engine.Options {
	m, ok := engine.MachineNamed(machine)
	if !ok {
		panic(machine)
	}
	o := engine.Options{Machine: m}
	for i, v := range values {
		o.Params = append(o.Params, engine.Param{Name: m.Params()[i].Name, Value: v})
	}
	return o
}

func loadNumbers(name string) datasets.Set {
	path := "../testdata/" + name
	if strings.HasPrefix(name, "data/") {
		path = "../datasets/" + name
	}
	return must(datasets.Read(strings.NewReader(string(must(os.ReadFile(path)))), datasets.ReadOptions{Task: datasets.TaskNumbers})).Set
}

func scaled(s datasets.Set, scaling datasets.Scaling) datasets.Set {
	s.X = datasets.NewScaler(scaling, s.Points()).Apply(s.Points())
	return s
}

// randomCurve is a noisy function of normal points.
func randomCurve(seed uint64, n, dim int) datasets.Set {
	rng := rand.New(rand.NewPCG(seed, 11))
	s := datasets.Set{X: randomSet(rng, n, dim).Points()}
	for i := range n {
		s.Target = append(s.Target, 3+math.Sin(2*floats.Sum(s.Points().Row(i)))+0.2*rng.NormFloat64())
	}
	return s
}

func fact(t *testing.T, r *engine.Result, name string) float64 {
	for _, f := range must(r.Facts(t.Context())) {
		if f.Name == name {
			return f.Value
		}
	}
	return 0
}

func TestReferenceMachines(t *testing.T) {
	fits := machineAnswers(t).Fits
	if len(fits) != 12 {
		t.Fatalf("%d fits", len(fits))
	}
	for _, want := range fits {
		t.Run(want.Machine+" "+want.Data+" "+want.Kernel, func(t *testing.T) {
			s, o, slack := datasets.Set{}, with(want.Machine, want.Lambda), 1e-6
			switch want.Machine {
			case "oneclass":
				s, o, slack = load(t, want.Data), with("oneclass", want.Nu), 2e-3
			case "svr":
				o, slack = with("svr", want.C, want.Epsilon), 3e-3
				fallthrough
			default:
				s = loadNumbers(want.Data)
			}
			s = scaled(s, want.Scale)
			r := must(engine.Fit(t.Context(), kernel(want.Kernel), s, o))
			e := must(r.Model.Evaluate(t.Context(), s))
			near := func(what string, got, want []float64) {
				if floats.Distance(got, want, math.Inf(1)) > slack {
					t.Errorf("%s: %v, want %v", what, got, want)
				}
			}
			near("values", e.Decision[:5], append(want.Values, want.Decisions...))
			near("facts", []float64{fact(t, r, "effective_dimension"), fact(t, r, "log_marginal_likelihood")},
				[]float64{want.Dimension, want.Likelihood})
			if want.RMSE != 0 {
				near("RMSE", []float64{e.Score(engine.RMSE)}, []float64{want.RMSE})
			}
			if want.Std != nil {
				near("std", must(r.Model.Std(t.Context(), s.Points().Head(5))), want.Std)
			}
			if want.Support != 0 { // which of the smallest α are zero depends on the tolerance
				o.Tolerance = 1e-7
				r = must(engine.Fit(t.Context(), kernel(want.Kernel), s, o))
			}
			if !r.Converged || want.Support != 0 && len(r.Rows) != want.Support {
				t.Errorf("converged %v with %d support vectors, want %d", r.Converged, len(r.Rows), want.Support)
			}
		})
	}
}

func TestLinearRidgeIsRidgeOnTheWeights(t *testing.T) {
	for seed, n := range []int{1, 5, 32, 33, 200} {
		const dim, lambda = 4, 0.3
		s := randomCurve(uint64(seed), n, dim)
		scaler := datasets.NewScaler(datasets.Standard, s.Points())
		scaler.Divisor = slices.Repeat([]float64{1}, dim)
		x, y, mean := mat.NewDense(n, dim, scaler.Apply(s.Points()).Values), slices.Clone(s.Target), stat.Mean(s.Target, nil)
		floats.AddConst(-mean, y)
		var normal mat.Dense
		var right, want mat.VecDense
		normal.Mul(x.T(), x)
		normal.Add(&normal, mat.NewDiagDense(dim, slices.Repeat([]float64{lambda}, dim)))
		right.MulVec(x.T(), mat.NewVecDense(n, y))
		if err := want.SolveVec(&normal, &right); err != nil {
			t.Fatal(err)
		}
		w, b, _ := must(engine.Fit(t.Context(), engine.Linear(), s, with("ridge", lambda))).Model.Weights(0, 1, datasets.Scaler{})
		if !floats.EqualApprox(w, want.RawVector().Data, 1e-10) || math.Abs(b+floats.Dot(w, scaler.Offset)-mean) > 1e-12 {
			t.Errorf("n = %d: w = %v and b = %v, want %v and %v", n, w, b, want.RawVector().Data, mean)
		}
	}
}

func TestTheGPsMeanIsRidgesAndItsVarianceIsNeverNegative(t *testing.T) {
	ctx := t.Context()
	for seed, spec := range []string{"rbf", "rbf(gamma=0.01)", "linear", "poly", "matern(nu=0.5)", "periodic", "1/(1 + dist2)"} {
		for _, lambda := range []float64{1e-10, 0.01, 10} {
			s := randomCurve(uint64(seed), 70, 1+seed%3)
			x := points(s.Points().Dim, slices.Concat(s.Points().Values, randomCurve(99, 500, s.Points().Dim).Points().Values)...)
			gp, ridge := must(engine.Fit(ctx, kernel(spec), s,
				with("gp", lambda))).Model, must(engine.Fit(ctx, kernel(spec), s, with("ridge", lambda))).Model
			if !slices.Equal(must(gp.PredictData(ctx, x)).Decision, must(ridge.PredictData(ctx, x)).Decision) {
				t.Errorf("%s at λ = %g: the means differ", spec, lambda)
			}
			std := must(gp.Std(ctx, x))
			// At a training point, one noisy look alone leaves a variance below λ.
			if slices.ContainsFunc(std, func(v float64) bool { return !(v >= 0) }) || floats.Max(std[:70]) > 1.01*gp.TargetScale*math.Sqrt(lambda) {
				t.Errorf("%s at λ = %g: std from %v to %v", spec, lambda, floats.Min(std), floats.Max(std[:70]))
			}
			if last := must(gp.Std(ctx, x.Select([]int{569})))[0]; last != std[569] {
				t.Errorf("%s at λ = %g: %v alone, %v among others", spec, lambda, last, std[569])
			}
		}
	}
}

func TestDrawsHaveTheGPsMeanAndVariance(t *testing.T) {
	ctx, x := t.Context(), randomCurve(2, 40, 1).Points()
	floats.Scale(3, x.Values)
	s := randomCurve(1, 50, 1)
	gp := must(engine.Fit(ctx, kernel("4*rbf(gamma=1)"), s, with("gp", 0.1))).Model
	for name, c := range map[string]struct {
		draws     [][]float64
		mean, std []float64
	}{
		"posterior": {must(gp.Draws(ctx, x, 4000, 1)), must(gp.PredictData(ctx, x)).Decision, must(gp.Std(ctx, x))},
		"prior": {must(gp.PriorDraws(ctx, x, 4000, 1)), slices.Repeat(gp.Bias, 40),
			slices.Repeat([]float64{2 * stat.PopStdDev(s.Target, nil)}, 40)},
	} {
		for i := range x.Len() {
			var values []float64
			for _, draw := range c.draws {
				values = append(values, draw[i])
			}
			if mean, std := stat.MeanStdDev(values, nil); math.Abs(mean-c.mean[i]) > 0.07*c.std[i] || math.Abs(std/c.std[i]-1) > 0.05 {
				t.Errorf("%s at %v: %v ± %v, want %v ± %v", name, x.Row(i), mean, std, c.mean[i], c.std[i])
			}
		}
	}
	if draw := must(gp.PriorDraws(ctx, points(1, 9, 9.001), 1, 1))[0]; math.Abs(draw[0]-draw[1]) > 0.01 {
		t.Errorf("a draw jumps between neighbours: %v", draw)
	}
}

func TestNuBoundsBothShares(t *testing.T) {
	for seed, spec := range []string{"rbf", "rbf(gamma=30)", "laplace", "poly", "linear", "matern"} {
		for _, nu := range []float64{0.001, 0.07, 0.3, 0.9, 1} {
			s := randomCurve(uint64(seed), 60+37*seed, 2)
			r := must(engine.Fit(t.Context(), kernel(spec), s, with("oneclass", nu)))
			outliers := 1 - must(r.Model.Evaluate(t.Context(), s)).Score(engine.Accuracy)
			if support := float64(len(r.Rows)) / float64(s.Len()); !r.Converged || outliers > nu+1e-12 ||
				support < nu || math.Abs(floats.Sum(r.Model.Coef)-nu*float64(s.Len())) > 1e-9 {
				t.Errorf("%s at ν = %v: outliers %v, support vectors %v", spec, nu, outliers, support)
			}
		}
	}
}

func TestTheSVRsTubeHoldsInAnyUnits(t *testing.T) {
	for seed, unit := range []float64{1e-9, 1, 1e7} {
		for _, spec := range []string{"rbf", "linear"} {
			s := randomCurve(uint64(seed), []int{90, 600, 40}[seed], 2)
			floats.Scale(unit, s.Target)
			c, tube := 2*unit, 0.3*unit
			r := must(engine.Fit(t.Context(), kernel(spec), s, with("svr", c, tube)))
			coef := make([]float64, s.Len())
			for v, row := range r.Rows {
				coef[row] = r.Model.Coef[v]
			}
			for i, f := range must(r.Model.PredictData(t.Context(), s.Points())).Decision {
				miss := s.Target[i] - f
				outside := (math.Abs(miss) - tube) / unit
				if !r.Converged || coef[i]*miss < 0 || outside < -2e-3 && coef[i] != 0 || outside > 2e-3 && math.Abs(coef[i]) != c {
					t.Fatalf("%s in units of %g: row %d is %v outside the tube, with %v", spec, unit, i, outside, coef[i])
				}
			}
		}
	}
}

func TestEveryMachineIgnoresTheOrderOfTheRowsAndCanBeCancelled(t *testing.T) {
	s := randomCurve(3, 80, 2)
	s.Y, s.Classes = generate("moons", 80, 0).Y, []string{"a", "b"}
	shuffled := s.Select(rand.New(rand.NewPCG(3, 3)).Perm(s.Len()))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, m := range engine.Machines() {
		o := engine.Options{Machine: m}
		a, b := must(engine.Fit(t.Context(), kernel("rbf"), s, o)).Model, must(engine.Fit(t.Context(), kernel("rbf"), shuffled, o)).Model
		if !slices.Equal(a.Coef, b.Coef) || !slices.Equal(a.Bias, b.Bias) || a.Machine != m {
			t.Errorf("%s: the models differ", m)
		}
		if err := errorOf(engine.Fit(cancelled, kernel("rbf"), s, o)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", m, err)
		}
	}
}

func TestTheStepsOfEveryDualEndAtItsModel(t *testing.T) {
	for _, name := range []string{"svr", "oneclass"} {
		s, o, alphas := randomCurve(4, 40, 1), with(name), map[int]float64{}
		var last engine.Step
		o.Trace = func(step engine.Step) {
			for k, row := range step.Rows {
				if known, ok := alphas[row]; ok && known != step.Before[k] {
					t.Errorf("%s: row %d was at %v, not %v", name, row, known, step.Before[k])
				}
			}
			alphas[step.Rows[0]], alphas[step.Rows[1]], last = step.Alphas[0], step.Alphas[1], step
		}
		r := must(engine.Fit(t.Context(), kernel("rbf"), s, o))
		for v, row := range r.Rows {
			if alpha, moved := alphas[row]; moved && alpha != r.Model.Coef[v] {
				t.Errorf("%s: row %d ends at %v, not %v", name, row, alpha, r.Model.Coef[v])
			}
		}
		if math.Abs(last.Objective-r.Objective) > 1e-9 || math.Abs(last.Bias-r.Model.Bias[0]) > 1e-3 {
			t.Errorf("%s: %+v, and the fit has %v and %v", name, last, r.Objective, r.Model.Bias)
		}
	}
}

func TestMachinesSayWhyTheyCannotFit(t *testing.T) {
	curve, many := randomCurve(5, 60, 1), datasets.Set{X: points(1, make([]float64, 10_001)...), Target: make([]float64, 10_001)}
	gap := curve.Select([]int{0, 1})
	gap.Target[1] = math.NaN()
	for _, c := range []struct {
		spec string
		set  datasets.Set
		o    engine.Options
		want string
	}{
		{"rbf", curve, with("svc"), "measurement: use option machine=ridge"},
		{"rbf", byHand(), with("svr"), "have classes"},
		{"rbf", gap, with("gp"), "row 2 is NaN"},
		{"rbf", many, with("ridge"), "limited to 10000 points"},
		{"rbf", curve, with("oneclass", 1.5), "nu must be above zero and at most 1"},
		{"rbf", curve, with("svr", 1, -1), "epsilon must be a finite number of at least 0"},
		{"rbf", curve, with("ridge", 0), "lambda must be a finite number above zero"},
		{"rbf(gamma=0.01)", curve, with("gp", 1e-20), "because of rounding"},
		{"1/(1 + dist2/100)", curve, with("gp", 1e-20), "because of rounding"},
		{"sigmoid", curve, with("ridge", 0.01), "is not a valid kernel"},
		{"sigmoid", curve, with("ridge", 1e-20), "is not a valid kernel"},
	} {
		err := errorOf(engine.Fit(t.Context(), kernel(c.spec), c.set, c.o))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v; want %s", c.spec, err, c.want)
		}
		if indefinite, ok := errors.AsType[*engine.DefiniteError](err); ok && indefinite.Rounding {
			must(engine.Fit(t.Context(), kernel(c.spec), c.set, with("gp", indefinite.SafeLambda))) // the advice works
		}
	}
}

func TestEveryMachinesCellsEqualTheirOwnFits(t *testing.T) {
	s := randomCurve(6, 60, 1)
	for _, name := range []string{"ridge", "gp", "svr", "oneclass"} {
		g := must(engine.NewGrid(kernel("rbf"), s, with(name)))
		g.Kernels = []engine.Kernel{g.Kernels[0], g.Kernels[len(g.Kernels)/2], kernel("sigmoid")}
		for _, cell := range slices.Concat(must(engine.Tune(t.Context(), s, g))...) {
			o, want := g.Options, 0.0
			o.Params, o.MaxIterations = append(with(name, cell.C).Params, o.Params...), 100_000
			v, err := engine.Validate(t.Context(), cell.Kernel, s, g.Folds, o)
			if err == nil {
				want = v.Score(cell.ScoreName)
			}
			if cell.ScoreName == engine.Likelihood {
				var r *engine.Result
				o.Params = append(o.Params, engine.Param{Name: "amplitude", Value: cell.Amplitude})
				if r, err = engine.Fit(t.Context(), cell.Kernel, s, o); err == nil {
					want = fact(t, r, "log_marginal_likelihood")
				}
			}
			if (err == nil) != (cell.Err == nil) || err == nil && math.Abs(cell.Score-want) > 1e-7*math.Abs(want) {
				t.Errorf("%s: %+v, and alone %v, %v", name, cell, want, err)
			}
		}
	}
}

func choose(t *testing.T, spec string, s datasets.Set, o engine.Options) engine.Choice {
	g := must(engine.NewGrid(kernel(spec), s, o))
	return must(g.Choose(t.Context(), s, must(engine.Tune(t.Context(), s, g))))
}

func TestTuningFollowsTheTargetsScale(t *testing.T) {
	for _, name := range []string{"ridge", "svr"} {
		var shares []float64
		for _, unit := range []float64{1e-6, 1e6} {
			s := randomCurve(7, 40, 1)
			floats.Scale(unit, s.Target)
			shares = append(shares, choose(t, "rbf", s, with(name)).Cell.Score/unit)
		}
		if shares[0] > 0.35 || math.Abs(shares[0]-shares[1]) > 0.005 {
			t.Errorf("%s: errors of %v, where the noise is 0.2", name, shares)
		}
	}
}

func TestTheGPReachesThePeakOfItsLikelihood(t *testing.T) {
	wave := loadNumbers("reference/wave.csv")
	// The peaks are scikit-learn's, with restarts, for a constant times the kernel plus noise.
	for spec, want := range map[string]float64{"rbf": -29.6255, "a*rbf; a=1": -29.6255, "matern(nu=0.5)": -31.5102} {
		choice := choose(t, spec, wave, with("gp"))
		again := must(engine.Fit(t.Context(), kernel(choice.Kernel.String()), wave, choice.Options))
		if got := fact(t, again, "log_marginal_likelihood"); math.Abs(got-want) > 0.01 || math.Abs(got-choice.Cell.Score) > 1e-9 {
			t.Errorf("%s at %v has %v, found as %v; want %v", choice.Kernel, choice.Options.Params, got, choice.Cell.Score, want)
		}
	}
	g := must(engine.NewGrid(kernel("rbf"), wave, with("gp")))
	nested := must(engine.Nested(t.Context(), wave, g))
	if r2 := nested.R2(nested.Score(engine.RMSE)); r2 < 0.8 {
		t.Errorf("the nested R² is %v", r2)
	}
}

func TestOneClassIsTunedOnlyByLabelledOutliers(t *testing.T) {
	rings, o := generate("rings", 200, 0.1), with("oneclass", 0.2)
	if g := must(engine.NewGrid(kernel("rbf"), rings, o)); len(g.Kernels) != 1 || !slices.Equal(g.Values, []float64{0.2}) {
		t.Errorf("without outliers the grid is %v by %v", g.Kernels, g.Values)
	}
	// The outliers lie between the rings, where only a narrow kernel finds them.
	x, labels := rings.Points(), slices.Repeat([]string{"1"}, rings.Len())
	for i := range 10 {
		x.Values, labels = append(x.Values, 2*math.Cos(float64(i)), 2*math.Sin(float64(i))), append(labels, "-1")
	}
	s := must(datasets.NewSet(x, labels))
	g := must(engine.NewGrid(kernel("rbf"), s, o))
	g.Score = engine.AUC
	best := must(g.Choose(t.Context(), s, must(engine.Tune(t.Context(), s, g)))).Cell
	if best.C != 0.2 || best.Score < 0.9 || best.Kernel.Params()[0].Value < 1 {
		t.Errorf("the search chose %+v", best)
	}
}

func TestAFormulasOwnParameters(t *testing.T) {
	k, x := kernel("A*rbf(gamma=2) + exp(-b*dist)/a, b=1/2, a=3"), generate("normal", 9, 0).Points()
	if k.String() != "a*rbf(gamma=2) + exp(-b*dist)/a; a=3, b=0.5" || fmt.Sprint(k.Params()) != "[{a 3} {gamma 2} {b 0.5}]" {
		t.Errorf("%s has %v", k, k.Params())
	}
	moved, plain := must(k.WithParam(0, 7)), kernel("7*rbf(gamma=2) + exp(-0.5*dist)/7")
	if _, proved := moved.Proof(); !proved || !mat.Equal(must(engine.GramOf(t.Context(), moved, x)),
		must(engine.GramOf(t.Context(), plain, x))) || moved.NumPy() != plain.NumPy() || k.Params()[0].Value != 3 {
		t.Errorf("%s is not %s", moved, plain)
	}
	for spec, want := range map[string]string{
		"exp(-a*dist)": "needs a value", "dot; a=1": "does not use a", "a*dot; a=0": "above zero", "a*dot; a=1, a=2": "twice",
		"dot; dot=1": "already has a meaning", "a*dot; 3": "name the parameter", "a(2); a=1": "no arguments",
		"matern(nu=2)": "one of 0.5, 1.5, 2.5",
	} {
		if err := errorOf(engine.ParseKernel(spec)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", spec, err)
		}
	}
	if errorOf(kernel("dot + 1/(a - 1); a=2").WithParam(0, 1)) == nil {
		t.Error("a division by zero was accepted")
	}
	choice := choose(t, "exp(-a*(x1-z1)^2 - b*(x2-z2)^2); a=0.01, b=50", onlyTheFirstMatters(), with("ridge"))
	if p := choice.Kernel.Params(); p[1].Value > 0.1 || p[0].Value < 10*p[1].Value {
		t.Errorf("the search chose %s", choice.Kernel)
	}
}

func onlyTheFirstMatters() datasets.Set {
	s := randomCurve(8, 60, 2)
	for i := range s.Target {
		s.Target[i] = math.Sin(2 * s.Points().Row(i)[0])
	}
	return s
}
