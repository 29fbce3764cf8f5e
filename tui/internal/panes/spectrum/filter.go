package spectrum

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
)

const lambdaName = "lambda"

// filter is what ridge does to a spectrum: of the direction with eigenvalue μ, it keeps the share μ/(μ + λ).
type filter struct {
	lambda float64
	kept   []float64
	above  int // the eigenvalues above λ
}

// newFilter returns nil where the machine has no λ, or the kernel is not valid and so the shares are no shares.
func newFilter(s view, spectrum *analysis.Spectrum) *filter {
	if !s.Experiment.HasParam(lambdaName) || s.Get("kept") == "hidden" || spectrum.Verdict == engine.Refuted {
		return nil
	}
	f := &filter{lambda: s.Experiment.MainValue(), kept: make([]float64, len(spectrum.Eigenvalues))}
	for i, mu := range spectrum.Eigenvalues {
		if mu > 0 {
			f.kept[i] = mu / (mu + f.lambda)
		}
		if mu > f.lambda {
			f.above++
		}
	}
	return f
}

// draw marks λ on the picture's chart, and adds a chart of the shares with the same horizontal axis.
func (f *filter) draw(s view, p *pane.Picture) {
	ink, chart := figure.Ink(len(s.Result.spectra)), &p.Charts[0]
	line := figure.Series{X: []float64{chart.X.Min, chart.X.Max}, Y: []float64{f.lambda, f.lambda}, Ink: ink, Line: figure.Solid}
	chart.Series = append([]figure.Series{line}, chart.Series...)
	chart.Labels = append(chart.Labels, figure.Label{X: chart.X.Max, Y: f.lambda, Text: "λ = " + format.Brief(f.lambda), Ink: ink})
	chart.Y.Min, chart.Y.Max = min(chart.Y.Min, f.lambda/10), max(chart.Y.Max, 2*f.lambda)
	stackedRows := 16
	if s.InStep {
		// Beside a card there are few rows, and they go to the eigenvalues near λ.
		chart.Y.Min, stackedRows = max(chart.Y.Min, min(f.lambda/1e3, chart.Y.Max/1e7)), 22
	}
	chart.Place.Height = 2

	places := make([]float64, len(f.kept))
	for i := range places {
		places[i] = float64(i + 1)
	}
	shares := figure.Chart{
		X: chart.X, Y: figure.Axis{Label: "kept", Max: 1.05, Ticks: []figure.Tick{{Label: "0"}, {At: 0.5, Label: "0.5"}, {At: 1, Label: "1"}}},
		Bands:  []figure.Band{{X: places, Low: make([]float64, len(places)), High: f.kept, Ink: ink}},
		Series: []figure.Series{{Name: "kept, μ/(μ + λ)", X: places, Y: f.kept, Ink: ink, Line: figure.Solid}},
	}
	shares.Place.Below = s.Area.Y >= stackedRows
	chart.X.Hidden = shares.Place.Below && !s.Paper
	p.Charts = append(p.Charts, shares)
	switch {
	case s.Result.skipped != nil:
	case f.above == 0:
		p.Note = "λ is above every eigenvalue, so the machine keeps less than half of each direction, and f stays near the mean."
	default:
		p.Note = fmt.Sprintf("The machine keeps most of the %s whose μ is above λ, and little of the rest. "+
			"The shares add up to %s, the effective dimension.",
			format.Plural(f.above, "direction"), format.Prose(floats.Sum(f.kept)))
	}
	p.Table = func() figure.Table { return f.addShares(s.Result.table()) }
}

func (f *filter) facts() []pane.Fact {
	return []pane.Fact{
		{Name: "above", Label: "above λ", Value: format.Count(f.above)},
		{Name: "effective_dimension", Label: "eff. dim.", Value: format.Brief(floats.Sum(f.kept))},
	}
}

// addShares adds a column to a table that starts with the filter's own spectrum.
func (f *filter) addShares(t figure.Table) figure.Table {
	t.Header = append(t.Header, "kept")
	for i := range t.Rows {
		share := math.NaN()
		if i < len(f.kept) {
			share = f.kept[i]
		}
		t.Rows[i] = append(t.Rows[i], figure.Number(share))
	}
	return t
}
