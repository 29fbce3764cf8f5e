// Package components is the pane that shows kernel PCA, and Mercer's eigenfunctions.
package components

import (
	"context"
	"image"
	"strings"

	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// count is the number of components that can be chosen. One more is found, to plot the last against.
const count = analysis.ChosenComponents

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info: pane.Info{
			Name: "components", Title: "Components", Summary: "kernel PCA, and Mercer's eigenfunctions",
			Facts: []string{"eigenvalue", "share"},
		},
		Scope:    func(view) pane.Scope { return pane.Scope{NoMachine: true} },
		Settings: settings, Bindings: bindings,
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type view = pane.View[pane.None, result]

func settings(view) []pane.Setting {
	return []pane.Setting{
		{Name: "component", Label: "number", Options: strings.Fields("1 2 3 4 5 6 7 8"), Parse: pane.WholeBetween(1, count),
			Help: "Which one is shown as a function. The points are placed by it and by the next one."},
		{Name: "basis", Label: "basis", Options: []string{"pca", "mercer"},
			Help: "Kernel PCA first moves the points' mean to the origin of the feature space. Mercer's eigenfunctions do not."},
		{Name: "beside", Label: "beside", Options: []string{"function", "eigenvalues"},
			Help: "What stands beside the points: the component as a function of the place, or the eigenvalues."},
	}
}

func bindings(h pane.Handle[pane.None, result]) []keys.Binding {
	return []keys.Binding{
		keys.TryPair(", .", ", .", "number", "the previous or next component", func(direction int) error {
			return h.Cycle("component", direction)
		}),
		keys.Try("v", "Mercer", "switch between kernel PCA and Mercer's eigenfunctions", func() error { return h.Cycle("basis", 1) }),
	}
}

type request struct {
	frame  fitted.Framing
	kernel string
	chosen int // from zero
	mercer bool
}

type result struct {
	*analysis.Components
	chosen int
	mercer bool
	// The chosen component over the input space, for points that have coordinates.
	frame  *fitted.Frame
	heat   *figure.Heat
	curves []figure.Series // for one feature: the chosen component and those before it
}

func newRequest(s view) request {
	frame := fitted.Framing{Source: s.Experiment.Source, Size: plot.Grid(2, s.ChartArea(0))[1].Size().Sub(image.Pt(0, 1)), Bare: s.Area.X < 70}
	return request{frame, s.Experiment.Kernel, int(s.Number("component")) - 1, s.Get("basis") == "mercer"}
}

func (r request) run(ctx context.Context, w *analysis.Workspace, _ func(*result)) (_ *result, err error) {
	if err := pane.CheckValid(ctx, w, r.frame.Source, r.kernel); err != nil {
		return nil, err
	}
	out := &result{chosen: r.chosen, mercer: r.mercer}
	if out.Components, err = w.Components(ctx, r.frame.Source, r.kernel, count+1, r.mercer); err != nil {
		return nil, err
	}
	if !out.Data.Train.IsDense() {
		return out, nil
	}
	if out.frame, err = r.frame.Build(ctx, w); err != nil {
		return nil, err
	}
	if !out.frame.OneFeature() {
		out.heat, err = out.frame.Heat(ctx, out.Function(r.chosen))
		return out, err
	}
	const earlier = 2
	for i := max(r.chosen-earlier, 0); i <= r.chosen; i++ {
		curve, err := out.frame.Curve(ctx, out.Function(i))
		if err != nil {
			return nil, err
		}
		curve.Name, curve.Ink, curve.Line = out.name(i), figure.Ink(i%3), figure.Dotted
		if i == r.chosen {
			curve.Ink, curve.Line = figure.Accent, figure.Solid
		}
		out.curves = append(out.curves, curve)
	}
	return out, nil
}
