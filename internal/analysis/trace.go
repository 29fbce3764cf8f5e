package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"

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

// Trace follows the solver from its start, until the primal and the dual agree to three digits,
// and b has its final three.
// The usual tolerance would not do: the gap that it leaves grows with C.
func (w *Workspace) Trace(ctx context.Context, e experiment.Experiment) (*Trace, error) {
	type key experiment.Experiment
	return Cached(ctx, w, e.Source, key(e), func() (*Trace, error) {
		t := new(Trace)
		fit, err := w.FitWith(ctx, e, traced(e, MaxTraceSteps, func(s engine.Step) {
			t.Steps = append(t.Steps, s)
		}))
		if err != nil {
			return nil, err
		}
		if len(t.Steps) == 0 {
			return nil, noStep(fit)
		}
		bias := t.Steps[len(t.Steps)-1].Bias
		end := slices.IndexFunc(t.Steps, func(s engine.Step) bool {
			return s.Gap <= closedGap*math.Abs(s.Objective) && (!fit.Converged || sameDigits(s.Bias, bias))
		})
		t.Converged = end >= 0 || fit.Converged
		if end >= 0 {
			t.Steps = slices.Clone(t.Steps[:end+1])
		}
		return t, nil
	})
}

// sameDigits reports whether two numbers are written alike to three digits, or differ only by rounding near zero.
func sameDigits(a, b float64) bool {
	return fmt.Sprintf("%.3g", a) == fmt.Sprintf("%.3g", b) || math.Abs(a-b) < 1e-7
}

// WideTubeError says that an SVR's solver has nothing to do.
type WideTubeError struct {
	Epsilon float64
	Span    float64 // from the least target to the largest
}

func (e WideTubeError) Error() string {
	return fmt.Sprintf("the tube of ε = %.3g holds every point, since the targets span only %.3g, "+
		"so every α stays 0 and the solver takes no step", e.Epsilon, e.Span)
}

func noStep(fit *Fit) error {
	if epsilon, hasTube := fit.Model.Param("epsilon"); hasTube && fit.Experiment.Regresses() {
		target := fit.Data.Train.Target
		if span := slices.Max(target) - slices.Min(target); span <= 2*epsilon {
			return WideTubeError{epsilon, span}
		}
	}
	return fmt.Errorf("the solver could not take a single step on %s", fit.Experiment.Name())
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
