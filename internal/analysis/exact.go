package analysis

import (
	"context"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// FitExactly solves a small problem until every printed digit is right. A problem that would
// take too many steps for that gets the fit that o asks for.
func (w *Workspace) FitExactly(ctx context.Context, e experiment.Experiment, o engine.Options) (*Fit, error) {
	if e.Machine.Solution().HasSteps {
		tight := o
		tight.Tolerance, tight.MaxIterations = 1e-9, 20_000
		if fit, err := w.FitWith(ctx, e, tight); err != nil || fit.Converged {
			return fit, err
		}
	}
	return w.FitWith(ctx, e, o)
}

// fitAsTraced is the experiment's fit. On few points its b has the digits that a [Trace] ends with.
func (w *Workspace) fitAsTraced(ctx context.Context, e experiment.Experiment) (*Fit, error) {
	const mostPoints = 500
	d, err := w.DataFor(ctx, e)
	if err != nil || d.Train.Len() > mostPoints || !e.Machine.Solution().HasSteps {
		return w.Fit(ctx, e)
	}
	type key experiment.Experiment
	return Cached(ctx, w, e.Source, key(e), func() (*Fit, error) { return w.FitExactly(ctx, e, e.Options()) })
}
