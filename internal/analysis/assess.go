package analysis

import (
	"cmp"
	"context"
	"math"

	"kernellab/advice"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Assessment is a fit, with all that says how good it is. A part that was not made is nil.
type Assessment struct {
	Fit             *Fit
	Facts           Facts
	Crossed, Tested *Score
	Calibrated      *engine.Model // the fit's model, with probabilities
	Roughness       *Roughness
	Growth          *Growth
}

// Model is the fit's model, with its probabilities if it was calibrated.
func (a *Assessment) Model() *engine.Model { return cmp.Or(a.Calibrated, a.Fit.Model) }

// Roughness is how far explicit features are from their kernel, with what a user should know of that.
type Roughness struct {
	ApproxError
	Warning *advice.Message
}

// Roughness is nil for an exact fit. A fit keeps its report where only this measurement fails.
func (w *Workspace) Roughness(ctx context.Context, f *Fit) (*Roughness, error) {
	if f.ApproxError != nil {
		return newRoughness(ctx, f.Experiment, f.Data, ApproxError{*f.ApproxError}, worseModel), nil
	}
	return w.roughness(ctx, f.Experiment, f.Data, worseModel)
}

const worseModel = ", so the model may be much worse than the exact one"

// SearchRoughness is Roughness for the best cell. With too few features a search prefers the smoothest
// kernels, whose error is small, so it also looks at the kernel in the middle of the grid.
func (w *Workspace) SearchRoughness(ctx context.Context, t *Tuning, d *Data) (*Roughness, error) {
	best, err := w.roughness(ctx, t.Adopted, d, worseModel)
	if err != nil || best == nil || best.Warning != nil {
		return best, err
	}
	e := t.Adopted
	e.Kernel = t.Cells[(len(t.Cells)-1)/2][0].Kernel.String()
	middle, err := w.roughness(ctx, e, d, " for "+e.Kernel+", in the middle of the grid, so the search may have missed a better cell")
	if middle.Large() {
		best.Warning = middle.Warning
	}
	return best, err
}

func (w *Workspace) roughness(ctx context.Context, e experiment.Experiment, d *Data, effect string) (*Roughness, error) {
	if !e.Approximate() {
		return nil, nil
	}
	measured, err := w.ApproxError(sched.WithProgress(ctx, nil), e)
	if err != nil {
		measured.Relative = math.NaN()
		return &Roughness{measured, advice.Newf("the error in K could not be measured: %w", err)}, ctx.Err()
	}
	return newRoughness(ctx, e, d, measured, effect), nil
}

func newRoughness(ctx context.Context, e experiment.Experiment, d *Data, measured ApproxError, effect string) *Roughness {
	r := &Roughness{ApproxError: measured}
	if r.Large() {
		r.Warning = advice.Newf("with %s K is off by %s%s: %w", e.Approx.Method.Count(r.Size), r.Percent(), effect, moreFeatures(ctx, e, d))
	}
	return r
}

// moreFeatures names a larger size only if that fits in memory.
func moreFeatures(ctx context.Context, e experiment.Experiment, d *Data) *advice.Message {
	larger, size := e.Approximation(), setting("approx-size", "")
	larger.Size = min(4*larger.Size, engine.MaxApproxSize)
	switch {
	case larger.Size == e.Approx.Size:
		return advice.Newf("use %s", setting("approx", experiment.Exact))
	case larger.Size < d.Train.Len() && larger.CheckMemory(ctx, e.Machine, d.Train) == nil:
		return advice.Newf("raise %s, such as to %d, until the score stops improving", size, larger.Size)
	}
	return advice.Newf("raise %s until the score stops improving", size)
}
