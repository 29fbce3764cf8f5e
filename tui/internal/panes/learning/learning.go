// Package learning is the pane that fits the experiment many times, to show how its error depends on the sample:
// the learning curve, refits over each other, bias and variance, and double descent.
package learning

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info: pane.Info{
			Name: "learning", Title: "Learning", Summary: "would more data help? The learning curve, bias and variance, and double descent",
			Focus: "view", Facts: strings.Fields("curve_train curve_held_out spread bias variance noise error median_train median_held_out"),
		},
		Settings: settings, Bindings: bindings, Scope: scope, Needs: needs,
		Request: newRequest, Run: request.run,
		Draw: func(s view) pane.Picture { return s.Result.drawer.draw(s) },
	})
}

type (
	view   = pane.View[pane.None, result]
	handle = pane.Handle[pane.None, result]
)

// result is that of any of the views.
type result struct {
	drawer interface{ draw(view) pane.Picture }
}

// The values of the setting view.
const curveView, refitsView, biasView, featuresView = "curve", "refits", "bias", "features"

// The inks of the training rows, and of the others.
const trainInk, heldOutInk, thirdInk = figure.Ink(0), figure.Ink(1), figure.Ink(2)

func settings(s view) []pane.Setting {
	shown, method := s.Get("view"), engine.Neurons
	if s.Kind() != datasets.KindPoints {
		method = engine.Nystrom
	}
	var methods []string
	for _, m := range engine.Methods() {
		if offered(s, m) {
			methods = append(methods, string(m))
		}
	}
	return []pane.Setting{
		{Name: "view", Label: "view", Options: []string{curveView, refitsView, biasView, featuresView},
			Help: "The score against N, many refits over each other, bias and variance, or the error against the number of features."},
		{Name: "against", Label: "against", Options: []string{"kernel", "penalty"}, Hidden: shown != biasView || len(s.Typed.Params()) == 0,
			Help: "What is varied: the kernel's first parameter, such as γ, or the machine's λ or C."},
		{Name: "method", Label: "features", Options: methods, Initial: string(method), Hidden: shown != featuresView || len(methods) == 1,
			Help: "Random neurons, or features that stand for the experiment's kernel."},
		{Name: "rows", Label: "points N", Options: strings.Fields("10 20 40 80 160"), Initial: "40", Parse: pane.WholeBetween(4, 400),
			Hidden: shown != featuresView, Help: "How many points each model is trained on, if the data has so many."},
		{Name: "size", Label: "features M", Options: strings.Fields("2 5 10 20 40 80 160 400 1000"), Initial: "20",
			Parse: pane.WholeBetween(1, engine.MaxApproxSize), Hidden: shown != featuresView,
			Help: "The number of features that the mark and the figures are for."},
		{Name: "outcome", Options: []string{"shown", "hidden"}, Hidden: true},
	}
}

// offered holds for the features that stand for the kernel, and for neurons, which need no kernel but only points.
func offered(s view, m engine.Method) bool {
	return m.Suits(s.Typed) || m == engine.Neurons && s.Kind() == datasets.KindPoints
}

// withheld reports whether a lesson keeps back the part of the picture that it asks about.
func withheld(s view) bool { return s.Get("outcome") == "hidden" }

func bindings(h handle) []keys.Binding {
	return []keys.Binding{
		keys.Try("v", "view", "the next view: the curve, refits, bias and variance, features", func() error { return h.Cycle("view", 1) }),
		keys.TryPair(", .", ", .", "M", "take fewer or more features", func(direction int) error { return h.Cycle("size", direction) }).
			Only(func() bool { return h.View().Get("view") == featuresView }),
	}
}

func scope(s view) pane.Scope {
	out := pane.Scope{NoScore: s.Get("view") != curveView, Idle: []string{"amplitude"}, First: "view"}
	if s.Get("view") == featuresView {
		out.NoKernel, out.Idle = s.Get("method") == string(engine.Neurons), []string{"approx", "approx-size"}
		if analysis.Renewable(s.Experiment.Source) {
			out.Idle = append(out.Idle, "n")
		}
	}
	return out
}

// mostPoints keeps some hundred fits within a minute.
const mostPoints = 20_000

func needs(s view) []pane.Need {
	all := []pane.Need{pane.Model, pane.AtMost(mostPoints, "Fitting many times")}
	switch s.Get("view") {
	case refitsView:
		return append(all, pane.Approximable)
	case biasView:
		return append(all, renewable, pane.Scorable, pane.Approximable)
	case featuresView:
		return append(all, pane.Approximable, ridge)
	}
	return append(all, pane.Scorable, pane.Approximable, enoughPoints)
}

func enoughPoints(e experiment.Experiment, d *analysis.Data) *pane.Inapplicable {
	const fewest = 10
	if d.Train.Len() >= fewest {
		return nil
	}
	reason := fmt.Sprintf("A learning curve needs %d points or more, and %s has %d.", fewest, e.Name(), d.Train.Len())
	return pane.ToSetting(reason, "see refits, which take any data", "view", refitsView)
}

func renewable(e experiment.Experiment, _ *analysis.Data) *pane.Inapplicable {
	if analysis.Renewable(e.Source) {
		return nil
	}
	const reason = "Bias is measured against the truth, on fresh samples. Only a generated set without edits has those."
	return pane.ToSetting(reason, "see the variance of refits on resamples", "view", refitsView)
}

func ridge(e experiment.Experiment, d *analysis.Data) *pane.Inapplicable {
	const reason = "This view is for ridge, which meets every target exactly once it has enough features."
	switch {
	case e.Regresses() && e.Machine.Approximates() && !e.Machine.Solution().HasStd:
		return nil
	case e.Regresses(), d.HasNumbers && e.File != "":
		return pane.ToMachine(reason, engine.UsualMachine(engine.Regression).Name())
	case e.File != "":
		return pane.ToSetting(reason, "see refits, which take any machine", "view", refitsView)
	}
	return pane.ToFlags(reason, "switch to ridge on a set with five features", "--data", "friedman", "--machine", "ridge")
}

type request struct {
	exp      experiment.Experiment
	view     string
	ofKernel bool // bias and variance are against the kernel's parameter
	rows     int
	size     image.Point // of the chart of the refits
}

func newRequest(s view) request {
	r := request{exp: s.Experiment, view: s.Get("view")}
	switch r.view {
	case refitsView:
		r.size = s.ChartArea(0)
	case biasView:
		r.ofKernel = s.Get("against") == "kernel"
	case featuresView:
		r.exp.Approx = experiment.Approx{Method: engine.Method(s.Get("method")), Size: int(s.Number("size"))}
		r.rows = int(s.Number("rows"))
		if !offered(s, r.exp.Approx.Method) {
			r.exp.Approx.Method = engine.Nystrom // the kernel or the data has changed since the choice
		}
	}
	return r
}

func (r request) run(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	switch r.view {
	case refitsView:
		return r.runRefits(ctx, w, show)
	case biasView:
		t, err := w.Tradeoff(ctx, r.exp, r.ofKernel, func(t *analysis.Tradeoff) { show(&result{tradeoff{t, r.exp, false}}) })
		return &result{tradeoff{t, r.exp, true}}, err
	case featuresView:
		d, err := w.Descent(ctx, r.exp, r.rows, func(d *analysis.Descent) { show(&result{descent{d, r.exp.Approx.Method, false}}) })
		return &result{descent{d, r.exp.Approx.Method, true}}, err
	}
	c, err := w.LearningCurve(ctx, r.exp, func(c *analysis.LearningCurve) { show(&result{curve{c, false}}) })
	return &result{curve{c, true}}, err
}

// working is the note of a picture that is still filling in.
const working = "Fitting many times…"

// line returns a curve through some points.
func line[P any](name string, ink figure.Ink, points []P, place func(P) (x, y float64)) figure.Series {
	s := figure.Series{Name: name, Ink: ink, Line: figure.Solid}
	for _, p := range points {
		x, y := place(p)
		s.X, s.Y = append(s.X, x), append(s.Y, y)
	}
	return s
}

// upright returns a dotted line across a chart.
func upright(name string, x float64, y figure.Axis) figure.Series {
	return figure.Series{Name: name, X: []float64{x, x}, Y: []float64{y.Min, y.Max}, Ink: figure.Muted, Line: figure.Dotted}
}

func cursor(x, y float64) figure.Series {
	return figure.Series{X: []float64{x}, Y: []float64{y}, Ink: figure.Accent, Mark: figure.Cursor}
}

// countAxis is logarithmic, with ticks that are written as whole numbers.
func countAxis(label string, low, high float64) figure.Axis {
	a, steps := figure.Axis{Label: label, Min: low / 1.1, Max: high * 1.1, Log: true}, []int{1, 2, 5}
	if high > 100*low {
		steps = steps[:1]
	}
	for power := 1; float64(power) <= a.Max; power *= 10 {
		for _, step := range steps {
			a.Ticks = append(a.Ticks, figure.Tick{At: float64(step * power), Label: format.Count(step * power)})
		}
	}
	a.Ticks = slices.DeleteFunc(a.Ticks, func(t figure.Tick) bool { return t.At < a.Min || t.At > a.Max })
	return a
}

// shareAxis gives an axis ticks in per cent.
func shareAxis(a figure.Axis) figure.Axis {
	for _, tick := range a.RoundTicks(4) {
		if tick.At >= 0 && tick.At <= 1 {
			a.Ticks = append(a.Ticks, figure.Tick{At: tick.At, Label: format.Brief(100*tick.At) + "%"})
		}
	}
	return a
}

func picture(s view, title string, c figure.Chart, table func() figure.Table) pane.Picture {
	charts := []figure.Chart{c}
	return pane.Picture{Title: title, Charts: charts, Legend: plot.Legend(s.Theme, charts), Note: working, Table: table}
}

func numbers(values ...float64) (row []figure.Cell) {
	for _, v := range values {
		row = append(row, figure.Number(v))
	}
	return row
}
