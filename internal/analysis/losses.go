package analysis

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"kernellab/internal/experiment"
)

// Losses is where the training points of a fit to two classes lie on its loss.
type Losses struct {
	Fit     *Fit
	Margins []float64 // y·f
	Weights []float64 // α, as a share of the point's C
}

// Losses fits e, which has two classes.
func (w *Workspace) Losses(ctx context.Context, e experiment.Experiment) (*Losses, error) {
	fit, err := w.fitAsTraced(ctx, e)
	if err != nil {
		return nil, err
	}
	l := &Losses{Fit: fit, Weights: Alphas(fit.Result, fit.Data.Train.Len())}
	floats.Div(l.Weights, penalties(fit))
	for i, class := range fit.Data.Train.Y {
		l.Margins = append(l.Margins, float64(2*class-1)*fit.Train.Decision[i])
	}
	return l, nil
}
