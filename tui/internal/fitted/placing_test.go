package fitted

import (
	"image"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/plot"
)

func mapOf(t *testing.T, flags string, k Framing) (*Map, *analysis.Fit) {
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
	k.Source = e.Source
	m, err := newMap(t.Context(), w, fit, k)
	if err != nil {
		t.Fatal(err)
	}
	return m, fit
}

func automatic() Framing { return Framing{Size: image.Pt(51, 15), Placing: Automatic} }

func TestEachPointsCellIsOnItsTrueSide(t *testing.T) {
	for _, kernel := range []string{"rbf", "linear", "poly(degree=3)", "sigmoid", "rbf(gamma=100)"} {
		m, fit := mapOf(t, "--data cancer --n 200 --kernel "+kernel, automatic())
		for i, class := range fit.Train.Class {
			cell, inside := plot.Cell(m.Chart(), m.Cells(), m.Places.X[i], m.Places.Y[i])
			if !inside || int(m.Regions.Class[cell.X*plot.DotsAcross]) != class || int(m.Regions.Class[cell.X*plot.DotsAcross+1]) != class {
				t.Fatalf("%s: row %d with f = %g is in cell %v", kernel, i+1, fit.Train.Decision[i], cell)
			}
		}
	}
}

func TestUpIsWhatRemainsApartFromF(t *testing.T) {
	m, fit := mapOf(t, "--data cancer --n 200 --kernel linear", automatic())
	up := make([]float64, len(m.Places.Y))
	for i, y := range m.Places.Y {
		up[i] = math.Sinh(y)
	}
	if r := stat.Correlation(up, fit.Train.Decision, nil); !(math.Abs(r) < 1e-9) {
		t.Errorf("up has a correlation of %g with f", r)
	}
}

func TestSectorsAgreeWithTheVotesAndTheMargins(t *testing.T) {
	for _, flags := range []string{"--data wine", "--data iris --kernel linear -C 0.01", "--data blobs --classes 5 --noise 2",
		"--data blobs --classes 4 --kernel poly"} {
		_, fit := mapOf(t, flags, automatic())
		leads, err := fit.Model.Leads(t.Context(), fit.Data.Train.Points(), fit.Train.Class)
		if err != nil {
			t.Fatal(err)
		}
		layout := geometry.NewSectors(fit.Train.Class, leads)
		for i, lead := range fit.Train.Decision {
			class, beyond := layout.At(layout.Places().X[i], layout.Places().Y[i])
			if class != fit.Train.Class[i] || beyond != (lead > 1) && math.Abs(lead-1) > 1e-9 {
				t.Fatalf("%s: row %d wins for class %d by %g, and lies in %d (past the margin: %t)",
					flags, i+1, fit.Train.Class[i], lead, class, beyond)
			}
		}
	}
}

func TestASliceCountsThePointsThatItPlacesRightly(t *testing.T) {
	k := automatic()
	k.Placing, k.Axes = InSlice, geometry.Axes{Columns: true}
	m, fit := mapOf(t, "--data wine", k)
	right := 0.0
	for i, class := range fit.Train.Class {
		x, y := m.Window.X.Share(m.Places.X[i]), 1-m.Window.Y.Share(m.Places.Y[i])
		if int(m.Regions.Class[int(y*float64(m.Regions.H))*m.Regions.W+int(x*float64(m.Regions.W))]) == class {
			right += 1 / float64(len(fit.Train.Class))
		}
	}
	if m.Agreement > 0.95 || math.Abs(m.Agreement-right) > 0.03 {
		t.Errorf("the share is given as %g, and is %g in the picture", m.Agreement, right)
	}
}

func TestASmallPlotIsFilledByItsPoints(t *testing.T) {
	m, _ := mapOf(t, "--data rings", Framing{Size: image.Pt(37, 4), Bare: true, Fill: true})
	if share := m.Window.X.Share(floats.Max(m.Places.X)) - m.Window.X.Share(floats.Min(m.Places.X)); share < 0.9 {
		t.Errorf("the points take %g of the width", share)
	}
}
