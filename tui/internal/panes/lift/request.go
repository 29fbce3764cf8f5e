package lift

import (
	"context"
	"image"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/pane"
)

type request struct {
	exp         experiment.Experiment
	lift, marks string
	page        fitted.Framing
}

type result struct {
	*analysis.Lift
	train      datasets.Set
	page       *fitted.Map // the same classifier on the flat page; nil unless there are two features
	solid      *geometry.Solid
	kernel     string // as it is called, for components
	markLabels []string
	markPlaces geometry.Places // on the page
}

func newRequest(s view) request {
	size := pageSize(s)
	return request{
		exp: s.Experiment, lift: s.Get("lift"), marks: s.Get("mark"),
		page: fitted.Framing{Source: s.Experiment.Source, Size: image.Pt(max(size.X, 10), max(size.Y, 3)), Bare: size.X < 34},
	}
}

func (q request) run(ctx context.Context, w *analysis.Workspace, _ func(*result)) (*result, error) {
	return analysis.Cached(ctx, w, q.exp.Source, q, func() (*result, error) {
		d, err := w.Data(ctx, q.exp.Source)
		if err != nil {
			return nil, err
		}
		r := &result{train: d.Train}
		if usesKernel(q.lift, d) {
			if r.kernel, err = q.validKernel(ctx, w); err != nil {
				return nil, err
			}
		}
		if r.Lift, err = w.Lift(ctx, q.exp, q.lift); err != nil {
			return nil, err
		}
		if !d.Train.IsDense() {
			d = new(*d)
			d.Train = d.Train.WithData(r.Points) // the scores stand for the objects
		}
		var marks datasets.Points
		if r.markLabels, marks, err = placeMarks(q.marks, d); err != nil {
			return nil, err
		}
		if r.solid, err = r.Solid(ctx, d.Train.Points(), marks); err != nil || d.Train.Points().Dim != 2 {
			return r, err
		}
		return r, r.addPage(ctx, w, q.page, marks)
	})
}

func (r *result) addPage(ctx context.Context, w *analysis.Workspace, key fitted.Framing, marks datasets.Points) error {
	frame, err := key.Build(ctx, w)
	if err != nil {
		return err
	}
	if r.page, err = frame.Classify(ctx, r.Classify, r.Fit.Rows, r.Prediction.Class); err != nil {
		return err
	}
	r.markPlaces = frame.Plane.Project(marks)
	// The surface shows neither the margin nor its support vectors, so the page leaves them out too.
	sides := r.page.Regions
	r.page.Support = nil
	r.page.Regions = &figure.Regions{W: sides.W, H: sides.H, Class: sides.Class, Beyond: slices.Repeat([]bool{true}, len(sides.Class))}
	return nil
}

// usesKernel reports whether a lift of some data, which may not be loaded yet, depends on the experiment's kernel.
func usesKernel(lift string, d *analysis.Data) bool {
	return lift == analysis.ComponentsLift || lift == analysis.AutoLift && d != nil && d.Train.Points().Dim != 2
}

// validKernel returns the kernel's name, or why it has no components.
func (q request) validKernel(ctx context.Context, w *analysis.Workspace) (string, error) {
	k, _, err := w.Resolve(ctx, q.exp.Source, q.exp.Kernel)
	if err != nil {
		return "", err
	}
	return k.Brief(), pane.CheckValid(ctx, w, q.exp.Source, q.exp.Kernel)
}
