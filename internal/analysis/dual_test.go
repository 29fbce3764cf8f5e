package analysis_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/internal/analysis"
)

func within(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Errorf("%s is %v, not %v", what, got, want)
	}
}

func TestTheDualOfSixPointsIsAsByHand(t *testing.T) {
	d := must(analysis.NewWorkspace().Dual(t.Context(), parse(t, "--data hand --kernel linear -C 1000"), analysis.LastStep))
	got := slices.Concat(d.Alpha, d.Weights, []float64{d.Bias, d.Width(), d.Primal[0], d.Primal[d.Step], d.Dual[d.Step]})
	if want := []float64{0.25, 0.25, 0, 0, 0, 0, 0.5, 0.5, -2, math.Sqrt(8), 6000, 0.25, 0.25}; !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("got %v, not %v", got, want)
	}
}

func TestEachStepHasThePrimalAndDualOfItsAlphas(t *testing.T) {
	for _, flags := range []string{"--n 30 -C 3", "--data separable --n 12 --kernel linear -C 1000", "--data rings --n 20 --kernel poly"} {
		w, e := analysis.NewWorkspace(), parse(t, flags)
		last := must(w.Dual(t.Context(), e, analysis.LastStep))
		within(t, "the last gap, as a share", last.Gap()/last.Dual[last.Step], 0, 1e-3)
		for _, step := range []int{1, 2, last.Steps / 2, last.Steps} {
			d, hinge := must(w.Dual(t.Context(), e, step)), 0.0
			for i, class := range d.Data.Train.Y {
				hinge += max(0, 1-float64(2*class-1)*d.Fit.Train.Decision[i])
			}
			within(t, "the primal", d.Primal[d.Step], d.Norm*d.Norm/2+e.MainValue()*hinge, 1e-8)
			within(t, "the dual", d.Dual[d.Step], floats.Sum(d.Alpha)-d.Norm*d.Norm/2, 1e-8)
		}
	}
}

func TestYourLineOnSixPoints(t *testing.T) {
	w, e := analysis.NewWorkspace(), parse(t, "--data hand -C 1000")
	y := must(w.YourLine(t.Context(), e, analysis.Line{Angle: 90})) // x₁ = 2
	within(t, "the margin", y.Width(y.Yours), 2, 1e-12)
	within(t, "the cost", y.Yours.Cost, 0.5, 1e-9)
	within(t, "the best angle", y.Best.Angle, 135, 1e-5)
	within(t, "the best margin", y.Width(y.Best), math.Sqrt(8), 1e-5)
	if y = must(w.YourLine(t.Context(), e, analysis.Line{Angle: 90, Shift: 1})); !slices.Equal(y.Yours.Mistakes, []int{0, 4}) ||
		y.Yours.Empty != 0 {
		t.Errorf("x₁ = 1 passes through rows 1 and 5: %+v", y.Yours)
	}
	if y = must(w.YourLine(t.Context(), parse(t, "--data xor4"), analysis.Line{})); !y.NoBest {
		t.Errorf("xor4 has a best line: %+v", y.Best)
	}
}

func TestNoLineCostsLessThanTheSVMs(t *testing.T) {
	for _, flags := range []string{"--n 40", "--n 41 --balanced -C 0.05",
		"--data separable --n 12 -C 100", "--data blobs --classes 2 --noise 2 --scale minmax"} {
		w, e := analysis.NewWorkspace(), parse(t, flags+" --kernel linear")
		least := -must(w.Fit(t.Context(), e)).Objective
		for angle := -180.0; angle < 180; angle += 15 {
			y := must(w.YourLine(t.Context(), e, analysis.Line{Angle: angle, Shift: angle / 400}))
			within(t, "the best line's cost", y.Best.Cost, least, 1e-3)
			if y.Yours.Cost < y.Best.Cost {
				t.Errorf("%s: %+v beats %+v", flags, y.Yours, y.Best)
			}
		}
	}
}

func TestBumpsAddUpToF(t *testing.T) {
	for _, flags := range []string{"", "--data hand --kernel poly", "--data cancer --n 80"} {
		b := must(analysis.NewWorkspace().Bumps(t.Context(), parse(t, flags), analysis.Line{Angle: 30, Shift: 0.2}, -1, 7))
		for i := 0; i < len(b.T); i += 40 {
			sum, x := b.Fit.Model.Bias[0], b.Ray.At(b.T[i])
			for _, bump := range b.Bumps {
				sum += bump.Values[i]
			}
			if b.Rest != nil {
				sum += b.Rest[i]
			}
			f := must(b.Fit.Model.PredictData(t.Context(), datasets.Points{Dim: len(x), Values: x})).Decision[0]
			within(t, "the sum", sum, f, 1e-9)
			within(t, "f", b.F[i], f, 1e-9)
		}
	}
}
