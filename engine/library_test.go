package engine_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
)

func points(dim int, values ...float64) datasets.Points {
	return datasets.Points{Dim: dim, Values: values}
}

func errorOf[T any](_ T, err error) error { return err }

// entries calls every function that takes a kernel and points.
func entries(ctx context.Context, k engine.Kernel, s datasets.Set) map[string]error {
	return map[string]error{
		"Gram":          errorOf(engine.GramOf(ctx, k, s.Points())),
		"Cross":         errorOf(engine.CrossOf(ctx, k, points(1, 1), s.Points())),
		"NewSpectrum":   errorOf(engine.SpectrumOf(ctx, k, s.Points(), 0)),
		"Rank":          errorOf(engine.RankOf(ctx, k, s.Points(), 0)),
		"Fit":           errorOf(engine.Fit(ctx, k, s, engine.Options{})),
		"Validate":      errorOf(engine.Validate(ctx, k, s, engine.Folds{}, engine.Options{})),
		"Tune":          errorOf(engine.Tune(ctx, s, engine.Grid{Kernels: []engine.Kernel{k}, Values: []float64{1}})),
		"NewGrid":       errorOf(engine.NewGrid(k, s, engine.Options{})),
		"NewComponents": errorOf(engine.NewComponents(ctx, k, s.Points(), 1)),
	}
}

func TestPointsThatAreNotFiniteAreRefused(t *testing.T) {
	ctx, good := t.Context(), twoClasses(1, []int{0, 0, 1, 1}, 0, 1, 3, 4)
	for _, v := range []float64{math.NaN(), math.Inf(-1)} {
		bad := twoClasses(1, good.Y, 0, 1, v, 4)
		for _, spec := range []string{"rbf", "rbf(gamma=1)", "laplace", "linear", "sigmoid"} {
			k := kernel(spec)
			errs := entries(ctx, k, bad)
			errs["Predict"] = errorOf(must(engine.Fit(ctx, k, good, engine.Options{})).Model.PredictData(ctx, bad.Points()))
			errs["Project"] = errorOf(must(engine.NewComponents(ctx, k, good.Points(), 1)).Project(ctx, bad.Points()))
			errs["PrincipalAxes"] = errorOf(engine.PrincipalAxes(ctx, bad.Points(), 1))
			errs["FeatureMap"] = errorOf(must(engine.NewFeatureMap(engine.Linear(), 1)).Apply(bad.Points()))
			for name, err := range errs {
				if err == nil || !strings.Contains(err.Error(), "not finite: row 3") {
					t.Errorf("%s with %s and %v: %v", name, spec, v, err)
				}
			}
		}
	}
	if err := errorOf(engine.GramOf(ctx, engine.Linear(), points(2, 1, 2, 3))); err == nil {
		t.Error("half a point was accepted")
	}
}

func TestZeroValuesGiveErrors(t *testing.T) {
	var k engine.Kernel
	ctx, s := t.Context(), twoClasses(1, []int{0, 0, 1, 1}, 0, 1, 3, 4)
	errs := entries(ctx, k, s)
	errs["WithParam"] = errorOf(k.WithParam(0, 1))
	errs["Resolve"] = errorOf(k.ResolveOn(s.Points()))
	errs["NewFeatureMap"] = errorOf(engine.NewFeatureMap(k, 1))
	errs["Predict"] = errorOf(new(engine.Model).PredictData(ctx, s.Points()))
	errs["Project"] = errorOf(new(engine.Components).Project(ctx, s.Points()))
	errs["Apply"] = errorOf(new(engine.FeatureMap).Apply(s.Points()))
	errs["an unknown scaling"] = errorOf(engine.Validate(ctx, engine.Linear(), s, engine.Folds{Scaling: "zscore"}, engine.Options{}))
	for name, err := range entries(ctx, engine.Linear(), datasets.Set{}) {
		errs[name+" without points"] = err
	}
	for name, err := range errs {
		if _, panicked := errors.AsType[*engine.PanicError](err); err == nil || panicked {
			t.Errorf("%s: %v", name, err)
		}
	}
	rule, proved := k.Proof()
	if proved || rule+k.String()+k.Formula()+k.Name()+k.NumPy() != "" || k.Params() != nil ||
		k.ParamSpecs() != nil || k.Conversions() != nil || k.Dimension(2).String() != "unknown" {
		t.Error("the zero kernel describes itself as something")
	}
}

func TestALinearModelNeedNotBeBalanced(t *testing.T) {
	for _, spec := range []string{"linear", "dot", "1*linear"} {
		m := &engine.Model{Kernel: kernel(spec), Classes: []string{"a", "b"},
			Support: points(1, 1, 2), Counts: []int{1, 1}, Coef: []float64{1, 1}, Bias: []float64{0}}
		if f := must(m.PredictData(t.Context(), points(1, 3))).Decision[0]; f != 9 {
			t.Errorf("%s: f(3) = %v", spec, f)
		}
	}
}

func TestTuneGoesOnPastAKernelThatFails(t *testing.T) {
	s := generate("moons", 40, 0.1)
	for spec, want := range map[string]string{"x1*z2": "not symmetric", "x3*z3": "only 2 coordinates", "log(dot)": "not a number"} {
		cells := must(engine.Tune(t.Context(), s, engine.Grid{Kernels: []engine.Kernel{kernel(spec), kernel("rbf"), {}}, Values: []float64{1}}))
		if best, _ := engine.Best(cells); best != 1 || cells[1][0].Accuracy < 0.8 ||
			cells[2][0].Err == nil || !strings.Contains(cells[0][0].Err.Error(), want) {
			t.Errorf("%s: %+v", spec, cells)
		}
	}
}

func TestConstructorsAgreeWithSpecs(t *testing.T) {
	for want, k := range map[string]engine.Kernel{
		"linear": engine.Linear(), "poly(degree=3, gamma=0.5, coef0=0)": must(engine.Polynomial(3, 0.5, 0)),
		"rbf": must(engine.RBF(0)), "laplace(gamma=2)": must(engine.Laplace(2)), "sigmoid(gamma=1, coef0=-1)": must(engine.Sigmoid(1, -1)),
	} {
		if k.String() != want {
			t.Errorf("%s, want %s", k, want)
		}
	}
	for i, err := range []error{errorOf(engine.RBF(-1)), errorOf(engine.RBF(math.NaN())),
		errorOf(engine.Polynomial(0, 1, 1)), errorOf(engine.Sigmoid(0, 1))} {
		if err == nil {
			t.Errorf("bad parameters %d were accepted", i)
		}
	}
}

func TestAGoFunctionIsAKernel(t *testing.T) {
	ctx, s := t.Context(), generate("moons", 70, 0.2)
	own := engine.KernelFunc("bump", func(x, z []float64) float64 { return math.Exp(-floats.Distance(x, z, 2)) })
	typed := kernel("exp(-dist)")
	if !mat.EqualApprox(must(engine.GramOf(ctx, own, s.Points())), must(engine.GramOf(ctx, typed, s.Points())), 1e-14) {
		t.Error("the Gram matrices differ")
	}
	a, b := must(engine.Fit(ctx, own, s, engine.Options{Tolerance: 1e-9})), must(engine.Fit(ctx, typed, s, engine.Options{Tolerance: 1e-9}))
	if a.Verdict != engine.Unrefuted ||
		!floats.EqualApprox(must(a.Model.PredictData(ctx, s.Points())).Decision, must(b.Model.PredictData(ctx, s.Points())).Decision, 1e-7) {
		t.Errorf("the fits differ, with verdict %s", a.Verdict)
	}
	skewed := engine.KernelFunc("skewed", func(x, z []float64) float64 { return x[0] * z[1] })
	if err := errorOf(engine.Fit(ctx, skewed, s, engine.Options{})); err == nil ||
		!strings.Contains(err.Error(), "skewed(x, z) is not symmetric") {
		t.Errorf("an asymmetric function: %v", err)
	}
}

func TestParamSpecsDescribeEveryParameter(t *testing.T) {
	var specs []engine.ParamSpec
	for _, name := range engine.KernelNames(datasets.KindPoints) {
		k := kernel(name)
		for i, spec := range k.ParamSpecs() {
			if p := k.Params()[i]; p.Name != spec.Name || p.Value != spec.Default {
				t.Errorf("%s has %v, described as %s = %v", name, p, spec.Name, spec.Default)
			}
		}
		specs = append(specs, k.ParamSpecs()...)
	}
	for _, m := range engine.Machines() {
		if named, ok := engine.MachineNamed(m.Name()); !ok || named != m {
			t.Errorf("%s is not found by its name", m)
		}
		specs = append(specs, m.Params()...)
	}
	for _, spec := range specs {
		if slices.Contains([]string{spec.Symbol, spec.Short, spec.Summary, spec.Help}, "") ||
			!slices.IsSorted(spec.Steps) || len(spec.Usual) < 2 {
			t.Errorf("incomplete: %+v", spec)
		}
		if spec.Check(math.NaN()) == nil || spec.Check(spec.Default) != nil && !spec.Auto {
			t.Errorf("%s accepts NaN or refuses its default", spec.Name)
		}
		for _, v := range spec.Usual {
			if spec.Check(v) != nil || !slices.Contains(spec.Steps, v) {
				t.Errorf("%s = %v is no valid step", spec.Name, v)
			}
		}
	}
	for _, c := range kernel("rbf(gamma=0.125)").Conversions() {
		if want := map[string]float64{"width": 8, "sigma": 2}[c.Name]; c.Value != want {
			t.Errorf("%+v", c)
		}
	}
}

func TestTheGridFollowsTheData(t *testing.T) {
	s := twoClasses(1, []int{0, 1}, -10, 10)
	for spec, want := range map[string][2]string{
		"rbf(gamma=7)": {"rbf(gamma=0.0001)", "rbf(gamma=3)"}, "poly": {"poly(degree=1)", "poly(degree=8)"}, "linear": {"linear", "linear"},
	} {
		g := must(engine.NewGrid(kernel(spec), s, engine.Options{}))
		if got := [2]string{g.Kernels[0].String(), g.Kernels[len(g.Kernels)-1].String()}; got != want ||
			g.Values[0] != 0.03 || g.Values[9] != 1000 {
			t.Errorf("%s: %v and %v", spec, got, g.Values)
		}
	}
}

func TestOptionsSetParametersByName(t *testing.T) {
	s := generate("moons", 40, 0.3)
	a := must(engine.Fit(t.Context(), kernel("rbf"), s, engine.Options{C: 7}))
	b := must(engine.Fit(t.Context(), kernel("rbf"), s, engine.Options{Params: []engine.Param{{Name: "C", Value: 7}}}))
	if a.Objective != b.Objective || slices.Max(b.Model.Coef) != 7 {
		t.Errorf("objectives %v and %v", a.Objective, b.Objective)
	}
	if errorOf(engine.Fit(t.Context(), kernel("rbf"), s, engine.Options{Params: []engine.Param{{Name: "cost", Value: 7}}})) == nil {
		t.Error("an unknown parameter was accepted")
	}
}

func TestErrorsLeaveSettingsToTheFrontEnd(t *testing.T) {
	s := twoClasses(1, []int{0, 1}, 3000, -2000)
	style := func(s advice.Setting) string { return "<" + s.Name + " " + s.Value + ">" }
	for want, err := range map[string]error{
		"(<scale standard>)": errorOf(engine.Fit(t.Context(), kernel("poly(degree=50)"), s, engine.Options{})),
		"with <label >":      errorOf(engine.Fit(t.Context(), kernel("rbf"), s.Select([]int{0}), engine.Options{})),
	} {
		if got := advice.Say(err, style); !strings.Contains(got, want) || strings.Contains(err.Error(), "--") {
			t.Errorf("%s; want %s", got, want)
		}
	}
}

func TestAPanicKeepsItsStack(t *testing.T) {
	var log bytes.Buffer
	done := make(chan error)
	client := engine.NewPool(engine.PoolOptions{Log: slog.New(slog.NewTextHandler(&log, nil))}).Client()
	client.Go(t.Context(), func(context.Context) error { panic("on purpose") }, func(err error) { done <- err })
	failure, ok := errors.AsType[*engine.PanicError](<-done)
	if !ok || failure.Error() != "internal error: on purpose" || !strings.Contains(log.String(), t.Name()) {
		t.Errorf("%v, with the log %q", failure, log.String())
	}
}
