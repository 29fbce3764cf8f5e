package lift

import (
	"context"
	"image"
	"slices"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/format"
	"kernellab/internal/geometry"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/regions"
)

type request struct {
	exp         experiment.Experiment
	lift, marks string
	page        regions.Key
}

type result struct {
	*analysis.Lift
	page       *regions.Map // the same classifier, seen on the flat page
	solid      *geometry.Solid
	kernel     string // as it is called, for components
	markLabels []string
	markPlaces geometry.Places // on the page
}

func (r *result) Bytes() int { return r.Lift.Bytes() + r.page.Bytes() + r.solid.Bytes() }

func newRequest(s view) request {
	size := pageSize(s)
	return request{
		exp: s.Experiment, lift: s.Get("lift"), marks: s.Get("mark"),
		page: regions.Key{Source: s.Experiment.Source, Size: image.Pt(max(size.X, 10), max(size.Y, 3)), Bare: size.X < 34},
	}
}

func (q request) run(ctx context.Context, w *analysis.Workspace, _ func(*result)) (*result, error) {
	return analysis.Cached(ctx, w, q.exp.Source, q, func() (*result, error) {
		frame, err := q.page.Build(ctx, w)
		if err != nil {
			return nil, err
		}
		r, train := new(result), frame.Data.Train
		if usesKernel(q.lift, frame.Data) {
			if r.kernel, err = q.validKernel(ctx, w); err != nil {
				return nil, err
			}
		}
		if r.Lift, err = w.Lift(ctx, q.exp, q.lift); err != nil {
			return nil, err
		}
		labels, marks, err := placeMarks(q.marks, frame.Data)
		if err != nil {
			return nil, err
		}
		r.markLabels, r.markPlaces = labels, frame.Plane.Project(marks)
		if r.solid, err = r.Solid(ctx, train.X, marks); err != nil {
			return nil, err
		}
		if r.page, err = frame.Classify(ctx, r.Classify, r.Fit.Rows, r.Prediction.Class); err != nil {
			return nil, err
		}
		// The surface shows neither the margin nor its support vectors, so the page leaves them out too.
		sides := r.page.Regions
		r.page.Support = nil
		r.page.Regions = &figure.Regions{W: sides.W, H: sides.H, Class: sides.Class, Beyond: slices.Repeat([]bool{true}, len(sides.Class))}
		return r, nil
	})
}

// usesKernel reports whether a lift of some data, which may not be loaded yet, depends on the experiment's kernel.
func usesKernel(lift string, d *analysis.Data) bool {
	return lift == analysis.ComponentsLift || lift == analysis.AutoLift && d != nil && d.Train.X.Dim != 2
}

// validKernel returns the kernel's name, or why it has no components.
func (q request) validKernel(ctx context.Context, w *analysis.Workspace) (string, error) {
	k, _, err := w.Resolve(ctx, q.exp.Source, q.exp.Kernel)
	if err != nil {
		return "", err
	}
	if w.Verdict(ctx, q.exp.Source, q.exp.Kernel) == engine.Refuted {
		return "", &pane.Inapplicable{
			Reason: format.Kernel(k) + " is not a valid kernel, so it has no feature space to look into.",
			Offer:  "switch to the RBF kernel", Args: []string{"--kernel", "rbf"},
		}
	}
	return format.Kernel(k), nil
}
