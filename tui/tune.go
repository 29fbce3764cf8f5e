package tui

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/engine"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// tunePane cross-validates a grid. In its mode the cursor is on kernel i and value j of C.
type tunePane struct{}

const pickMode = "pick"

func (tunePane) name() string { return "tune" }

func (tunePane) settings(scene) []setting {
	return []setting{{name: "folds", label: "folds", options: strings.Fields("2 3 5 10"), initial: "5", parse: wholeBetween(2, 20),
		help: "Each fold is predicted by a model scaled and fitted on the others. The folds are stratified, and fixed by the seed."}}
}

func (tunePane) bindings() []binding {
	with := func(action func(*lab, *tuneResult)) func(*lab) {
		return func(l *lab) {
			if r, ok := l.slot().result.(*tuneResult); ok {
				action(l, r)
			}
		}
	}
	return append([]binding{
		on("enter p", "pick a cell", "pick a cell, starting on the best (also p, or a click). Here = types a control's value", with(func(l *lab, r *tuneResult) {
			l.mode, l.cursor = pickMode, cursor{}
			l.cursor.i, l.cursor.j = engine.Best(r.cells)
		})),
		on("m", "adopt best", "adopt the best cell", with(func(l *lab, r *tuneResult) { l.adoptCell(r.cell(engine.Best(r.cells))) })),
	}, inMode(pickMode, "p",
		arrows("move", "move over the grid", func(l *lab, dx, dy int) {
			with(func(l *lab, r *tuneResult) { l.cursor.i, l.cursor.j = r.clamp(l.cursor.i+dx, l.cursor.j-dy) })(l)
		}),
		on("enter", "adopt", "adopt the cell's parameter and C", with(func(l *lab, r *tuneResult) { l.adoptCell(r.cell(l.cursor.i, l.cursor.j)) })))...)
}

func (tunePane) point(l *lab, _ tea.MouseMsg, cell, size image.Point) {
	if r, ok := l.slot().result.(*tuneResult); ok {
		l.mode, l.cursor = pickMode, cursor{i: cell.X * len(r.grid.Kernels) / size.X, j: (size.Y - 1 - cell.Y) * len(r.grid.Cs) / size.Y}
	}
}

func (l *lab) adoptCell(c engine.Cell) {
	if l.mode = ""; c.Err != nil {
		l.complain(c.Err)
		return
	}
	l.say(look.Good, fmt.Sprintf("Adopted %s with C = %s.", nickname(c.Kernel), brief(c.C)))
	l.complain(l.changeBy("--kernel", c.Kernel.String(), "-C", exact(c.C)))
}

// parameter names what the curve runs along.
func (r *tuneResult) parameter() string {
	if len(r.grid.Kernels) == 1 {
		return "C"
	}
	return strings.Replace(symbol(r.grid.Kernels[0].Params()[0].Name), "degree", "p", 1)
}

func (tunePane) draw(s scene, latest result) picture {
	r, t := latest.(*tuneResult), s.theme
	p := picture{title: fmt.Sprintf("%d-fold accuracy by %s", r.grid.Folds.K, r.parameter()), table: r.table}
	if len(r.grid.Kernels) > 1 {
		p.title += fmt.Sprintf(" at C = %s, and for each C", brief(r.c))
	}
	p.charts = []figure.Chart{r.curveChart(s), r.heatChart(s)}
	p.legend, p.note = plot.Legend(t, p.charts), r.notice()
	if s.mode == pickMode {
		c := r.cell(s.cursor.i, s.cursor.j)
		accuracy := "…"
		if !math.IsNaN(c.Accuracy) {
			accuracy = percent(c.Accuracy)
		}
		p.panel = &look.Box{Title: "Cell", Lines: []string{nickname(c.Kernel), s.fact("C", brief(c.C)), s.fact("validated", accuracy)}}
		if !c.Converged {
			p.panel.Lines = append(p.panel.Lines, t.Paint(look.Warn, "! not converged"))
		}
	}
	return p
}

// zones returns the runs on either side of the curve's best point that underfit and overfit.
func (r *tuneResult) zones() (under, over []float64) {
	best := 0
	for i, p := range r.curve {
		if p.validated > r.curve[best].validated || math.IsNaN(r.curve[best].validated) {
			best = i
		}
	}
	// A difference within the sampling error of the folds is no sign of either.
	top := r.curve[best].validated
	margin := max(0.02, 1.5*math.Sqrt(top*(1-top)/float64(r.rows)))
	for i, p := range r.curve {
		switch worse := p.validated < top-margin; {
		case worse && i > best && p.train > p.validated+0.04:
			over = append(over, p.x)
		case worse && i < best && p.train < top:
			under = append(under, p.x)
		}
	}
	return under, over
}

func (r *tuneResult) curveChart(s scene) figure.Chart {
	train := figure.Series{Name: "train", Ink: 0, Line: figure.Solid, Mark: figure.Point}
	validated := figure.Series{Name: "validated", Ink: 1, Line: figure.Solid, Mark: figure.Point}
	low := 90.0
	for _, p := range r.curve {
		train.X, train.Y, validated.Y = append(train.X, p.x), append(train.Y, 100*p.train), append(validated.Y, 100*p.validated)
		if !math.IsNaN(p.train) {
			low = min(low, 100*p.train, 100*p.validated)
		}
	}
	validated.X = train.X
	first, last, room := train.X[0], train.X[len(train.X)-1], 0.22*(100-low)
	chart := figure.Chart{X: figure.Axis{Label: r.parameter(), Min: first / 1.3, Max: last * 1.3, Log: true}, Y: figure.Axis{Label: "%", Min: low - room, Max: 100 + room/1.5}}
	if r.parameter() == "p" {
		chart.X.Min, chart.X.Max, chart.X.Log = first-0.5, last+0.5, false
		for _, degree := range train.X {
			chart.X.Ticks = append(chart.X.Ticks, figure.Tick{At: degree, Label: brief(degree)})
		}
	}
	now := s.exp.C
	if params := s.kernel().Params(); len(params) > 0 {
		now = params[0].Value
	}
	chart.Series = []figure.Series{{Name: "now", X: []float64{now, now}, Y: []float64{low, chart.Y.Max}, Ink: figure.Accent, Line: figure.Dotted}, train, validated}
	under, over := r.zones()
	for i, zone := range [][]float64{under, over} {
		if y := low - 0.9*room; zone != nil {
			chart.Series = append(chart.Series,
				figure.Series{X: []float64{zone[0] / 1.2, zone[len(zone)-1] * 1.2}, Y: []float64{y, y}, Ink: figure.Bad, Line: figure.Solid},
				figure.Series{X: []float64{zone[0] / 1.2}, Y: []float64{y + min(room/2, 7*room/float64(min(s.area.Y, 40)))}, Ink: figure.Bad, EndLabel: []string{"underfit", "overfit"}[i]})
		}
	}
	if s.paper {
		chart.Series, chart.Y.Label = chart.Series[1:], "accuracy, %"
		if over != nil && chart.X.Log {
			chart.X.Max *= 4 // for the label
		}
	}
	return chart
}

func (r *tuneResult) heatChart(s scene) figure.Chart {
	w, h := len(r.grid.Kernels), len(r.grid.Cs)
	heat := &figure.Heat{W: w, H: h, Values: make([]float64, w*h), Min: 100, Label: "%"}
	chart := figure.Chart{X: figure.Axis{Max: float64(w), Ticks: []figure.Tick{}}, Y: figure.Axis{Label: "C", Max: float64(h)}, Heat: heat}
	for i, k := range r.grid.Kernels {
		if w > 1 {
			chart.X.Label, chart.X.Ticks = r.parameter(), append(chart.X.Ticks, figure.Tick{At: float64(i) + 0.5, Label: brief(k.Params()[0].Value)})
		}
		for j := range h {
			v := 100 * r.cell(i, j).Accuracy
			if heat.Values[(h-1-j)*w+i] = v; !math.IsNaN(v) {
				heat.Min, heat.Max = min(heat.Min, v), max(heat.Max, v)
			}
		}
	}
	for j, c := range r.grid.Cs {
		chart.Y.Ticks = append(chart.Y.Ticks, figure.Tick{At: float64(j) + 0.5, Label: brief(c)})
	}
	mark := func(name string, m figure.Mark, ink figure.Ink, i, j int) {
		chart.Series = append(chart.Series, figure.Series{Name: name, X: []float64{float64(i) + 0.5}, Y: []float64{float64(j) + 0.5}, Mark: m, Ink: ink})
	}
	if i, j := engine.Best(r.cells); r.cells[i] == nil {
		heat.Min, heat.Max = 0, 100
	} else {
		mark("best", figure.Star, figure.Bad, i, j)
	}
	if i, j := r.clamp(s.cursor.i, s.cursor.j); s.mode == pickMode {
		mark("", figure.Cursor, figure.Plain, i, j)
	}
	return chart
}

func (r *tuneResult) notice() string {
	best := r.cell(engine.Best(r.cells))
	if math.IsNaN(best.Accuracy) {
		return "The grid fills in as the folds finish."
	}
	note := fmt.Sprintf("Best: %s with C = %s, at %s.", nickname(best.Kernel), brief(best.C), percent(best.Accuracy))
	if r.gap != nil {
		return note + " Part of the grid failed: " + r.gap.Error() + "."
	}
	under, over := r.zones()
	var faults []string
	if under != nil {
		faults = append(faults, fmt.Sprintf("%s ≤ %s underfits", r.parameter(), brief(under[len(under)-1])))
	}
	if over != nil {
		faults = append(faults, fmt.Sprintf("%s ≥ %s overfits (train stays high, validation falls)", r.parameter(), brief(over[0])))
	}
	switch {
	case faults != nil && len(r.grid.Kernels) > 1:
		note += fmt.Sprintf(" At your C = %s, %s.", brief(r.c), strings.Join(faults, " and "))
	case faults != nil:
		note += " " + strings.Join(faults, " and ") + "."
	}
	return note
}

func (r *tuneResult) table() figure.Table {
	t := figure.Table{Header: []string{"kernel", "c", "cv_accuracy", "train_accuracy"}}
	for _, c := range slices.Concat(r.cells...) {
		t.Rows = append(t.Rows, numberRow(c.Kernel.String(), c.C, c.Accuracy, math.NaN()))
	}
	for i, p := range r.curve {
		k, c := r.grid.Kernels[0], p.x
		if len(r.grid.Kernels) > 1 {
			k, c = r.grid.Kernels[i], r.c
		}
		t.Rows = append(t.Rows, numberRow(k.String(), c, p.validated, p.train))
	}
	return t
}
