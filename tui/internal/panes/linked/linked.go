// Package linked is the pane that shows the fit, the Gram matrix and its spectrum together, so that one control moves all three.
package linked

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info:     pane.Info{Name: "linked", Title: "Linked", Summary: "the fit, the Gram matrix and its spectrum, all moving together"},
		Settings: settings, Bindings: bindings, Point: click,
		Needs:   pane.Always[pane.None, result](pane.Model, pane.Exact("Linked shows the kernel's own matrix")),
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[pane.None, result]
	handle = pane.Handle[pane.None, result]
)

const (
	// mostRows of K are drawn, evenly spread over the classes.
	mostRows = 200
	// priorPlaces is how many evenly spaced places stand for the line in a prior's K.
	priorPlaces = 60
)

func settings(s view) []pane.Setting {
	return []pane.Setting{
		{Name: "draws", Label: "draws", Options: []string{"posterior", "prior", "none"}, Hidden: !hasDraws(s),
			Help: "Random functions, after the process has seen the points or before."},
		{Name: "point", Options: []string{none}, Parse: pane.WholeBetween(1, 1_000_000), Hidden: true},
		{Name: "band", Options: []string{"shown", "hidden"}, Hidden: true},
	}
}

const none = "none"

func hasDraws(s view) bool {
	return s.Experiment.Machine.Solution().HasStd && s.Data() != nil && s.Data().Train.Points().Dim == 1
}

func showsDraws(s view) bool { return hasDraws(s) && s.Get("draws") != none }

// places puts the fit at the left, and K over its spectrum at the right. Draws need the width, so they have only K beside them.
func places(s view) []figure.Chart {
	area := s.ChartArea(0)
	if showsDraws(s) {
		side := min(2*(area.Y-1), 2*area.X/5)
		return []figure.Chart{{Place: figure.Place{Width: float64(area.X - side)}}, {Place: figure.Place{Width: float64(side + 1)}}}
	}
	matrixRows := max(min(area.Y*5/9, area.X/5), 1) // with a row for its title; a cell is twice as high as it is wide
	side := max(2*matrixRows-2, 18)
	return []figure.Chart{
		{Place: figure.Place{Width: float64(area.X - side)}},
		{Place: figure.Place{Width: float64(side + 1), Height: float64(matrixRows)}},
		{Place: figure.Place{Below: true, Height: float64(max(area.Y-matrixRows, 1))}},
	}
}

type request struct {
	exp      experiment.Experiment
	plot     fitted.Key
	row      int // the lit training point, or −1
	spectrum bool
}

type result struct {
	fit      *analysis.Fit
	frame    *fitted.Frame
	plane    figure.Chart
	gram     *analysis.Gram
	matrix   figure.Heat
	prior    bool
	spectrum *analysis.Spectrum // nil until it is known
}

func newRequest(s view) request {
	size := plot.Places(places(s), s.ChartArea(0))[0].Size()
	frame := fitted.Framing{Source: s.Experiment.Source, Size: size, Placing: fitted.Automatic, Bare: !s.Paper && size.X < 44}
	r := request{exp: s.Experiment, row: int(s.Number("point")) - 1, spectrum: !showsDraws(s)}
	r.plot = fitted.Key{Framing: frame, Reach: fitted.UsualReach, NoScale: true, NoBand: s.Get("band") == "hidden"}
	if showsDraws(s) {
		r.plot.Draws, r.plot.Seed, r.plot.Prior = 3, 1, s.Get("draws") == "prior"
	}
	return r
}

func (r request) run(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	out, err := r.withFit(ctx, w, w.Draft)
	if err == nil && !out.fit.Converged {
		show(out)
		out, err = r.withFit(ctx, w, w.Fit)
	}
	if err != nil || !r.spectrum {
		return out, err
	}
	show(new(*out)) // the spectrum of many points takes much longer
	out.spectrum, err = w.Spectrum(ctx, r.exp.Source, r.exp.Kernel, 0)
	return out, err
}

type fitter func(context.Context, experiment.Experiment) (*analysis.Fit, error)

func (r request) withFit(ctx context.Context, w *analysis.Workspace, fit fitter) (_ *result, err error) {
	out := &result{prior: r.plot.Prior}
	if out.fit, err = fit(ctx, r.exp); err != nil {
		return nil, err
	}
	p, err := fitted.Of(ctx, w, out.fit, r.plot)
	if err != nil {
		return nil, err
	}
	out.frame, out.plane = p.Frame, p.Chart()
	if out.gram, err = w.Gram(ctx, r.exp.Source, r.exp.Kernel, mostRows); err != nil {
		return nil, err
	}
	if out.prior {
		return out, out.priorMatrix(ctx)
	}
	out.setMatrix(len(out.gram.Rows), out.gram.K.RawMatrix().Data)
	out.matrix.Lit = slices.Index(out.gram.Rows, r.row) + 1
	if out.matrix.Lit == 0 {
		return out, nil
	}
	return out, out.showLikeness(ctx, r.row)
}

func (r *result) setMatrix(n int, values []float64) {
	r.matrix = figure.Heat{W: n, H: n, Values: values, Min: min(floats.Min(values), 0), Max: floats.Max(values), Label: "k"}
}

// priorMatrix takes K along the whole line, since a prior has seen no points.
func (r *result) priorMatrix(ctx context.Context) error {
	line := datasets.Points{Dim: 1}
	for _, place := range floats.Span(make([]float64, priorPlaces), r.plane.X.Min, r.plane.X.Max) {
		line.Values = r.frame.Plane.Point(line.Values, place, 0)
	}
	k, err := engine.GramOf(ctx, r.fit.Model.Kernel, line)
	if err == nil {
		r.setMatrix(priorPlaces, k.RawMatrix().Data)
	}
	return err
}
