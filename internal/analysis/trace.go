package analysis

import (
	"context"
	"fmt"
	"math"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// The bounds on a trace of the solver.
const (
	MaxTraceSteps  = 5000
	MaxTracePoints = 5000
)

// Trace is the solver's steps on two classes, or for a machine without classes.
type Trace struct {
	Steps     []engine.Step
	Converged bool
}

// Bytes is for the cache.
func (t *Trace) Bytes() int { return 64 * len(t.Steps) }

// Trace follows the solver from its start, until the primal and the dual agree to three digits.
// The usual tolerance would not do: the gap that it leaves grows with C.
func (w *Workspace) Trace(ctx context.Context, e experiment.Experiment) (*Trace, error) {
	type key experiment.Experiment
	return Cached(ctx, w, e.Source, key(e), func() (*Trace, error) {
		t := new(Trace)
		fit, err := w.FitWith(ctx, e, traced(e, MaxTraceSteps, func(s engine.Step) {
			if !t.Converged {
				t.Steps = append(t.Steps, s)
				t.Converged = s.Gap <= closedGap*math.Abs(s.Objective)
			}
		}))
		if err != nil {
			return nil, err
		}
		if len(t.Steps) == 0 {
			return nil, fmt.Errorf("the solver could not take a single step on %s", e.Name())
		}
		t.Converged = t.Converged || fit.Converged
		return t, nil
	})
}

// closedGap is the duality gap, as a share of the dual, at which a trace ends.
const closedGap = 2e-4

func traced(e experiment.Experiment, steps int, see func(engine.Step)) engine.Options {
	o := e.Options()
	o.MaxIterations, o.Tolerance, o.Trace = steps, 1e-9, see
	return o
}

// FitAfter returns the model after some steps of the trace. The solver is deterministic, so it takes the same steps again.
func (w *Workspace) FitAfter(ctx context.Context, e experiment.Experiment, steps int) (*Fit, error) {
	return w.FitWith(ctx, e, traced(e, steps, func(engine.Step) {}))
}
