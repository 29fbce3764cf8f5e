package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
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
	method := fmt.Sprint(r.Grid.Folds.K, "-fold")
	if r.Folding == datasets.Forward {
		method = "Forecast"
	}
	p := pane.Picture{Title: fmt.Sprintf("%s %s by %s", method, r.Grid.Score.Title(), r.parameter().Short), Table: r.table}
	scored := "validated"
	if r.Grid.Score.OnTraining() {
		p.Title, scored = "Log likelihood by "+r.parameter().Short, "likelihood"
	}
	if len(r.Grid.Kernels) > 1 {
		p.Title += fmt.Sprintf(" at %[1]s = %[2]s, and for each %[1]s", r.mainName(), format.Brief(r.Experiment.MainValue()))
	}
	p.Charts = []figure.Chart{r.curveChart(s), r.heatChart(s)}
	p.Legend = plot.Legend(t, p.Charts)
	p.Note, p.Warning = r.notice()
	if r.nested != nil {
		p.Note = fmt.Sprintf("Best: %s, at %s. On rows that each search did not see, the score is %s: report that one.",
			r.describe(r.best()), r.Rating(r.best()), r.nested.Sought)
	}
	if s.Get("search") == "nested" && !r.Grid.Score.OnTraining() {
		p.Facts = r.facts()
	}
	if s.Mode == pickMode {
		c := r.cell(s.State.kernel, s.State.c)
		score := "…"
		if !math.IsNaN(c.Score) {
			score = r.Rating(c).String()
		}
		p.Panel = &look.Box{Title: "Cell", Lines: []string{c.Kernel.Brief(), s.Fact(r.mainName(), format.Brief(c.C)), s.Fact(scored, score)}}
		if c.Dropped && r.Choice != nil {
			p.Panel.Lines = append(p.Panel.Lines, t.Paint(look.Muted, droppedText(c)))
		} else if !c.Converged {
			p.Panel.Lines = append(p.Panel.Lines, t.Paint(look.Warn, "! not converged"))
		}
	}
	return p
}

func droppedText(c engine.Cell) string {
	if c.Folds == 0 {
		return "dropped untried"
	}
	return "dropped after " + format.Plural(c.Folds, "fold")
}

func (r *result) facts() []pane.Fact {
	best, nested := "…", "…"
	if r.Choice != nil {
		best = r.Rating(r.best()).Figure()
	}
	if r.nested != nil {
		nested = r.nested.Sought.Figure()
	}
	return []pane.Fact{{Name: "best_cell", Label: "best cell", Value: best}, {Name: "nested", Label: "nested CV", Value: nested}}
}

func (r *result) curveChart(s view) figure.Chart {
	train := figure.Series{Name: "train", Ink: 0, Line: figure.Solid, Mark: figure.Point}
	validated := figure.Series{Name: "validated", Ink: 1, Line: figure.Solid, Mark: figure.Point}
	for _, p := range r.Curve {
		train.X, train.Y = append(train.X, p.X), append(train.Y, r.plotted(p.Train))
		validated.Y = append(validated.Y, r.plotted(p.Validated))
	}
	validated.X = train.X
	scores := r.scoreAxis()
	first, last, low, room := train.X[0], train.X[len(train.X)-1], scores.Min, 0.22*(scores.Max-scores.Min)
	chart := figure.Chart{
		X: figure.Axis{Label: r.parameter().Short, Min: first / 1.3, Max: last * 1.3, Log: true},
		Y: figure.Axis{Label: scores.Label, Min: low - room, Max: scores.Max + room/1.5},
	}
	labelled := low - 0.9*room // where the zones are marked
	if r.Grid.Score.IsError() {
		chart.Y.Min, chart.Y.Max, labelled = 0, scores.Max+1.5*room, scores.Max+room/2 // an error is never negative
	}
	if !r.parameter().Log {
		chart.X.Min, chart.X.Max, chart.X.Log = first-0.5, last+0.5, false
		for _, degree := range train.X {
			chart.X.Ticks = append(chart.X.Ticks, figure.Tick{At: degree, Label: format.Brief(degree)})
		}
	}
	now := r.Experiment.MainValue()
	if params := s.Kernel().Params(); len(params) > 0 {
		now = params[0].Value
	}
	present := figure.Series{Name: "now", X: []float64{now, now}, Y: []float64{low, chart.Y.Max}, Ink: figure.Accent, Line: figure.Dotted}
	chart.Series = []figure.Series{present, train, validated}
	if r.Grid.Score.OnTraining() {
		validated.Name = "log marginal likelihood"
		chart.Series = []figure.Series{chart.Series[0], validated}
	}
	if baseline := r.plotted(r.Baseline); baseline >= low {
		chart.Series = slices.Insert(chart.Series, 1, figure.Series{
			Name: r.Rating(engine.Cell{}).BaselineName(), X: []float64{first, last}, Y: []float64{baseline, baseline},
			Ink: figure.Muted, Line: figure.Dotted,
		})
	}
	zones, y := r.zones(), labelled
	above := y + min(room/2, 7*room/float64(min(s.Area.Y, 40)))
	for _, z := range zones {
		chart.Series = append(chart.Series,
			figure.Series{X: []float64{z.from / 1.2, z.to * 1.2}, Y: []float64{y, y}, Ink: figure.Bad, Line: figure.Solid},
			figure.Series{X: []float64{z.from / 1.2}, Y: []float64{above}, Ink: figure.Bad, EndLabel: string(z.fault)})
	}
	if s.Paper {
		chart.Series, chart.Y.Label = chart.Series[1:], r.Grid.Score.Title()
		if r.Grid.Score.IsShare() {
			chart.Y.Label += ", %"
		}
		if zones != nil && chart.X.Log {
			chart.X.Max *= 4 // for the label
		}
	}
	return chart
}

func (r *result) heatChart(s view) figure.Chart {
	w, h := len(r.Grid.Kernels), len(r.Grid.Values)
	heat, shown := r.newHeat()
	chart := figure.Chart{X: figure.Axis{Max: float64(w), Ticks: []figure.Tick{}}, Heat: heat}
	chart.Y = figure.Axis{Label: r.mainName(), Max: float64(h)}
	dropped := figure.Series{Name: "dropped", Mark: figure.Point, Ink: figure.Muted}
	for i, k := range r.Grid.Kernels {
		if w > 1 {
			chart.X.Label = r.parameter().Short
			chart.X.Ticks = append(chart.X.Ticks, figure.Tick{At: float64(i) + 0.5, Label: format.Brief(k.Params()[0].Value)})
		}
		for j := range h {
			c := r.cell(i, j)
			if c.Dropped && c.Folds > 0 {
				dropped.X, dropped.Y = append(dropped.X, float64(i)+0.5), append(dropped.Y, float64(j)+0.5)
			}
			v := shown(c.Score)
			heat.Values[(h-1-j)*w+i] = v
			if !math.IsNaN(v) {
				heat.Min, heat.Max = min(heat.Min, v), max(heat.Max, v)
			}
		}
	}
	for j, c := range r.Grid.Values {
		chart.Y.Ticks = append(chart.Y.Ticks, figure.Tick{At: float64(j) + 0.5, Label: format.Brief(c)})
	}
	if dropped.X != nil {
		chart.Series = append(chart.Series, dropped)
	}
	mark := func(name string, m figure.Mark, ink figure.Ink, i, j int) {
		x, y := []float64{float64(i) + 0.5}, []float64{float64(j) + 0.5}
		chart.Series = append(chart.Series, figure.Series{Name: name, X: x, Y: y, Mark: m, Ink: ink})
	}
	if i, j := engine.Best(r.Cells); r.Cells[i] == nil || heat.Min > heat.Max {
		heat.Min, heat.Max = 0, 100
	} else {
		mark("best", figure.Star, figure.Bad, i, j)
	}
	if i, j := r.clamp(s.State.kernel, s.State.c); s.Mode == pickMode {
		mark("", figure.Cursor, figure.Plain, i, j)
	}
	return chart
}

func (r *result) table() figure.Table {
	main := strings.ToLower(r.Experiment.MainParam().Name)
	t := figure.Table{Header: []string{"kernel", main, "cv_accuracy", "train_accuracy", "score", "cv_score", "cv_std", "train_score"}}
	add := func(k engine.Kernel, c, accuracy, trainAccuracy, score, spread, train float64) {
		row := append(pane.Row(k.String(), c, accuracy, trainAccuracy), pane.Row(string(r.Grid.Score), score, spread, train)...)
		t.Rows = append(t.Rows, row)
	}
	for _, c := range slices.Concat(r.Cells...) {
		if !r.Experiment.Classifies() {
			c.Accuracy = math.NaN()
		}
		if c.Err == nil && !c.Dropped {
			add(c.Kernel, c.C, c.Accuracy, math.NaN(), c.Score, c.Spread, math.NaN())
		}
	}
	for i, p := range r.Curve {
		k, c := r.Grid.Kernels[0], p.X
		if len(r.Grid.Kernels) > 1 {
			k, c = r.Grid.Kernels[i], r.Experiment.MainValue()
		}
		accuracy, trainAccuracy := math.NaN(), math.NaN()
		if r.Grid.Score == engine.Accuracy {
			accuracy, trainAccuracy = p.Validated, p.Train
		}
		add(k, c, accuracy, trainAccuracy, p.Validated, p.Spread, p.Train)
	}
	return t
}
