package analysis

import (
	"math"
	"slices"
	"strings"
	"testing"

	"kernellab/datasets"
	"kernellab/internal/experiment"
)

func experimentOf(t *testing.T, flags string) experiment.Experiment {
	t.Helper()
	e, err := experiment.Default().With(strings.Fields(flags)...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestALearningCurveEndsAtTheExperimentsOwnScore(t *testing.T) {
	for _, flags := range []string{
		"--data wine --machine logistic", "--data visits --group patient", "--data promoters --kernel kmer",
		"--data wave --held-out 0 --folds forward", "--data co2",
	} {
		w, e, drafts := NewWorkspace(), experimentOf(t, flags), 0
		curve, err := w.LearningCurve(t.Context(), e, func(*LearningCurve) { drafts++ })
		score, scoreErr := w.Score(t.Context(), e)
		if err != nil || scoreErr != nil {
			t.Fatal(flags, err, scoreErr)
		}
		if last := curve.Points[len(curve.Points)-1]; math.Abs(last.HeldOut-score.Sought.Value) > 1e-9 || drafts != len(curve.Points) {
			t.Errorf("%s ends at %g after %d drafts, and its score is %g", flags, last.HeldOut, drafts, score.Sought.Value)
		}
	}
}

func TestALearningCurveTellsWhetherMoreDataHelps(t *testing.T) {
	for flags, helps := range map[string]bool{"--data friedman --n 80": true, "--data wave --n 200 --kernel linear": false} {
		curve, err := NewWorkspace().LearningCurve(t.Context(), experimentOf(t, flags), func(*LearningCurve) {})
		if err != nil {
			t.Fatal(err)
		}
		if d := curve.Doubling(); d.Helped != helps {
			t.Errorf("%s: from %+v to %+v", flags, d.Half, d.Whole)
		}
	}
}

func TestSmallerSamplesKeepGroupsWholeAndTheLatestTimes(t *testing.T) {
	s := datasets.Set{X: datasets.Points{Dim: 1, Values: []float64{0, 1, 2, 3, 4, 5}}, Target: make([]float64, 6)}
	s.Times, s.Groups = []float64{5, 0, 4, 1, 3, 2}, []int{0, 0, 1, 1, 2, 2}
	if got := portion(s, 3, datasets.Forward, 1).Times; !slices.Equal(got, []float64{5, 4, 3}) {
		t.Errorf("the times are %v", got)
	}
	if got := portion(s, 3, datasets.Grouped, 1).Groups; len(got) != 4 || got[0] != got[1] || got[2] != got[3] {
		t.Errorf("the groups are %v", got)
	}
}

func TestThePartsOfTheErrorAddUpToThatOnNewPoints(t *testing.T) {
	w := NewWorkspace()
	for gamma, biased := range map[string]bool{"0.02": true, "10": false} {
		e, measured := experimentOf(t, "--data wave --n 30 --noise 0.3 --held-out 1000 --gamma "+gamma), 0.0
		d, err := w.Decompose(t.Context(), e)
		const seeds = 30
		for range seeds {
			e.Seed++
			score, scoreErr := w.Score(t.Context(), e)
			if err != nil || scoreErr != nil {
				t.Fatal(err, scoreErr)
			}
			measured += score.Sought.Value * score.Sought.Value / seeds
		}
		if math.Abs(d.Error/measured-1) > 0.15 || d.Bias > d.Variance != biased {
			t.Errorf("γ = %s gives %+v, and other samples the error %g", gamma, d, measured)
		}
	}
}

func TestTheErrorPeaksWhereTheFeaturesJustFitUnlessThereIsAPenalty(t *testing.T) {
	w, e := NewWorkspace(), experimentOf(t, "../../testdata/reference/hills.csv --machine ridge --approx neurons")
	at := func(size int, lambda float64) float64 {
		e.Approx.Size = size
		p, err := w.DescentAt(t.Context(), e.WithMainValue(lambda), 40)
		if err != nil {
			t.Fatal(err)
		}
		return p.HeldOut
	}
	few, peak, many, penalised := at(20, NoPenalty), at(40, NoPenalty), at(1000, NoPenalty), at(40, 0.1)
	if peak < 2*few || math.Abs(many-2.4) > 0.4 || math.Abs(penalised-2.6) > 0.4 {
		t.Errorf("the errors are %g, %g and %g, and with a penalty %g", few, peak, many, penalised)
	}
}
