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

func TestUnitsAndOffsetsChangeNoDefaultScore(t *testing.T) {
	numbers, classes := randomCurve(3, 120, 3), generate("moons", 120, 0.3)
	for _, m := range engine.Machines() {
		s, score := classes, engine.Accuracy
		if m.Task() == engine.Regression {
			s, score = numbers, engine.RMSE
		}
		other := s.Select(everyRow(s))
		for i := range other.Len() {
			row := other.Points().Row(i)
			row[0], row[1] = 2540*row[0]+1e6, row[1]/37-12
			if other.Target != nil {
				other.Target[i] = 1800*other.Target[i] + 32_000
			}
		}
		for _, spec := range []string{"rbf", "linear", "matern"} {
			var got [2]float64
			for at, set := range []datasets.Set{s, other} {
				v := must(engine.Validate(t.Context(), kernel(spec), set, engine.Folds{Scaling: datasets.Standard}, engine.Options{Machine: m}))
				got[at] = v.Score(score)
				if score == engine.RMSE {
					got[at] = v.R2(got[at])
				}
			}
			if !(math.Abs(got[0]-got[1]) < 1e-4) {
				t.Errorf("%s with %s scores %v in the two units", m, spec, got)
			}
		}
	}
}

func everyRow(s datasets.Set) (rows []int) {
	for i := range s.Len() {
		rows = append(rows, i)
	}
	return rows
}

// curveOf samples f at n places from 0 to end, with noise.
func curveOf(seed uint64, n int, end, noise float64, f func(x float64) float64) datasets.Set {
	random, x := rand.New(rand.NewPCG(seed, 7)), datasets.Points{Dim: 1}
	var target []float64
	for range n {
		at := end * random.Float64()
		x.Values, target = append(x.Values, at), append(target, f(at)+noise*random.NormFloat64())
	}
	return datasets.Set{X: x, Target: target}
}

func TestAnOffsetInXCostsALinearRegressionNothing(t *testing.T) {
	s := curveOf(1, 50, 10, 0.01, func(x float64) float64 { return 3*x + 500 })
	floats.AddConst(1e6, s.Points().Values)
	approximate := with("ridge")
	approximate.Approx.Method = engine.Nystrom
	for _, o := range []engine.Options{with("ridge", 0.001), with("gp", 0.001), approximate} {
		for _, x := range []datasets.Data{s.X, datasets.NewSparse(s.Points())} {
			m := must(engine.Fit(t.Context(), engine.Linear(), s.WithData(x), o)).Model
			w, _, _ := m.Weights(0, 1, datasets.Scaler{})
			if at := must(m.PredictData(t.Context(), points(1, 1e6))).Decision[0]; math.Abs(w[0]-3) > 0.01 || math.Abs(at-500) > 0.05 {
				t.Errorf("%s on %T: w = %v, and f starts at %v", o.Machine, x, w, at)
			}
		}
	}
}

func TestASearchFindsAPeriodInThePointsOwnUnits(t *testing.T) {
	for period, name := range map[float64]string{7: "gp", 365.25: "ridge", 0.04: "svr"} {
		s := curveOf(2, 120, 9*period, 0.2, func(x float64) float64 { return math.Exp(math.Sin(2 * math.Pi * x / period)) })
		g := must(engine.NewGrid(kernel("periodic"), s, with(name)))
		g.Folds.Scaling, g.Options.MaxIterations = datasets.Standard, 2000
		found := must(g.Choose(t.Context(), s, must(engine.Tune(t.Context(), s, g)))).Kernel
		if got := found.Params()[1].Value; math.Abs(got/period-1) > 0.01 {
			t.Errorf("%s finds %v for a period of %v", name, found, period)
		}
	}
}

func TestTheIntervalOfAProcessHoldsNewTargets(t *testing.T) {
	for _, noise := range []float64{0.01, 0.3, 3} {
		s, fresh := curveOf(3, 200, 6, noise, math.Sin), curveOf(4, 2000, 6, noise, math.Sin)
		tuned := choose(t, "rbf", s, with("gp"))
		for k, o := range map[engine.Kernel]engine.Options{kernel("rbf(gamma=0.5)"): with("gp"), tuned.Kernel: tuned.Options} {
			m := must(engine.Fit(t.Context(), k, s, o)).Model
			f, reach, held := must(m.PredictData(t.Context(), fresh.X)).Decision, must(m.Doubt(t.Context(), fresh.X)).Reach, 0.0
			for i, y := range fresh.Target {
				if math.Abs(y-f[i]) <= reach[i] {
					held += 1.0 / 2000
				}
			}
			// With almost no noise, the default λ is far too large, and the interval errs on the safe side.
			if held < 0.91 || held > 0.98 && (noise > 0.01 || k == tuned.Kernel) {
				t.Errorf("with noise %v, %s holds %.3f", noise, k, held)
			}
		}
	}
}

func TestCopiesAreNoEvidenceForAProcess(t *testing.T) {
	once := curveOf(5, 20, 6, 0.3, math.Sin)
	once.Groups = everyRow(once)
	thrice := once.Select(slices.Repeat(once.Groups, 3))
	a, b := choose(t, "rbf(gamma=1)", once, with("gp")).Cell, choose(t, "rbf(gamma=1)", thrice, with("gp")).Cell
	if math.Abs(a.Score-b.Score) > 1e-3 || math.Abs(a.C/b.C-1) > 0.05 {
		t.Errorf("%+v becomes %+v", a, b)
	}
}

func TestTFIDFFollowsItsFormula(t *testing.T) {
	train := datasets.Texts{"the cat the", "the dog 👍", "a cat"}
	k := must(kernel("tfidf").ResolveOn(train))
	twice, once, never := 1+math.Log(4.0/3), 1+math.Log(2), 1+math.Log(4)
	the := (1 + math.Log(2)) * twice
	want := []float64{the * twice / math.Hypot(the, twice), (twice*twice + once*once) / math.Sqrt(twice*twice+2*once*once), 0}
	floats.Scale(1/math.Sqrt(twice*twice+once*once+never*never), want)
	checkClose(t, "k", must(engine.CrossOf(t.Context(), k, train, datasets.Texts{"The👍 bird"})).RawMatrix().Data, want, 1e-14)
}

func TestWithProbabilitiesTheClassIsTheLikeliest(t *testing.T) {
	for _, s := range []datasets.Set{generate("moons", 150, 1), generate("blobs", 150, 3)} {
		for _, balanced := range []bool{false, true} {
			o := engine.Options{Probability: true, Balanced: balanced}
			plain := must(engine.Fit(t.Context(), kernel("rbf"), s, o)).Model
			m := must(plain.Calibrated(must(engine.Validate(t.Context(), kernel("rbf"), s, engine.Folds{}, o))))
			p, votes := must(m.PredictData(t.Context(), s.X)), must(plain.PredictData(t.Context(), s.X)).Class
			for i, class := range p.Class {
				if balanced && class != votes[i] || !balanced && class != floats.MaxIdx(p.Probabilities.Row(i)) {
					t.Fatalf("balanced %v: class %d beside %v", balanced, class, p.Probabilities.Row(i))
				}
			}
		}
	}
}

func TestComponentsDoNotDependOnTheOrderOfRows(t *testing.T) {
	s := generate("rings", 40, 0.2)
	order := rand.New(rand.NewPCG(1, 2)).Perm(s.Len())
	want := must(engine.NewComponents(t.Context(), kernel("rbf"), s.X, 4)).Scores.Select(order)
	checkClose(t, "scores", must(engine.NewComponents(t.Context(), kernel("rbf"), s.X.Subset(order), 4)).Scores.Values, want.Values, 1e-12)
}

func TestAForecastIsScoredAgainstTheLastValue(t *testing.T) {
	s := datasets.Set{X: points(1, 5, 4, 3, 2, 1, 0), Target: []float64{50, 40, 30, 20, 10, 0}, Times: []float64{5, 4, 3, 2, 1, 0}}
	v := must(engine.Validate(t.Context(), engine.Linear(), s, engine.Folds{K: 2}, with("ridge", 1e-9)))
	if v.Split.Folding != datasets.Forward || !slices.Equal(v.Rows, []int{0, 1, 2, 3}) {
		t.Fatalf("the split is %+v", v.Split)
	}
	checkClose(t, "errors", []float64{v.Score(engine.RMSE), v.Baseline(engine.RMSE)}, []float64{0, math.Sqrt(250)}, 1e-6)
}
