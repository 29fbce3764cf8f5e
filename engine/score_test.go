package engine_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
)

// machineReference is scikit-learn's answers in machines.json.
type machineReference struct {
	Fits []struct {
		Data, Machine, Kernel  string
		Scale                  datasets.Scaling
		Lambda, C, Epsilon, Nu float64
		Values                 []float64 `json:"first_values"`
		Decisions              []float64 `json:"first_decision_values"`
		Std                    []float64 `json:"first_std"`
		RMSE                   float64   `json:"train_rmse"`
		Dimension              float64   `json:"effective_dimension"`
		Likelihood             float64   `json:"log_marginal_likelihood"`
		Support                int       `json:"support_vectors"`
	}
	Components []struct {
		Data, Kernel string
		Scale        datasets.Scaling
		Eigenvalues  []float64
		Scores       [][]float64 `json:"first_scores_up_to_sign"`
	}
	MMD []struct {
		Data, Kernel string
		MMD2         float64
	}
	Scores []struct {
		Data, Test, Kernel string
		C, AUC             float64
		Balanced           float64 `json:"balanced_accuracy"`
	}
}

func machineAnswers(t *testing.T) (r machineReference) {
	if err := json.NewDecoder(open(t, "reference/machines.json")).Decode(&r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestReferenceScores(t *testing.T) {
	want := machineAnswers(t).Scores[0]
	r := must(engine.Fit(t.Context(), kernel(want.Kernel), load(t, want.Data), engine.Options{C: want.C, Tolerance: 1e-6}))
	e := must(r.Model.Evaluate(t.Context(), load(t, want.Test)))
	if math.Abs(e.Score(engine.AUC)-want.AUC) > 2e-4 || math.Abs(e.Score(engine.BalancedAccuracy)-want.Balanced) > 1e-12 {
		t.Errorf("AUC %v and balanced accuracy %v, want %+v", e.Score(engine.AUC), e.Score(engine.BalancedAccuracy), want)
	}
	curve, confusion := engine.NewCurve(e.Pair(0, 1)), [2][2]int{}
	for i, y := range e.Y {
		confusion[y][e.Class[i]]++
	}
	if own := curve[curve.At(0)]; own.TruePositives != confusion[1][1] ||
		own.FalsePositives != confusion[0][1] || own.FalseNegatives != confusion[1][0] {
		t.Errorf("at zero the curve has %+v, and the model %v", own, confusion)
	}
	if e.Baseline(engine.BalancedAccuracy) != 0.5 || e.Baseline(engine.Accuracy) < 0.9 || !math.IsNaN(e.Score(engine.RMSE)) {
		t.Errorf("baselines %v and %v", e.Baseline(engine.BalancedAccuracy), e.Baseline(engine.Accuracy))
	}
}

func TestACurveByHand(t *testing.T) {
	// Of the six pairs of a positive and a negative row, four are in order and one is tied.
	c := engine.NewCurve([]float64{3, 2, 2, 1, 0}, []bool{true, true, false, true, false})
	if len(c) != 5 || c.Area() != 4.5/6 || math.Abs(c.AveragePrecision()-(1+2.0/3+0.75)/3) > 1e-15 ||
		c[2].Recall() != 2.0/3 || c[2].FalsePositiveRate() != 0.5 {
		t.Errorf("%+v: area %v, average precision %v", c, c.Area(), c.AveragePrecision())
	}
	if !math.IsNaN(engine.NewCurve([]float64{1}, []bool{true}).Area()) {
		t.Error("one class has an area")
	}
}

func TestAUCIsTheMeanOverPairs(t *testing.T) {
	s, k, want := generate("blobs", 120, 4), kernel("rbf(gamma=0.1)"), 0.0
	for _, pair := range [][2]int{{0, 1}, {0, 2}, {1, 2}} {
		two := s.Select(slices.Concat(s.SortedRows()[pair[0]], s.SortedRows()[pair[1]]))
		for i, y := range two.Y {
			two.Y[i] = slices.Index(pair[:], y)
		}
		two.Classes = two.Classes[:2]
		want += must(must(engine.Fit(t.Context(), k, two, engine.Options{})).Model.Evaluate(t.Context(), two)).Score(engine.AUC) / 3
	}
	got := must(must(engine.Fit(t.Context(), k, s, engine.Options{})).Model.Evaluate(t.Context(), s)).Score(engine.AUC)
	if len(s.Classes) != 3 || math.Abs(got-want) > 1e-12 || got == 1 {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestWithoutFreeVectorsTheBiasIsTheMiddle(t *testing.T) {
	rare := load(t, "reference/rare.csv")
	for _, spec := range []string{"rbf(gamma=0.003)", "rbf(gamma=0.01)", "rbf(gamma=100)", "linear"} {
		for _, n := range []int{rare.Len(), 331, 250} {
			s, c := rare.Sample(n, 1), 0.03
			if spec == "linear" {
				c = 1e-4
			}
			r := must(engine.Fit(t.Context(), kernel(spec), s, engine.Options{C: c, Balanced: true}))
			f := must(r.Model.PredictData(t.Context(), s.Points())).Decision
			// Every α is at C, so the interval ends where the first point of either class reaches its margin.
			room := []float64{math.Inf(1), math.Inf(1)}
			for i, y := range s.Y {
				room[y] = min(room[y], 1-float64(2*y-1)*f[i])
			}
			if len(r.Rows) != s.Len() || math.Abs(room[0]-room[1]) > 1e-9 {
				t.Errorf("%s on %d rows: %d support vectors, with room %v", spec, n, len(r.Rows), room)
			}
		}
	}
}

func TestEveryCellEqualsItsColdFit(t *testing.T) {
	for _, c := range []struct {
		set   datasets.Set
		specs []string
		score engine.Score
	}{
		{load(t, "reference/rare.csv").Sample(200, 1), []string{"rbf(gamma=0.01)", "rbf(gamma=30)", "linear"}, ""},
		{generate("blobs", 90, 2), []string{"rbf", "sigmoid", "poly"}, engine.AUC},
	} {
		g := engine.Grid{Values: []float64{0.03, 1, 30, 100, 1000}, Score: c.score, Options: engine.Options{Balanced: true, MaxIterations: 2000}}
		for _, spec := range c.specs {
			g.Kernels = append(g.Kernels, kernel(spec))
		}
		for _, cell := range slices.Concat(must(engine.Tune(t.Context(), c.set, g))...) {
			g.Options.C = cell.C
			v := must(engine.Validate(t.Context(), cell.Kernel, c.set, g.Folds, g.Options))
			if cell.ScoreName == engine.Accuracy || cell.Score != v.Score(cell.ScoreName) ||
				cell.Spread != v.Spread(cell.ScoreName) || cell.Accuracy != v.Accuracy(v.Y) {
				t.Errorf("%+v, and alone %v", cell, v.Score(cell.ScoreName))
			}
		}
	}
}

func TestBalancedTuningFindsTheRareClass(t *testing.T) {
	rare := load(t, "reference/rare.csv")
	g := must(engine.NewGrid(kernel("rbf"), rare, engine.Options{Balanced: true}))
	g.Kernels, g.Values = g.Kernels[2:6], g.Values[:5]
	choice := must(g.Choose(t.Context(), rare, must(engine.Tune(t.Context(), rare, g))))
	r := must(engine.Fit(t.Context(), choice.Kernel, rare, choice.Options))
	heldOut := must(r.Model.Evaluate(t.Context(), load(t, "reference/rare-test.csv"))).Score(engine.BalancedAccuracy)
	if choice.Cell.Score < 0.75 || heldOut < 0.7 || choice.Options.C != choice.Cell.C {
		t.Errorf("%+v gets %v on new rows", choice.Cell, heldOut)
	}
}

func TestTheSpreadIsOverTheFolds(t *testing.T) {
	s := generate("moons", 100, 0.4)
	v, shares := must(engine.Validate(t.Context(), kernel("linear"), s, engine.Folds{}, engine.Options{})), make([]float64, 5)
	for i, fold := range v.Split.Fold {
		if v.Class[i] == s.Y[i] {
			shares[fold] += 1.0 / 20
		}
	}
	if got := v.Spread(engine.Accuracy); got == 0 || math.Abs(got-stat.PopStdDev(shares, nil)) > 1e-12 {
		t.Errorf("%v for %v", got, shares)
	}
}

func TestNestingTakesAwayTheLuckOfTheBestCell(t *testing.T) {
	var best, nested float64
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 9))
		noise := randomSet(rng, 40, 3)
		rng.Shuffle(40, func(a, b int) { noise.Y[a], noise.Y[b] = noise.Y[b], noise.Y[a] })
		g := must(engine.NewGrid(kernel("rbf"), noise, engine.Options{}))
		g.Kernels, g.Values, g.Folds = g.Kernels[3:9], g.Values[3:8], engine.Folds{K: 4, Seed: seed}
		best += must(g.Choose(t.Context(), noise, must(engine.Tune(t.Context(), noise, g)))).Cell.Score / 12
		nested += must(engine.Nested(t.Context(), noise, g)).Score(engine.Accuracy) / 12
	}
	if math.Abs(nested-0.5) > 0.08 || best < nested+0.05 {
		t.Errorf("on noise the best cell gets %v, and the nested score is %v", best, nested)
	}
}

func TestGroupsStayInOneFold(t *testing.T) {
	// Each group is four copies of a point, and its class is noise.
	rng, s := rand.New(rand.NewPCG(4, 4)), twoClasses(2, nil)
	for group := range 40 {
		x := []float64{rng.NormFloat64(), rng.NormFloat64()}
		for range 4 {
			s.X, s.Y, s.Groups = points(len(x), append(s.Points().Values, x...)...), append(s.Y, group%2), append(s.Groups, group)
		}
	}
	grouped := must(engine.Validate(t.Context(), kernel("rbf(gamma=100)"), s, engine.Folds{}, engine.Options{}))
	if err := errorOf(engine.Validate(t.Context(), kernel("rbf"), s, engine.Folds{K: 41}, engine.Options{})); err == nil ||
		!strings.Contains(err.Error(), "a group for each fold, and there are only 40") {
		t.Errorf("more folds than groups: %v", err)
	}
	s.Groups = nil
	mixed := must(engine.Validate(t.Context(), kernel("rbf(gamma=100)"), s, engine.Folds{}, engine.Options{}))
	if grouped.Score(engine.Accuracy) > 0.65 || mixed.Score(engine.Accuracy) < 0.95 {
		t.Errorf("%v with groups, %v without", grouped.Score(engine.Accuracy), mixed.Score(engine.Accuracy))
	}
}

func TestFillingAndScalingNeverSeeHeldOutRows(t *testing.T) {
	ctx, s := t.Context(), randomSet(rand.New(rand.NewPCG(5, 5)), 45, 3)
	for i := 0; i < len(s.Points().Values); i += 7 {
		s.Points().Values[i] = math.NaN()
	}
	for _, scaling := range []datasets.Scaling{datasets.NoScaling, datasets.Standard, datasets.MinMax} {
		v := must(engine.Validate(ctx, kernel("rbf"), s, engine.Folds{Scaling: scaling, Fill: true}, engine.Options{}))
		for i, fold := range v.Split.Fold {
			// A model that is built with the fold's rows gone, and is shown one of them alone, gives the same bits.
			var kept []int
			for row, other := range v.Split.Fold {
				if other != fold {
					kept = append(kept, row)
				}
			}
			train := s.Select(kept)
			scaler := must((datasets.Set{X: train.Points()}).FitScaler(scaling, true))
			train.X = scaler.Apply(train.Points())
			m := must(engine.Fit(ctx, kernel("rbf"), train, engine.Options{})).Model
			if f := must(m.PredictData(ctx, scaler.Apply(s.Points().Select([]int{i})))).Decision[0]; f != v.Decision[i] {
				t.Fatalf("%s: row %d has f = %v, and %v without its fold", scaling, i, v.Decision[i], f)
			}
		}
	}
	if errorOf(engine.Validate(ctx, kernel("rbf"), s, engine.Folds{}, engine.Options{})) == nil {
		t.Error("gaps were accepted without Fill")
	}
}

func TestChooseSearchesEveryPartOfASum(t *testing.T) {
	s, k := generate("spirals", 120, 0.05), kernel("0.001*laplace + rbf(gamma=0.0001)")
	g := must(engine.NewGrid(k, s, engine.Options{}))
	g.Kernels, g.Values = g.Kernels[:2], []float64{10}
	cells := must(engine.Tune(t.Context(), s, g))
	var mu sync.Mutex
	last := 0.0
	ctx := engine.WithProgress(t.Context(), func(done float64) { mu.Lock(); last = max(last, done); mu.Unlock() })
	if choice := must(g.Choose(ctx, s, cells)); choice.Cell.Score < 0.9 || cells[1][0].Score > 0.7 || last != 1 {
		t.Errorf("from %+v to %+v, with progress %v", cells[1][0], choice.Cell, last)
	}
}

func calibrate(t *testing.T, k engine.Kernel, s datasets.Set) *engine.Model {
	v := must(engine.Validate(t.Context(), k, s, engine.Folds{}, engine.Options{}))
	return must(must(engine.Fit(t.Context(), k, s, engine.Options{})).Model.Calibrated(v))
}

func TestProbabilitiesAreCalibrated(t *testing.T) {
	// The classes are unit normals at 0 and 1, so the true probability is the logistic function of x − ½.
	m := calibrate(t, engine.Linear(), randomSet(rand.New(rand.NewPCG(6, 6)), 3000, 1))
	x := points(1, -1, 0.5, 2)
	for i, v := range x.Values {
		if got := must(m.PredictData(t.Context(), x)).Probabilities.Row(i); math.Abs(got[1]-1/(1+math.Exp(0.5-v))) > 0.04 || got[0]+got[1] != 1 {
			t.Errorf("at %v: %v", v, got)
		}
	}
	iris := load(t, "data/iris.csv")
	p := must(calibrate(t, kernel("rbf"), iris).PredictData(t.Context(), iris.Points()))
	for i, class := range p.Class {
		if row := p.Probabilities.Row(i); math.Abs(floats.Sum(row)-1) > 1e-12 || floats.Min(row) < 0 || row[class] < 0.3 {
			t.Fatalf("row %d of class %d has %v", i, class, row)
		}
	}
}

func TestTheProbabilityNeverFallsAsFRises(t *testing.T) {
	// Each point's neighbours are of the other class, so on held-out rows f is always wrong.
	s := twoClasses(1, nil)
	for i := range 30 {
		s.X, s.Y = points(1, append(s.Points().Values, float64(i))...), append(s.Y, i%2)
	}
	if l := calibrate(t, kernel("rbf(gamma=1)"), s).Platt[0]; l.Slope != 0 || math.Abs(l.At(5)-0.5) > 1e-12 {
		t.Errorf("%+v", l)
	}
}
