package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
)

// firstTwoMatter has a curved target of its first two features, and noise in the others.
func firstTwoMatter(seed uint64, n, dim int) datasets.Set {
	random, x := rand.New(rand.NewPCG(seed, 3)), datasets.Points{Dim: dim}
	var target []float64
	for i := range n {
		for range dim {
			x.Values = append(x.Values, random.NormFloat64())
		}
		target = append(target, math.Sin(2*x.Row(i)[0])+x.Row(i)[1]/2+0.1*random.NormFloat64())
	}
	return datasets.Set{X: x, Target: target}
}

// inClasses cuts a target into three classes.
func inClasses(s datasets.Set) datasets.Set {
	var labels []string
	for _, v := range s.Target {
		labels = append(labels, fmt.Sprint(min(max(math.Round(v), -1), 1)+1))
	}
	return must(datasets.NewSet(s.Points(), labels))
}

func TestAQuickSearchFindsWhatTheFullOneDoes(t *testing.T) {
	wide, series, grouped := inClasses(firstTwoMatter(1, 260, 24)), firstTwoMatter(2, 150, 2), firstTwoMatter(3, 750, 2)
	for i := range wide.Len() {
		floats.Scale(0.1, wide.Points().Row(i)[2:])
	}
	for i := range grouped.Len() {
		grouped.Groups = append(grouped.Groups, i/2)
	}
	series.Times = floats.Span(make([]float64, series.Len()), 0, 1)
	for name, c := range map[string]struct {
		set datasets.Set
		o   engine.Options
	}{
		"moons":   {generate("moons", 250, 0.3), engine.Options{}},
		"wide":    {wide, engine.Options{}},
		"sparse":  {wide.WithData(datasets.NewSparse(wide.Points())), engine.Options{}},
		"svr":     {firstTwoMatter(4, 150, 3), with("svr")},
		"series":  {series, with("ridge")},
		"grouped": {grouped, with("ridge")},
	} {
		g := must(engine.NewGrid(kernel("rbf"), c.set, c.o))
		_, full, _ := g.Search(t.Context(), c.set)
		g.Quick = true
		cells, quick, err := g.Search(t.Context(), c.set)
		if err != nil {
			t.Fatal(name, err)
		}
		score, fits := must(engine.Validate(t.Context(), quick.Kernel, c.set, g.Folds, quick.Options)).Score(quick.Cell.ScoreName), 0
		for _, cell := range slices.Concat(cells...) {
			fits += cell.Folds
		}
		if math.Abs(score/full.Cell.Score-1) > 0.025 || quick.Cell.Dropped || fits > 175 || fits > 75 && name == "grouped" {
			t.Errorf("%s: %d fits find %+v, which scores %v, and all find %+v", name, fits, quick.Cell, score, full.Cell)
		}
		if name == "series" {
			continue
		}
		again, _, _ := g.Search(t.Context(), c.set.Select(rand.New(rand.NewPCG(1, 1)).Perm(c.set.Len())))
		same := func(a, b engine.Cell) bool {
			return a.Folds == b.Folds && a.Dropped == b.Dropped && !(math.Abs(a.Score-b.Score) > 1e-9)
		}
		if !slices.EqualFunc(slices.Concat(cells...), slices.Concat(again...), same) {
			t.Errorf("%s: the order of the rows changes the search", name)
		}
	}
}

func TestAQuickSearchGoesOnPastCellsThatFail(t *testing.T) {
	s := generate("moons", 150, 0.2)
	g := must(engine.NewGrid(kernel("rbf"), s, engine.Options{}))
	g.Quick, g.Kernels = true, slices.Repeat([]engine.Kernel{kernel("log(dot)")}, 6)
	if errorOf(engine.Tune(t.Context(), s, g)) == nil {
		t.Error("no cell can be fitted, and that is no error")
	}
	g.Kernels[4] = kernel("rbf")
	if _, choice, err := g.Search(t.Context(), s); err != nil || choice.Cell.Score < 0.9 {
		t.Errorf("%+v, %v", choice.Cell, err)
	}
}

func TestCellsOfLowRankEqualTheirOwnFits(t *testing.T) {
	s := curveOf(1, 400, 6, 0.3, math.Sin)
	g := engine.Grid{Kernels: []engine.Kernel{kernel("rbf(gamma=1)"), kernel("poly")}, Values: []float64{0.001, 1}, Options: with("ridge")}
	for _, cell := range slices.Concat(must(engine.Tune(t.Context(), s, g))...) {
		alone := must(engine.Validate(t.Context(), cell.Kernel, s, g.Folds, with("ridge", cell.C)))
		checkClose(t, cell.Kernel.String(), []float64{cell.Score}, []float64{alone.Score(engine.RMSE)}, 1e-6)
	}
}

func TestNoSmallStepImprovesAClimbedLikelihood(t *testing.T) {
	curve := curveOf(2, 90, 20, 0.2, func(x float64) float64 { return math.Sin(math.Pi*x/2) + x*x/100 })
	plane, large := firstTwoMatter(1, 70, 2), firstTwoMatter(2, 800, 2)
	for spec, s := range map[string]datasets.Set{
		"a*rbf + periodic*rbf; a=1": curve, "exp(-a*dist^b); a=1, b=1": plane, "poly(degree=3)": plane, "rbf": large,
		"laplace": plane.WithData(datasets.NewSparse(plane.Points())),
	} {
		g := must(engine.NewGrid(kernel(spec), s, with("gp")))
		g.Quick = true
		_, peak, err := g.Search(t.Context(), s)
		if err != nil {
			t.Fatal(spec, err)
		}
		g.Quick, g.Kernels, g.Values = false, []engine.Kernel{peak.Kernel}, []float64{peak.Cell.C / 1.05, peak.Cell.C, peak.Cell.C * 1.05}
		for i, p := range peak.Kernel.Params() {
			for _, factor := range []float64{0.97, 1.03} {
				if moved, err := peak.Kernel.WithParam(i, p.Value*factor); err == nil {
					g.Kernels = append(g.Kernels, moved)
				}
			}
		}
		for _, cell := range slices.Concat(must(engine.Tune(t.Context(), s, g))...) {
			if cell.Err == nil && cell.Score > peak.Cell.Score+0.02 {
				t.Errorf("%s at %v has %v, above the peak %+v", cell.Kernel, cell.C, cell.Score, peak.Cell)
			}
		}
	}
}

func TestARDFindsTheFeaturesThatMatter(t *testing.T) {
	numbers, fresh := firstTwoMatter(1, 150, 8), firstTwoMatter(2, 300, 8)
	for _, m := range engine.Machines() {
		train, test, name, least := numbers, fresh, engine.RMSE, 0.2
		switch m.Task() {
		case engine.Classification:
			train, test, name, least = inClasses(numbers), inClasses(fresh), engine.Accuracy, 0.8
		case engine.Novelty:
			must(engine.Fit(t.Context(), kernel("ard"), train, engine.Options{Machine: m})) // it has no label, and so lengths of 1
			continue
		}
		model := must(engine.Fit(t.Context(), kernel("ard"), train, engine.Options{Machine: m, C: 10})).Model
		gains, score := model.Kernel.Learned().Gains, must(model.Evaluate(t.Context(), test)).Score(name)
		if min(gains[0], gains[1]) < 10 || slices.Max(gains[2:]) > 4 || name.Better(least, score) {
			t.Errorf("%s: gains of %v, and a score of %v", m, gains, score)
		}
	}
}

func TestARDFollowsItsFormulaEverywhere(t *testing.T) {
	x, learned := points(2, 0, 1, 3, 0, 1, 5), engine.Learned{Lengths: []float64{2, 4}}
	want := []float64{1, math.Exp(-(9.0/4 + 1.0/16) / 8), math.Exp(-(1.0/4 + 1) / 8)}
	for _, spec := range []string{"ard(length=2)", "1*ard(length=2)"} {
		for _, data := range []datasets.Data{x, datasets.NewSparse(x)} {
			checkClose(t, spec, must(engine.CrossOf(t.Context(), kernel(spec).WithLearned(learned), data.Subset([]int{0}), data)).RawMatrix().Data,
				want, 1e-14)
		}
	}
}

func TestAFoldFindsItsOwnLengths(t *testing.T) {
	s := firstTwoMatter(1, 60, 3)
	told := must(kernel("ard").LearnFrom(t.Context(), s))
	a, b := must(engine.Validate(t.Context(), told, s, engine.Folds{},
		with("ridge"))), must(engine.Validate(t.Context(), kernel("ard"), s, engine.Folds{}, with("ridge")))
	if !slices.Equal(a.Decision, b.Decision) {
		t.Error("lengths from the scored rows reached a fold")
	}
}

func TestAProcessOnEnoughFeaturesIsTheExactOne(t *testing.T) {
	s, at, o := firstTwoMatter(1, 500, 2), firstTwoMatter(2, 40, 2).X, with("gp", 0.01)
	exact := must(engine.Fit(t.Context(), kernel("rbf(gamma=0.3)"), s, o))
	o.Approx = engine.Approximation{Method: engine.Nystrom, Size: 200}
	near := must(engine.Fit(t.Context(), kernel("rbf(gamma=0.3)"), s, o))
	want, got := must(exact.Model.Doubt(t.Context(), at)), must(near.Model.Doubt(t.Context(), at))
	checkClose(t, "std", got.Std, want.Std, 1e-4)
	checkClose(t, "reach", got.Reach, want.Reach, 0.01)
	checkClose(t, "likelihood", []float64{fact(t, near, "log_marginal_likelihood")},
		[]float64{fact(t, exact, "log_marginal_likelihood")}, 1e-4)
}

func TestTheIntervalHoldsOnTooFewFeatures(t *testing.T) {
	s, fresh, o := firstTwoMatter(1, 2000, 4), firstTwoMatter(2, 2000, 4), with("gp", 0.01)
	o.Approx = engine.Approximation{Method: engine.Nystrom, Size: 100}
	m := must(engine.Fit(t.Context(), kernel("matern(nu=0.5, length=3)"), s, o)).Model
	f, reach, held := must(m.PredictData(t.Context(), fresh.X)).Decision, must(m.Doubt(t.Context(), fresh.X)).Reach, 0.0
	for i, y := range fresh.Target {
		if math.Abs(y-f[i]) <= reach[i] {
			held += 1.0 / 2000
		}
	}
	if held < 0.92 || held > 0.98 {
		t.Errorf("the interval holds %.3f", held)
	}
}

func TestALargeCTakesFewSteps(t *testing.T) {
	o := with("svr", 3000)
	r := must(engine.Fit(t.Context(), kernel("rbf(gamma=0.05)"), firstTwoMatter(1, 300, 4), o))
	if !r.Converged || r.Iterations > 60_000 || r.Gap > 1e-3*math.Abs(r.Objective) || math.Abs(floats.Sum(r.Model.Coef)) > 1e-7 {
		t.Errorf("%d steps leave a gap of %v, and the weights add up to %v", r.Iterations, r.Gap, floats.Sum(r.Model.Coef))
	}
}
