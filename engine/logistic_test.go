package engine_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
)

type networksReference struct {
	Logistic []struct {
		Kernel    string
		C         float64
		Decisions []float64 `json:"first_decision_values"`
	}
	Spectra []struct {
		Kernel      string
		Eigenvalues []float64 `json:"first_eigenvalues"`
	}
}

func networks(t *testing.T) (r networksReference) {
	if err := json.NewDecoder(open(t, "reference/networks.json")).Decode(&r); err != nil {
		t.Fatal(err)
	}
	return r
}

func logisticOptions(c float64) engine.Options {
	m, _ := engine.MachineNamed("logistic")
	return engine.Options{Machine: m, C: c}
}

func TestLogisticGivesTheReferenceValuesAndTheirProbabilities(t *testing.T) {
	moons := load(t, "reference/moons.csv")
	for _, want := range networks(t).Logistic {
		r := must(engine.Fit(t.Context(), kernel(want.Kernel), moons, logisticOptions(want.C)))
		p := must(r.Model.PredictData(t.Context(), moons.X))
		if got := p.Decision[:len(want.Decisions)]; !r.Converged || floats.Distance(got, want.Decisions, math.Inf(1)) > 3e-6 {
			t.Errorf("%s: f is %v, want %v", want.Kernel, got, want.Decisions)
		}
		if got := p.Probabilities.Row(0)[1]; math.Abs(got-1/(1+math.Exp(-p.Decision[0]))) > 1e-12 {
			t.Errorf("%s: the probability at f = %g is %g", want.Kernel, p.Decision[0], got)
		}
	}
}

// The optimum is the one place where each α is C times the probability of the wrong class, and Σαy = 0.
func TestLogisticMeetsItsOptimalityConditions(t *testing.T) {
	moons, rare := load(t, "reference/moons.csv"), load(t, "reference/rare.csv")
	far := moons.WithData(datasets.Points{Dim: 2, Values: slices.Clone(moons.Points().Values)})
	floats.AddConst(1e4, far.Points().Values)
	sparse, texts := moons.WithData(datasets.NewSparse(moons.Points())), load(t, "data/promoters.csv")
	for _, c := range []struct {
		set      datasets.Set
		kernel   string
		c        float64
		balanced bool
	}{
		{moons, "rbf(gamma=1)", 1e-3, false}, {moons, "rbf(gamma=1)", 1e5, false}, {moons, "rbf(gamma=1000)", 1e5, false},
		{moons, "laplace", 1e4, false}, {moons, "poly(degree=6)", 100, false}, {moons, "ntk", 100, false},
		{moons, "sigmoid(gamma=0.01)", 1, false}, {moons, "0*linear", 1, false}, {far, "linear", 10, false},
		{sparse, "linear", 10, false}, {sparse, "relu", 10, false}, {texts, "kmer", 100, false}, {rare, "rbf", 10, true},
	} {
		o := logisticOptions(c.c)
		o.Balanced = c.balanced
		r := must(engine.Fit(t.Context(), kernel(c.kernel), c.set, o))
		f, worst := must(r.Model.PredictData(t.Context(), c.set.X)).Decision, 0.0
		for at, row := range r.Rows {
			y, cost := float64(2*c.set.Y[row]-1), c.c
			if c.balanced {
				cost *= float64(c.set.Len()) / float64(2*c.set.Counts()[c.set.Y[row]])
			}
			worst = max(worst, math.Abs(r.Model.Coef[at]-cost*y/(1+math.Exp(y*f[row]))))
		}
		size := floats.Norm(r.Model.Coef, math.Inf(1))
		if !r.Converged || len(r.Rows) != c.set.Len() || worst > 1e-5*size || math.Abs(floats.Sum(r.Model.Coef)) > 1e-9*size {
			t.Errorf("%s, C = %g: an α is off by %g of %g after %d steps", c.kernel, c.c, worst, size, r.Iterations)
		}
	}
}

func TestLogisticGivesTheLikeliestOfManyClasses(t *testing.T) {
	iris := load(t, "data/iris.csv")
	exact := must(must(engine.Fit(t.Context(), kernel("rbf"), iris, logisticOptions(10))).Model.PredictData(t.Context(), iris.X))
	for i, class := range exact.Class {
		if p := exact.Probabilities.Row(i); floats.MaxIdx(p) != class || math.Abs(floats.Sum(p)-1) > 1e-9 {
			t.Fatalf("row %d gets class %d from %v", i, class, p)
		}
	}
	o := logisticOptions(10)
	o.Approx = engine.Approximation{Method: engine.Nystrom, Size: iris.Len()}
	whole := must(must(engine.Fit(t.Context(), kernel("rbf"), iris, o)).Model.PredictData(t.Context(), iris.X))
	if off := floats.Distance(whole.Decision, exact.Decision, math.Inf(1)); off > 1e-4 || exact.Accuracy(iris.Y) < 0.95 {
		t.Errorf("with every point a centre, f is off by %g; the accuracy is %g", off, exact.Accuracy(iris.Y))
	}
}

func TestLogisticSaysWhatToDoWhereItCannotFit(t *testing.T) {
	many, _, err := datasets.Generate("moons", datasets.Recipe{N: 10_001, Noise: 0.3})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := engine.Fit(t.Context(), kernel("rbf"), many, logisticOptions(1)); !strings.Contains(fmt.Sprint(err), "nystrom") {
		t.Errorf("past the limit: %v", err)
	}
	if r, err := engine.Fit(t.Context(), kernel("linear"), many, logisticOptions(1)); err != nil || !r.Converged {
		t.Errorf("the linear kernel has no limit: %v", err)
	}
	_, err = engine.Fit(t.Context(), kernel("-rbf"), load(t, "reference/moons.csv"), logisticOptions(100))
	if !strings.Contains(fmt.Sprint(err), "no minimum") {
		t.Errorf("a kernel that is not valid: %v", err)
	}
}
