// Package boundary is the pane that shows the decision regions or the fitted function, with modes to probe f and to replay the solver.
package boundary

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[state, request, result]{
		Info:     pane.Info{Name: "boundary", Title: "Boundary", Summary: "decision regions or the fitted f, the probe and the solver's replay"},
		Settings: settings, Bindings: bindings, Point: point, Needs: needs,
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[state, result]
	handle = pane.Handle[state, result]
)

type state struct {
	cursor cursor // of the probe
	step   int    // of the replay, from 1
	stroke stroke
}

func needs(s view) []pane.Need {
	if onPage(s) {
		if drawing, err := drawingOf(s.Experiment); err != nil || !fittable(s.Experiment, drawing) {
			return nil
		}
	}
	if s.Mode == replayMode {
		return []pane.Need{pane.Model, pane.Approximable, pane.Dual("A replay follows the solver of a dual"),
			pane.OnePair("A replay follows one pair of classes"), pane.AtMost(analysis.MaxTracePoints, "A replay")}
	}
	return []pane.Need{pane.Model, pane.Approximable}
}

func settings(s view) []pane.Setting {
	columns, flat := []string{"auto"}, true
	d := s.Data()
	if d != nil {
		columns, flat = append(columns, d.Train.Features[:min(d.Train.Points().Dim, 200)]...), d.Train.Points().Dim <= 2 // the rest can be typed
	}
	column := func(text string) (string, error) {
		if d != nil && !slices.Contains(d.Train.Features, text) {
			return "", fmt.Errorf("there is no feature %.40q", text)
		}
		return text, nil
	}
	named := func(axis string) bool { return s.Get(axis) != "" && s.Get(axis) != "auto" }
	plane := s.Get("plane")
	onColumns := plane == "columns" || plane != "principal" && plane != "decision" && (named("x") || named("y") || showsDensity(s))
	planes := pane.Setting{Name: "plane", Label: "plane", Options: []string{"auto", "decision", "columns", "principal"}, Hidden: flat,
		Help: "Points are placed by the model's decision values, or in a slice along two columns or the two principal components."}
	if d != nil && !d.Train.IsDense() {
		planes.Options, planes.Hidden = []string{"auto", "decision", "principal"}, !s.Experiment.Classifies()
		planes.Help = "Points are placed by the model's decision values, or along the kernel's two principal components."
	}
	return slices.Concat([]pane.Setting{
		{Name: "pen", Label: "pen", Options: penOptions(s), Hidden: !onPage(s), Help: "What a click draws: a class, or the eraser."},
		{Name: "view", Label: "view", Options: []string{"regions", "density"}, Hidden: !s.Experiment.Classifies(), Minor: true,
			Help: "The model's decision regions, or each class's density estimate."},
		{Name: "smoothing", Label: "smoothing", Options: strings.Fields("0.1 0.2 0.3 0.5 0.7 1 1.5 2 3"),
			Initial: "0.7", Parse: pane.NumberBetween(0.01, 100),
			Hidden: !showsDensity(s), Help: "The width of each point's bump, as a multiple of Scott's rule."},
		{Name: textSetting, Parse: checkText, Hidden: true},
		{Name: "model", Options: []string{"shown", "hidden"}, Hidden: true},
		planes,
		{Name: "x", Label: "across", Options: columns, Parse: column, Hidden: flat || !onColumns, Help: "The column along the horizontal axis."},
		{Name: "y", Label: "up", Options: columns, Parse: column, Hidden: flat || !onColumns, Help: "The column along the vertical axis."},
	}, functionSettings(s))
}

func showsDensity(s view) bool { return s.Get("view") == "density" && s.Experiment.Classifies() }

func hidesModel(s view) bool {
	return s.Get("model") == "hidden" && s.Mode != probeMode && s.Mode != replayMode
}

func bindings(h handle) []keys.Binding {
	hasSteps := func() bool { return h.Scene().Experiment.Machine.Solution().HasSteps }
	hasDraws := func() bool { return h.Scene().Experiment.Machine.Solution().HasStd && features(h.View()) == 1 }
	return slices.Concat(penBindings(h), []keys.Binding{
		keys.Try("p", "probe", "probe f(x) at a cursor, and edit points; or click", edit(h, editor.start)).Quietly(),
		keys.On("r", "replay", "replay the solver step by step", func() {
			h.SetMode(replayMode)
			*h.State = state{step: 1}
		}).Only(hasSteps).Quietly(),
		keys.Try("v", "density", "switch between the model and the density estimates", func() error { return h.Cycle("view", 1) }).
			Only(classifies(h)).Quietly(),
		keys.Try("v", "draws", "draw functions from a Gaussian process's prior, or its posterior", func() error { return h.Cycle("draws", 1) }).
			Only(hasDraws),
	}, textBindings(h), probeBindings(h), replayBindings(h))
}

func classifies(h handle) func() bool {
	return func() bool { return h.Scene().Experiment.Classifies() }
}

type request struct {
	exp       experiment.Experiment
	plot      fitted.Key
	smoothing float64 // zero for no densities
	mode      string
	typed     string // the probe's text
	state     state
}

type result struct {
	*fitted.Map
	plot      *fitted.Plot
	fit       *analysis.Fit // nil for a page with too few points
	diagnoses []*advice.Message
	function  *fitted.Plot // of a machine without classes; the Map then has no regions
	prior     bool         // the function shows a Gaussian process's prior
	density   *geometry.Density
	probe     *probe
	replay    *replay
}

func newRequest(s view) request {
	r := request{exp: s.Experiment, plot: functionKey(s), mode: s.Mode, typed: typedText(s)}
	r.plot.Source, r.plot.Size = s.Experiment.Source, s.ChartArea(textRows(s)+rowLines(s))
	switch plane, x, y := s.Get("plane"), s.Get("x"), s.Get("y"); {
	case plane == "principal":
		r.plot.Axes.Principal = true
	case plane == "decision":
		r.plot.Placing = fitted.ByDecision
	case plane == "auto" && x == "auto" && y == "auto":
		r.plot.Placing = fitted.Automatic
	default:
		r.plot.Axes = geometry.Axes{X: x, Y: y, Columns: plane == "columns"}
	}
	if s.Mode == probeMode || s.Mode == replayMode {
		r.state = s.State
	} else if showsDensity(s) {
		// Where the model has placed the points, their densities would only repeat its answer.
		r.smoothing, r.plot.Placing = s.Number("smoothing"), fitted.InSlice
	} else if s.Get("model") == "hidden" {
		r.plot.Placing = fitted.InSlice
	}
	return r
}

func (r request) run(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	if r.exp.Data == experiment.Blank {
		return r.runPage(ctx, w, show)
	}
	return r.runFit(ctx, w, show)
}

func (r request) runFit(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	if r.mode == replayMode {
		return r.runReplay(ctx, w)
	}
	fit, err := w.Draft(ctx, r.exp)
	if err != nil {
		return nil, err
	}
	out, err := r.picture(ctx, w, fit)
	if err == nil && !fit.Converged {
		show(out)
		if fit, err = w.Fit(ctx, r.exp); err == nil {
			out, err = r.picture(ctx, w, fit)
		}
	}
	if err != nil {
		return nil, err
	}
	out.diagnoses = fit.Diagnoses()
	return out, nil
}

func (r request) picture(ctx context.Context, w *analysis.Workspace, fit *analysis.Fit) (*result, error) {
	p, err := fitted.Of(ctx, w, fit, r.plot)
	if err != nil {
		return nil, err
	}
	out := newResult(p)
	out.prior = r.plot.Prior && p.Kind == fitted.Curve && fit.Experiment.Machine.Solution().HasStd
	switch {
	case r.smoothing > 0:
		out.density, err = geometry.NewDensity(ctx, p.Window, p.Places, p.Data.Train.Y, len(p.Data.Train.Classes), r.smoothing)
	case r.mode == probeMode || r.typed != "":
		out.probe, err = newProbe(ctx, fit, p.Frame, r.state.cursor, r.typed)
	}
	return out, err
}

func newResult(p *fitted.Plot) *result {
	out := &result{Map: p.Map, plot: p, fit: p.Fit}
	if p.Kind != fitted.Regions {
		out.function = p
	}
	return out
}

func draw(s view) pane.Picture {
	p := s.Result.draw(s)
	s.Result.finishPage(s, &p)
	return p
}

func (r *result) draw(s view) (p pane.Picture) {
	switch {
	case r.fit == nil:
		return r.drawUnfitted(s)
	case r.function != nil:
		p = r.drawFunction(s)
		if hidesModel(s) || r.prior {
			return p
		}
	case hidesModel(s):
		return r.drawPoints(s)
	case r.density != nil:
		return r.drawDensity(s)
	default:
		p = pane.Picture{Title: r.title(), Charts: []figure.Chart{r.plot.Chart()}, Note: r.notice(), Scored: true, Table: r.table}
		p.Legend = fitted.Legend(s.Theme, p.Charts[0], !s.Folded || s.Paper)
		if marks := r.testMarks(); marks != nil {
			p.Charts[0].Series, p.Note = append(marks, p.Charts[0].Series...), "The dots are the test rows. "+p.Note
		}
	}
	if len(r.diagnoses) > 0 {
		p.Warning, p.Note = true, wording.Error(r.diagnoses[0])
		if r.Held() != "" && r.function == nil {
			p.Note += " " + r.sliceNotice()
		}
	}
	if e := r.fit.Experiment; e.Model != "" {
		p.Note = r.savedNotice()
	} else if s.Paper && r.function != nil {
		p.Note = fmt.Sprintf("The model is %s with %s. %s", r.fit.Model.Kernel.Brief(), e.ParamsText(), p.Note)
	} else if s.Paper {
		p.Note = fmt.Sprintf("The model is %s with C = %s, and gets %s of its training points right. %s",
			r.fit.Model.Kernel.Brief(), format.Brief(s.Experiment.MainValue()), format.Percent(r.fit.Accuracy()), p.Note)
	}
	switch {
	case (s.Mode == probeMode || typedText(s) != "") && r.probe != nil:
		r.drawProbe(s, &p)
	case s.Mode == replayMode && r.replay != nil:
		r.drawReplay(s, &p)
	}
	return p
}

func (r *result) notice() string {
	n, support := r.Data.Train.Len(), len(r.fit.Rows)
	wrong := int(math.Round((1 - r.fit.Accuracy()) * float64(n)))
	switch {
	case r.Plane == nil || r.Held() != "":
		return r.placingNotice(wrong)
	case r.fit.Experiment.Approximate():
		return fmt.Sprintf("This boundary is a linear one on %s, and gets %d of %d points wrong.", r.fit.Features(), wrong, n)
	case r.fit.Experiment.Machine.Solution().HasProbability:
		return fmt.Sprintf("All %d points have a weight, and %d are wrong. f is the log of the odds: 50%% on the boundary, 73%% at f = 1.",
			n, wrong)
	case r.fit.Accuracy() < 0.8: // below that, the mistakes are what a reader notices
		return fmt.Sprintf("This boundary cannot follow the classes: %d of %d points are wrong, and %d are support vectors.", wrong, n, support)
	case support == n:
		return fmt.Sprintf("All %d points are support vectors, and the model gets %d of them right.", n, n-wrong)
	case r.fit.Model.Kernel.String() != r.fit.Experiment.Kernel || r.Data.Scaling != datasets.NoScaling || r.fit.Experiment.Balanced:
		// Deleting a point would move an automatic γ, the scaling or the weights.
		return fmt.Sprintf("Only the %d support vectors decide this boundary: the other %d points have no weight.", support, n-support)
	}
	return fmt.Sprintf("Only the %d support vectors shape this boundary: delete any of the other %d points and it does not move.",
		support, n-support)
}

func (r *result) table() figure.Table {
	train := r.Data.Train
	axes := [2]string{"across", "up"}
	if r.Plane != nil {
		axes = r.Plane.Labels
	} else if r.InComponents {
		axes = [2]string{"PC 1", "PC 2"}
	}
	t := figure.Table{Header: []string{"row", axes[0], axes[1], "class", "predicted", "decision", "alpha"}}
	alpha := analysis.Alphas(r.fit.Result, train.Len())
	for i, class := range train.Y {
		t.Rows = append(t.Rows, []figure.Cell{
			figure.Number(analysis.Record(train, i)), figure.Number(r.Places.X[i]), figure.Number(r.Places.Y[i]),
			figure.Text(train.Classes[class]), figure.Text(train.Classes[r.Predicted[i]]), figure.Number(r.fit.Train.Decision[i]),
			figure.Number(alpha[i]),
		})
	}
	return t
}
