package fitted

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/sched"
	"kernellab/internal/figure"
)

func (p *Plot) drawPredictions(ctx context.Context, w *analysis.Workspace) error {
	at := geometry.Places{X: p.Fit.Data.Train.Target, Y: p.Fit.Train.Decision}
	x, y := figure.Around("true "+targetName(p.Fit.Data), 0.04, at.X), figure.Around("predicted", 0.04, at.X, at.Y)
	p.setFrame(nil, at, x, y)
	ends := []float64{x.Min, x.Max}
	if epsilon, ok := p.Tube(); ok {
		p.drawTube(ends, ends, epsilon)
	}
	p.chart.Series = []figure.Series{{Name: "no error", X: ends, Y: ends, Ink: figure.Muted, Line: figure.Solid}}
	if p.key.HeldOut != Hidden && p.Fit.Converged {
		// Data that is too small to test still has its picture.
		if score, err := w.Score(ctx, p.Fit.Experiment); err == nil {
			unseen := geometry.Places{X: score.Evaluation.Target, Y: score.Evaluation.Decision}
			p.chart.Series = append(p.chart.Series, p.heldOutSeries(score.Method(), unseen)...)
		}
	}
	p.chart.Series = append(p.chart.Series, p.scatter()...)
	return sched.Checkpoint(ctx)
}

func (p *Plot) drawSorted() {
	f := p.Fit.Train.Decision
	rows, places := make([]int, len(f)), make([]float64, len(f))
	floats.ArgsortStable(slices.Clone(f), rows)
	for place, row := range rows {
		places[row] = float64(place + 1)
	}
	x := figure.Around("the points, sorted by f", 0.03, places)
	p.setFrame(nil, geometry.Places{X: places, Y: f}, x, figure.Around("f", 0.06, f, []float64{0}))
	zero := figure.Series{Name: "f = 0", X: []float64{x.Min, x.Max}, Y: []float64{0, 0}, Ink: figure.Plain, Line: figure.Solid}
	p.chart.Series = append([]figure.Series{zero}, p.scatter()...)
}
