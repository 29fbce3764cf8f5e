package engine_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
)

func byHand() datasets.Set {
	return twoClasses(2, []int{0, 0, 0, 1, 1, 1}, 1, 1, 0, 1, 1, 0, 3, 3, 4, 3, 3, 4)
}

func TestTheMarginByHand(t *testing.T) {
	for _, spec := range []string{"linear", "poly(degree=1)"} {
		r := must(engine.Fit(t.Context(), kernel(spec), byHand(), engine.Options{C: 1000}))
		// Without a point inside the margin, the dual's minimum is −½‖w‖².
		if width := 2 / math.Sqrt(-2*r.Objective); math.Abs(width-2*math.Sqrt2) > 1e-5 || !slices.Equal(r.Rows, []int{0, 3}) {
			t.Errorf("%s: width %v with rows %v", spec, width, r.Rows)
		}
		w, b, ok := r.Model.Weights(0, 1, datasets.Scaler{})
		if ok != (spec == "linear") || ok && !floats.EqualApprox(append(w, b), []float64{0.5, 0.5, -2}, 1e-5) {
			t.Errorf("%s: w = %v, b = %v", spec, w, b)
		}
	}
}

func TestWeightsTakeTheFilesOwnUnits(t *testing.T) {
	raw := byHand()
	scaler, scaled := datasets.NewScaler(datasets.Standard, raw.Points()), raw
	scaled.X = scaler.Apply(raw.Points())
	m := must(engine.Fit(t.Context(), engine.Linear(), scaled, engine.Options{})).Model
	w, b, _ := m.Weights(0, 1, scaler)
	for i, f := range must(m.PredictData(t.Context(), scaled.Points())).Decision {
		if got := floats.Dot(w, raw.Points().Row(i)) + b; math.Abs(got-f) > 1e-12 {
			t.Errorf("row %d: %v, want %v", i, got, f)
		}
	}
}

func TestTheStepsAddUpToTheModel(t *testing.T) {
	for _, spec := range []string{"linear", "rbf"} {
		s, alphas, bias := generate("moons", 50, 0.3), make([]float64, 50), 0.0
		floats.AddConst(5, s.Points().Values)
		r := must(engine.Fit(t.Context(), kernel(spec), s, engine.Options{Trace: func(step engine.Step) {
			alphas[step.Rows[0]], alphas[step.Rows[1]], bias = step.Alphas[0], step.Alphas[1], step.Bias
		}}))
		for v, row := range r.Rows {
			alphas[row] -= math.Abs(r.Model.Coef[v])
		}
		if floats.Norm(alphas, 1) != 0 || math.Abs(bias-r.Model.Bias[0]) > 1e-9 {
			t.Errorf("%s: the steps miss by %v, and end at b = %v, not %v", spec, alphas, bias, r.Model.Bias[0])
		}
	}
}

func TestTiesAreRelativeToTheTerms(t *testing.T) {
	for _, unit := range []float64{1e-9, 1e-3, 1, 1e3} {
		s := twoClasses(1, []int{0, 1}, -unit, unit)
		m := must(engine.Fit(t.Context(), kernel("poly(degree=3, coef0=0)"), s, engine.Options{})).Model
		if got := must(m.PredictData(t.Context(), points(1, -unit, 0, unit/10, unit))).Class; !slices.Equal(got, []int{0, 0, 1, 1}) {
			t.Errorf("in units of %v: %v", unit, got)
		}
	}
	// 0.1 + 0.2 − 0.3 is not zero in floating point.
	for _, size := range []float64{1, 1 << 20} {
		m := &engine.Model{Kernel: kernel("1 + 0*dot"), Classes: []string{"a", "b"}, Support: points(1, 1, 1),
			Counts: []int{0, 2}, Coef: []float64{0.1 * size, 0.2 * size}, Bias: []float64{-0.3 * size}}
		if p := must(m.PredictData(t.Context(), points(1, 1))); p.Decision[0] <= 0 || p.Class[0] != 0 {
			t.Errorf("terms of size %v: %+v", size, p)
		}
	}
}
