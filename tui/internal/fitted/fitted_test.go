package fitted

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

func plotOf(t *testing.T, flags string, k Key) *Plot {
	t.Helper()
	e, err := experiment.Default().With(strings.Fields(flags)...)
	if err != nil {
		t.Fatal(err)
	}
	w := analysis.NewWorkspace()
	fit, err := w.Fit(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	k.Framing = Framing{Source: e.Source, Size: image.Pt(60, 20), Placing: Automatic}
	p, err := New(t.Context(), w, fit, k)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestACurveIsInTheFeaturesOwnUnits(t *testing.T) {
	p := plotOf(t, "--data co2 --n 50 --scale standard", Key{})
	across, f := p.columns[0].values, p.columns[1].values
	for row, year := range p.Places.X {
		at, _ := slices.BinarySearch(across, year)
		if year < 1958 || year > 1992 || math.Abs(f[at]-p.Fit.Train.Decision[row]) > 0.3 {
			t.Errorf("in %g the curve is at %g, and the model at %g", year, f[at], p.Fit.Train.Decision[row])
		}
	}
	if p.Outside != 1 {
		t.Errorf("a share of %g of the later years is drawn past the training points", p.Outside)
	}
}

func TestFarFromThePointsTheBandIsThePriors(t *testing.T) {
	const flags = "--data wave --n 20 --machine gp --gamma 2"
	posterior, prior := plotOf(t, flags, Key{Reach: 2}), plotOf(t, flags, Key{Reach: 2, Prior: true})
	scale := posterior.Fit.Model.TargetScale
	if math.Abs(posterior.Std[1]-scale) > 1e-9 || prior.Std != [2]float64{scale, scale} || posterior.Std[0] > scale/2 {
		t.Errorf("the target's std is %g, the posterior's %v and the prior's %v", scale, posterior.Std, prior.Std)
	}
}

func TestAHeatMapHasTheModelsValuesUnderThePoints(t *testing.T) {
	p := plotOf(t, "--data surface --n 60 --scale standard", Key{})
	c := p.Chart()
	for row, f := range p.Fit.Train.Decision {
		if drawn := c.Heat.At(c.X.Share(p.Places.X[row]), 1-c.Y.Share(p.Places.Y[row])); math.Abs(drawn-f) > 0.02 {
			t.Errorf("row %d has f = %g, and the map %g", row, f, drawn)
		}
	}
}

func TestEveryRowOfATableFillsItsHeader(t *testing.T) {
	for _, flags := range []string{"wave --machine gp", "wave --machine oneclass", "surface --machine svr", "iris --machine oneclass"} {
		table := plotOf(t, "--n 12 --data "+flags, Key{Draws: 2}).Table()
		for _, row := range table.Rows {
			if len(row) != len(table.Header) {
				t.Fatalf("%s: a row has %d cells under %v", flags, len(row), table.Header)
			}
		}
	}
}

func TestOnlyTheMarkedPointsAreDrawn(t *testing.T) {
	for marked, want := range map[int]int{0: 5, 2: 2, 9: 5} {
		if got := plotOf(t, "--data wave --n 5", Key{Marked: marked}).scatter()[0].X; len(got) != want {
			t.Errorf("with %d marked, %d points are drawn, want %d", marked, len(got), want)
		}
	}
}
