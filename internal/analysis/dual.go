package analysis

import (
	"context"

	"kernellab/internal/experiment"
)

// LastStep asks [Workspace.Dual] for the end of the trace.
const LastStep = MaxTraceSteps

// Dual is the solver's state after some of its steps, on two classes or for a machine without classes.
type Dual struct {
	Data        *Data
	Step, Steps int
	First       int  // the first step that can be shown: 0 for the SVC, which has a picture of its start, and else 1
	Converged   bool // the last step reaches the optimum
	// For the SVC, Primal is ½‖w‖² + C·Σ hinge, and Dual is Σα − ½‖w‖². Each is indexed by the step, from First.
	Primal, Dual []float64

	Fit   *Fit      // nil at step 0, where every α is zero
	Moved []int     // the two rows whose α this step changed
	Alpha []float64 // with its sign, for a regression
	Margin
}

// Gap is the primal's value less the dual's, at this step.
func (d *Dual) Gap() float64 { return d.Primal[d.Step] - d.Dual[d.Step] }

// Dual returns the solver's state after so many steps, or after the last if there are fewer.
func (w *Workspace) Dual(ctx context.Context, e experiment.Experiment, step int) (*Dual, error) {
	trace, err := w.Trace(ctx, e)
	if err != nil {
		return nil, err
	}
	type key struct {
		experiment.Experiment
		step int
	}
	first := 1
	if e.Classifies() {
		first = 0
	}
	step = min(max(step, first), len(trace.Steps))
	return Cached(ctx, w, e.Source, key{e, step}, func() (*Dual, error) {
		data, err := w.DataFor(ctx, e)
		if err != nil {
			return nil, err
		}
		d := &Dual{Data: data, First: first, Step: step, Steps: len(trace.Steps),
			Converged: trace.Converged, Alpha: make([]float64, data.Train.Len())}
		// With w = 0 and b = 0 every point has a hinge loss of 1. Balancing leaves the sum of their penalties as it is.
		d.Primal, d.Dual = []float64{e.MainValue() * float64(data.Train.Len())}, []float64{0}
		for _, s := range trace.Steps {
			d.Primal = append(d.Primal, max(s.Gap, 0)-s.Objective)
			d.Dual = append(d.Dual, -s.Objective)
		}
		if step == 0 {
			return d, nil
		}
		if d.Fit, err = w.FitAfter(ctx, e, step); err != nil {
			return nil, err
		}
		d.Moved, d.Alpha, d.Margin = trace.Steps[step-1].Rows[:], Alphas(d.Fit.Result, len(d.Alpha)), d.Fit.Margin()
		if e.Regresses() {
			d.Alpha = Coefficients(d.Fit.Result, len(d.Alpha))
		}
		return d, nil
	})
}
