package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
)

// residuals is how far a regression misses each unseen point.
type residuals struct {
	*analysis.Score
	values    []float64 // true less predicted
	histogram figure.Bars
	reach     float64 // of the axis, to each side of zero
	worst     int
	target    string    // its name
	feature   []float64 // unscaled, where there is only one
}

func newResiduals(s *analysis.Score, d *analysis.Data, bins int) *residuals {
	r := &residuals{Score: s, values: s.Residuals(), worst: s.LargestErrors()[0], target: cmp.Or(d.Schema.Label.Name, "y")}
	r.reach = cmp.Or(1.1*math.Abs(r.values[r.worst]), 1)
	bins = min(bins, 5+int(math.Sqrt(float64(len(r.values))))) | 1 // an odd number, so that one bin is around zero
	r.histogram = figure.Histogram(r.values, -r.reach, r.reach, bins)
	if s.Set.Points().Dim == 1 && !slices.ContainsFunc(s.Set.Points().Values, math.IsNaN) {
		r.feature = slices.Clone(s.Set.Points().Values)
	}
	if r.feature != nil && s.Folds == 0 && d.Scaler.Divisor != nil { // held-out points are kept scaled
		floats.Scale(d.Scaler.Divisor[0], r.feature)
		floats.AddConst(d.Scaler.Offset[0], r.feature)
	}
	return r
}

func (r *residuals) draw(s pane.Scene) pane.Picture {
	p := pane.Picture{Title: "Residuals, " + r.Method(), Table: r.table, Scored: true}
	if s.Paper {
		p.Title = "Residuals of " + r.target + ", " + r.Method()
	}
	p.Note, p.Warning = r.notice()
	p.Charts = []figure.Chart{r.scatterChart(s)}
	if s.Area.X >= narrowWidth {
		p.Charts = append(p.Charts, r.histogramChart(s))
	}
	rmse := r.Of(engine.RMSE)
	p.Below = s.Theme.Table([][]string{
		{"on " + format.Plural(len(r.values), "point"), "RMSE", "R²"},
		{"this model", rmse.String(), format.Explained.Text(r.R2())},
		{baselineName(rmse), format.Brief(rmse.Baseline), format.Explained.Text(r.BaselineR2())},
	}, 1, s.Area.X)
	return p
}

// scatterChart runs along the feature where there is only one, since a pattern in it is what the model has missed.
func (r *residuals) scatterChart(s pane.Scene) figure.Chart {
	x, label := r.Evaluation.Decision, "predicted"
	if s.Paper {
		label += " " + r.target
	}
	if r.feature != nil {
		x, label = r.feature, s.Theme.Clip(format.Feature(r.Set.FeatureName(0)), 12)
	}
	low, high := slices.Min(x), slices.Max(x)
	room := cmp.Or(0.04*(high-low), 0.5)
	c := figure.Chart{
		X: figure.Axis{Label: label, Min: low - room, Max: high + room},
		Y: figure.Axis{Label: r.axisLabel(s), Min: min(slices.Min(r.values), 0) - r.reach/11, Max: max(slices.Max(r.values), 0) + r.reach/11},
	}
	c.Series = []figure.Series{
		{X: []float64{c.X.Min, c.X.Max}, Y: []float64{0, 0}, Ink: figure.Muted, Line: figure.Solid},
		{X: x, Y: r.values, Mark: figure.Point},
	}
	return c
}

func (r *residuals) axisLabel(s pane.Scene) string {
	if s.Paper {
		return "true − predicted " + r.target
	}
	return "y−f"
}

func (r *residuals) histogramChart(s pane.Scene) figure.Chart {
	return figure.Chart{
		X:    figure.Axis{Label: r.axisLabel(s), Min: -r.reach, Max: r.reach},
		Y:    figure.Axis{Label: "rows", Max: 1.1 * slices.Max(r.histogram.Y)},
		Bars: []figure.Bars{r.histogram},
	}
}

func (r *residuals) notice() (note string, warning bool) {
	rmse, mean := r.Of(engine.RMSE), stat.Mean(r.values, nil)
	note = fmt.Sprintf("The largest miss is %s, at %s.", format.Prose(r.values[r.worst]), analysis.RowTitle(r.Set, r.worst))
	switch shortfall := rmse.Shortfall(); {
	case shortfall != "":
		return "The model is " + shortfall + " always answering the " + rmse.BaselineName() + ". " + note, true
	case mean > rmse.Value/2:
		return fmt.Sprintf("f is too low, by %s on average. %s", format.Prose(mean), note), false
	case mean < -rmse.Value/2:
		return fmt.Sprintf("f is too high, by %s on average. %s", format.Prose(-mean), note), false
	}
	return note + " Noise scatters evenly around 0; a pattern is something that f has missed.", false
}

func (r *residuals) table() figure.Table {
	t := figure.Table{Header: []string{"point", "true", "predicted", "residual"}}
	for i, residual := range r.values {
		t.Rows = append(t.Rows, pane.Row(analysis.RowName(r.Set, i), r.Evaluation.Target[i], r.Evaluation.Decision[i], residual))
	}
	return t
}

func baselineName(r analysis.Rating) string {
	if r.Folding == datasets.Forward {
		return "the " + r.BaselineName()
	}
	return "the training " + r.BaselineName()
}
