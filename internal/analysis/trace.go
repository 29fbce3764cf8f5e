package analysis

import (
	"context"
	"fmt"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// MaxTraceSteps and MaxTracePoints bound a trace of the solver.
const MaxTraceSteps, MaxTracePoints = 5000, 5000

// Trace is the solver's steps on two classes.
type Trace struct {
	Steps     []engine.Step
	Converged bool
}

// Bytes is for the cache.
func (t *Trace) Bytes() int { return 64 * len(t.Steps) }

// Trace follows the solver from its start.
func (w *Workspace) Trace(ctx context.Context, e experiment.Experiment) (*Trace, error) {
	type key experiment.Experiment
	return Cached(ctx, w, e.Source, key(e), func() (*Trace, error) {
		t, o := new(Trace), e.Options()
		o.MaxIterations, o.Trace = MaxTraceSteps, func(s engine.Step) { t.Steps = append(t.Steps, s) }
		fit, err := w.FitWith(ctx, e, o)
		if err != nil {
			return nil, err
		}
		if len(t.Steps) == 0 {
			return nil, fmt.Errorf("the solver could not take a single step on %s", e.Name())
		}
		t.Converged = fit.Converged
		return t, nil
	})
}

// FitAfter returns the model after some steps of the trace. The solver is deterministic, so it takes the same steps again.
func (w *Workspace) FitAfter(ctx context.Context, e experiment.Experiment, steps int) (*Fit, error) {
	o := e.Options()
	o.MaxIterations, o.Trace = steps, func(engine.Step) {}
	return w.FitWith(ctx, e, o)
}
