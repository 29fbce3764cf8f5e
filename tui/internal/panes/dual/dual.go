// Package dual is the pane that shows the margin and the dual: the solver's steps,
// a line of the user's own, and f as a sum of bumps.
package dual

import (
	"context"
	"image"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[state, request, result]{
		Info: pane.Info{
			Name: "dual", Title: "Dual", Summary: "the margin, the solver's steps, your own line, f as a sum of bumps, and the losses",
			Facts: strings.Fields("w b margin support primal dual gap alpha mistakes cost best-margin best-cost norm largest weighted"),
		},
		Scope: func(s view) pane.Scope {
			if s.Get("view") == lineView {
				return pane.Scope{NoKernel: true, NoScore: true, First: "angle"}
			}
			return pane.Scope{NoScore: !s.Experiment.Regresses(), Idle: []string{"amplitude"}} // it moves only a band
		},
		Animating: playing, Tick: tick, Period: tickPeriod,
		Settings: settings, Bindings: bindings, Needs: needs,
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[state, result]
	handle = pane.Handle[state, result]
)

// The values of the setting view.
const (
	solverView = "solver"
	lineView   = "line"
	bumpsView  = "bumps"
	lossView   = "losses"
)

func needs(s view) []pane.Need {
	all := []pane.Need{
		pane.Model, pane.Exact("Dual shows the α of the kernel's own problem"),
		pane.OnFile(pane.OnePair("Dual follows one pair of classes"), "see all support vectors in Boundary", "boundary"),
	}
	switch s.Get("view") {
	case solverView:
		return append(all, pane.Dual("This view follows the solver of a dual"), pane.AtMost(analysis.MaxTracePoints, "A replay of the solver"))
	case lineView:
		return append(all, pane.OnFile(pane.Classes("Your line separates classes"), "see the fit in Boundary", "boundary"),
			hasMargin, twoFeatures)
	case lossView:
		return append(all, pane.OnFile(pane.Classes("These losses are for classes"), "see the fit in Boundary", "boundary"))
	}
	return all
}

func hasMargin(e experiment.Experiment, _ *analysis.Data) *pane.Inapplicable {
	if e.Machine.Solution().HasSupport {
		return nil
	}
	reason := "Your line is judged by its margin, and " + e.Machine.Name() + " has none."
	return pane.ToMachine(reason, engine.UsualMachine(engine.Classification).Name())
}

func twoFeatures(e experiment.Experiment, d *analysis.Data) *pane.Inapplicable {
	if d.Train.Points().Dim == 2 {
		return nil
	}
	reason := "Your line needs two features, and " + e.Name() + " has " + analysis.Describe(d.Train) + "."
	if e.File != "" {
		return pane.ToSetting(reason, "follow the solver, which takes any data", "view", solverView)
	}
	return pane.ToFlags(reason, "switch to points that a line separates", "--data", "separable", "--n", "12")
}

func bindings(h handle) []keys.Binding {
	in := func(views ...string) func() bool {
		return func() bool { return slices.Contains(views, h.View().Get("view")) }
	}
	// A card that gives the line also gives its w and b, so that line stays.
	free := func() bool { return h.View().Get("line") != "given" }
	hasLine := func() bool { return movesLine(h.View()) && free() }
	return []keys.Binding{
		keys.Try("v", "view", "the next view: the solver, your line, the losses, the bumps", func() error { return h.Cycle("view", 1) }).
			Only(free),
		keys.Try("r", "play", "play the solver's steps, or pause", func() error { return togglePlay(h) }).Only(in(solverView)),
		keys.TryPair(", .", ", .", "step", "one step of the solver back or on", func(by int) error { return stepBy(h, by) }).Only(in(solverView)),
		keys.TryPair("home end", "end", "", "the last step; home, the first", func(by int) error { return stepBy(h, by*analysis.LastStep) }).
			Only(in(solverView)),
		keys.TryPair(", .", ", .", "turn", "turn the line by 5°", func(by int) error { return turn(h, -5*by) }).Only(hasLine),
		keys.TryPair("< >", "< >", "", "turn it by 1°", func(by int) error { return turn(h, -by) }).Only(hasLine),
		keys.TryPair("[ ]", "[ ]", "shift", "shift the line", func(by int) error { return shift(h, by) }).Only(hasLine),
		keys.Try("s", "best", "show or hide the best line", func() error { return h.Cycle("optimum", 1) }).
			Only(func() bool { return in(lineView)() && free() }),
		keys.TryPair("( )", "( )", "", "highlight the previous or next point that has a weight", func(by int) error { return nextPoint(h, by) }).
			Only(in(solverView, bumpsView)),
	}
}

type request struct {
	exp     experiment.Experiment
	view    string
	size    image.Point // of the chart of the points
	bare    bool        // that chart has no axes
	step    int
	line    analysis.Line
	noStrip bool // the line is drawn without its margin
	point   int  // the highlighted row, or −1
	places  int  // how many places along the line show their tallest bumps
	marked  int  // how many of a regression's points are drawn; zero for all
}

// result has one of solver, line, bumps and losses.
type result struct {
	exp    experiment.Experiment
	frame  *fitted.Frame
	points figure.Chart
	solver *solver
	line   *analysis.YourLine
	bumps  *analysis.Bumps
	losses *analysis.Losses
	score  *analysis.Score // with the bumps of a regression; nil if the data is too small to test
}

func newRequest(s view) request {
	r := request{exp: s.Experiment, view: s.Get("view"), size: pointsSize(s)}
	r.bare = bare(s, r.size)
	if onCurve(s) {
		r.size, r.bare = s.ChartArea(0), false
	}
	switch r.view {
	case solverView:
		r.step = chosenStep(s)
	case lineView:
		r.line, r.exp.Kernel = chosenLine(s), "linear"
		r.noStrip = s.Get("strip") == "hidden"
	case bumpsView:
		r.line, r.point, r.places = chosenLine(s), chosenRow(s), bumpPlaces(s)
		r.marked = int(s.Number("marked"))
	}
	return r
}

func (r request) run(ctx context.Context, w *analysis.Workspace, _ func(*result)) (*result, error) {
	switch r.view {
	case lineView:
		return r.runLine(ctx, w)
	case bumpsView:
		return r.runBumps(ctx, w)
	case lossView:
		return r.runLosses(ctx, w)
	}
	return r.runSolver(ctx, w)
}

func (r request) frameKey() fitted.Framing {
	return fitted.Framing{Source: r.exp.Source, Size: r.size, Bare: r.bare, Placing: fitted.ByDecision}
}

// drawFit charts a fit's points, with its regions or its function. The solver's steps are not kept in the cache.
func (r request) drawFit(ctx context.Context, w *analysis.Workspace, fit *analysis.Fit) (*result, error) {
	plot := fitted.Of
	if r.view == solverView {
		plot = fitted.New
	}
	k := fitted.Key{Framing: r.frameKey(), HeldOut: fitted.Hidden, Reach: fitted.UsualReach, Marked: r.marked, NoScale: true, NoBand: true}
	p, err := plot(ctx, w, fit, k)
	if err != nil {
		return nil, err
	}
	return &result{exp: r.exp, frame: p.Frame, points: p.Chart()}, nil
}

func draw(s view) pane.Picture {
	switch r := s.Result; {
	case r.losses != nil:
		return r.drawLosses(s)
	case r.line != nil:
		return r.drawLine(s)
	case r.bumps != nil && r.bumps.T == nil:
		return r.drawWeights(s)
	case r.bumps != nil:
		return r.drawBumps(s)
	default:
		return r.drawSolver(s)
	}
}
