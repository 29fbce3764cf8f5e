package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/figure"
	"kernellab/internal/format"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
	"kernellab/tui/internal/wording"
)

// parameter describes what the curve runs along.
func (r *result) parameter() engine.ParamSpec {
	if len(r.Grid.Kernels) == 1 {
		return r.Experiment.MainParam()
	}
	return r.Grid.Kernels[0].ParamSpecs()[0]
}

func draw(s view) pane.Picture {
	r, t := s.Result, s.Theme
	p := pane.Picture{Title: fmt.Sprintf("%d-fold accuracy by %s", r.Grid.Folds.K, r.parameter().Short), Table: r.table}
	if len(r.Grid.Kernels) > 1 {
		p.Title += fmt.Sprintf(" at C = %s, and for each C", format.Brief(r.Experiment.MainValue()))
	}
	p.Charts = []figure.Chart{r.curveChart(s), r.heatChart(s)}
	p.Legend, p.Note = plot.Legend(t, p.Charts), r.notice()
	if s.Mode == pickMode {
		c := r.cell(s.State.kernel, s.State.c)
		accuracy := "…"
		if !math.IsNaN(c.Accuracy) {
			accuracy = format.Percent(c.Accuracy)
		}
		p.Panel = &look.Box{Title: "Cell", Lines: []string{format.Kernel(c.Kernel), s.Fact("C", format.Brief(c.C)), s.Fact("validated", accuracy)}}
		if !c.Converged {
			p.Panel.Lines = append(p.Panel.Lines, t.Paint(look.Warn, "! not converged"))
		}
	}
	return p
}

// zones returns the runs on either side of the curve's best point that underfit and overfit.
func (r *result) zones() (under, over []float64) {
	best := 0
	for i, p := range r.Curve {
		if p.Validated > r.Curve[best].Validated || math.IsNaN(r.Curve[best].Validated) {
			best = i
		}
	}
	// A difference within the sampling error of the folds is no sign of either.
	top := r.Curve[best].Validated
	margin := max(0.02, 1.5*math.Sqrt(top*(1-top)/float64(r.Rows)))
	for i, p := range r.Curve {
		switch worse := p.Validated < top-margin; {
		case worse && i > best && p.Train > p.Validated+0.04:
			over = append(over, p.X)
		case worse && i < best && p.Train < top:
			under = append(under, p.X)
		}
	}
	return under, over
}

func (r *result) curveChart(s view) figure.Chart {
	train := figure.Series{Name: "train", Ink: 0, Line: figure.Solid, Mark: figure.Point}
	validated := figure.Series{Name: "validated", Ink: 1, Line: figure.Solid, Mark: figure.Point}
	low := 90.0
	for _, p := range r.Curve {
		train.X, train.Y, validated.Y = append(train.X, p.X), append(train.Y, 100*p.Train), append(validated.Y, 100*p.Validated)
		if !math.IsNaN(p.Train) {
			low = min(low, 100*p.Train, 100*p.Validated)
		}
	}
	validated.X = train.X
	first, last, room := train.X[0], train.X[len(train.X)-1], 0.22*(100-low)
	chart := figure.Chart{X: figure.Axis{Label: r.parameter().Short, Min: first / 1.3, Max: last * 1.3, Log: true}, Y: figure.Axis{Label: "%", Min: low - room, Max: 100 + room/1.5}}
	if !r.parameter().Log {
		chart.X.Min, chart.X.Max, chart.X.Log = first-0.5, last+0.5, false
		for _, degree := range train.X {
			chart.X.Ticks = append(chart.X.Ticks, figure.Tick{At: degree, Label: format.Brief(degree)})
		}
	}
	now := s.Experiment.MainValue()
	if params := s.Kernel().Params(); len(params) > 0 {
		now = params[0].Value
	}
	chart.Series = []figure.Series{{Name: "now", X: []float64{now, now}, Y: []float64{low, chart.Y.Max}, Ink: figure.Accent, Line: figure.Dotted}, train, validated}
	under, over := r.zones()
	for i, zone := range [][]float64{under, over} {
		if y := low - 0.9*room; zone != nil {
			chart.Series = append(chart.Series,
				figure.Series{X: []float64{zone[0] / 1.2, zone[len(zone)-1] * 1.2}, Y: []float64{y, y}, Ink: figure.Bad, Line: figure.Solid},
				figure.Series{X: []float64{zone[0] / 1.2}, Y: []float64{y + min(room/2, 7*room/float64(min(s.Area.Y, 40)))}, Ink: figure.Bad, EndLabel: []string{"underfit", "overfit"}[i]})
		}
	}
	if s.Paper {
		chart.Series, chart.Y.Label = chart.Series[1:], "accuracy, %"
		if over != nil && chart.X.Log {
			chart.X.Max *= 4 // for the label
		}
	}
	return chart
}

func (r *result) heatChart(s view) figure.Chart {
	w, h := len(r.Grid.Kernels), len(r.Grid.Cs)
	heat := &figure.Heat{W: w, H: h, Values: make([]float64, w*h), Min: 100, Label: "%"}
	chart := figure.Chart{X: figure.Axis{Max: float64(w), Ticks: []figure.Tick{}}, Y: figure.Axis{Label: "C", Max: float64(h)}, Heat: heat}
	for i, k := range r.Grid.Kernels {
		if w > 1 {
			chart.X.Label, chart.X.Ticks = r.parameter().Short, append(chart.X.Ticks, figure.Tick{At: float64(i) + 0.5, Label: format.Brief(k.Params()[0].Value)})
		}
		for j := range h {
			v := 100 * r.cell(i, j).Accuracy
			if heat.Values[(h-1-j)*w+i] = v; !math.IsNaN(v) {
				heat.Min, heat.Max = min(heat.Min, v), max(heat.Max, v)
			}
		}
	}
	for j, c := range r.Grid.Cs {
		chart.Y.Ticks = append(chart.Y.Ticks, figure.Tick{At: float64(j) + 0.5, Label: format.Brief(c)})
	}
	mark := func(name string, m figure.Mark, ink figure.Ink, i, j int) {
		chart.Series = append(chart.Series, figure.Series{Name: name, X: []float64{float64(i) + 0.5}, Y: []float64{float64(j) + 0.5}, Mark: m, Ink: ink})
	}
	if i, j := engine.Best(r.Cells); r.Cells[i] == nil {
		heat.Min, heat.Max = 0, 100
	} else {
		mark("best", figure.Star, figure.Bad, i, j)
	}
	if i, j := r.clamp(s.State.kernel, s.State.c); s.Mode == pickMode {
		mark("", figure.Cursor, figure.Plain, i, j)
	}
	return chart
}

func (r *result) notice() string {
	best := r.cell(engine.Best(r.Cells))
	if math.IsNaN(best.Accuracy) {
		return "The grid fills in as the folds finish."
	}
	note := fmt.Sprintf("Best: %s with C = %s, at %s.", format.Kernel(best.Kernel), format.Brief(best.C), format.Percent(best.Accuracy))
	if r.Gap != nil {
		return note + " Part of the grid failed: " + wording.Clause(r.Gap) + "."
	}
	under, over := r.zones()
	var faults []string
	if under != nil {
		faults = append(faults, fmt.Sprintf("%s ≤ %s underfits", r.parameter().Short, format.Brief(under[len(under)-1])))
	}
	if over != nil {
		faults = append(faults, fmt.Sprintf("%s ≥ %s overfits (train stays high, validation falls)", r.parameter().Short, format.Brief(over[0])))
	}
	switch {
	case faults != nil && len(r.Grid.Kernels) > 1:
		note += fmt.Sprintf(" At your C = %s, %s.", format.Brief(r.Experiment.MainValue()), strings.Join(faults, " and "))
	case faults != nil:
		note += " " + strings.Join(faults, " and ") + "."
	}
	return note
}

func (r *result) table() figure.Table {
	t := figure.Table{Header: []string{"kernel", "c", "cv_accuracy", "train_accuracy"}}
	for _, c := range slices.Concat(r.Cells...) {
		t.Rows = append(t.Rows, pane.Row(c.Kernel.String(), c.C, c.Accuracy, math.NaN()))
	}
	for i, p := range r.Curve {
		k, c := r.Grid.Kernels[0], p.X
		if len(r.Grid.Kernels) > 1 {
			k, c = r.Grid.Kernels[i], r.Experiment.MainValue()
		}
		t.Rows = append(t.Rows, pane.Row(k.String(), c, p.Validated, p.Train))
	}
	return t
}
