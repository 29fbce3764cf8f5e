package analysis_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/experiment"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func parse(t *testing.T, flags string) experiment.Experiment {
	t.Helper()
	e, err := experiment.Default().With(strings.Fields(flags)...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestEditsChangeACopy(t *testing.T) {
	w, e := analysis.NewWorkspace(), parse(t, "--data xor4")
	before, _ := w.Data(t.Context(), e.Source)
	original := slices.Clone(before.Raw.Points().Values)
	e.Edits = e.Edits.Add(5, 6, 1).Move(1, 0, 0).Move(1, 7, 8).Label(1, 0).Delete(0)
	after, err := w.Data(t.Context(), e.Source)
	if err != nil || e.Edits.Len() != 4 {
		t.Fatal(e.Edits, err)
	}
	if s := after.Train; s.Len() != 4 || !slices.Equal(s.Points().Row(0), []float64{7, 8}) ||
		s.Y[0] != 0 || !slices.Equal(s.Points().Row(3), []float64{5, 6}) || s.Y[3] != 1 {
		t.Errorf("%+v", s)
	}
	if !slices.Equal(before.Raw.Points().Values, original) {
		t.Error("the unedited points changed")
	}
}

func TestScalingSeesOnlyTrainingRows(t *testing.T) {
	d, err := analysis.NewWorkspace().Data(t.Context(), parse(t, "--n 10 --scale minmax").Source)
	if err != nil {
		t.Fatal(err)
	}
	if train, held := slices.Max(d.Train.Points().Values), slices.Max(d.HeldOut.Points().Values); train != 1 || held <= 1 {
		t.Errorf("largest training value %v, held out %v", train, held)
	}
}

func TestThreeComponentsKeepAThreeDimensionalFeatureSpace(t *testing.T) {
	w, e := analysis.NewWorkspace(), parse(t, "")
	s := must(w.Data(t.Context(), e.Source)).Train
	lift, share, err := w.ComponentLift(t.Context(), e.Source, "dot^2")
	components, exact := must(must(lift, err).Apply(t.Context(), s.Points())), must(geometry.Squares().Apply(t.Context(), s.Points()))
	for i := 1; i < s.Len(); i++ {
		if got, want := floats.Distance(components.Row(i), components.Row(0),
			2), floats.Distance(exact.Row(i), exact.Row(0), 2); math.Abs(got-want) > 1e-5 || share < 0.99999 {
			t.Fatalf("distance %v, want %v; share %v", got, want, share)
		}
	}
}

func TestGrowingRankCurvesEndAsTheWholeOnes(t *testing.T) {
	r := analysis.RankRequest{
		Source: experiment.Normal(40, 2, 1), Sizes: []int{5, 20, 40}, First: 1,
		Kernels: []engine.Kernel{experiment.Kernel("poly(degree=3)"), experiment.Kernel("rbf(gamma=5)")},
	}
	var drafts [][]analysis.RankCurve
	grown := must(analysis.NewWorkspace().GrowRankCurves(t.Context(), r, func(c []analysis.RankCurve) { drafts = append(drafts, c) }))
	whole := must(analysis.NewWorkspace().RankCurves(t.Context(), r))
	for i, want := range [][]analysis.Rank{{{N: 5, Rank: 5}, {N: 20, Rank: 10}, {N: 40, Rank: 10}},
		{{N: 5, Rank: 5}, {N: 20, Rank: 20}, {N: 40, Rank: 40}}} {
		if !slices.Equal(grown[i].Ranks, want) || !slices.Equal(whole[i].Ranks, want) {
			t.Errorf("%s: %v and %v, want %v", r.Kernels[i], grown[i].Ranks, whole[i].Ranks, want)
		}
	}
	if len(drafts[0][0].Ranks) != 2 {
		t.Errorf("the first draft was changed afterwards: %v", drafts[0][0].Ranks)
	}
}

func TestASweepEndsOnTheCellsOfTune(t *testing.T) {
	w, e := analysis.NewWorkspace(), parse(t, "--n 30 --noise 0.4")
	sweep, cells := must(w.Sweep(t.Context(), e, analysis.Search{Folds: 3},
		func(*analysis.Sweep) {})), must(w.Tune(t.Context(), e, analysis.Search{Folds: 3})).Cells
	for i, column := range cells {
		for j, cell := range column {
			if got := sweep.Cells[i][j].Accuracy; got != cell.Accuracy {
				t.Errorf("%s at C = %g: %v, want %v", cell.Kernel, cell.C, got, cell.Accuracy)
			}
		}
	}
}

func TestATraceCanBeReplayed(t *testing.T) {
	w, e := analysis.NewWorkspace(), parse(t, "--n 20")
	want := must(w.Trace(t.Context(), e)).Steps[2].Objective
	if got := must(w.FitAfter(t.Context(), e, 3)).Objective; math.Abs(got-want) > 1e-12 {
		t.Errorf("the objective after three steps is %v, want %v", got, want)
	}
}
