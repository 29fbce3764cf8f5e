package fitted

import (
	"context"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/tui/internal/plot"
)

func (p *Plot) drawSurface(ctx context.Context, w *analysis.Workspace) error {
	k := p.key.Framing
	withScale := !p.Novelty() && !p.key.NoScale && !k.Bare
	if withScale {
		k.Size.X -= plot.ScaleWidth
	}
	k.Fill = k.Fill || !p.Novelty() // far from the points, a regression has nothing to show
	base, err := k.Build(ctx, w)
	if err != nil {
		return err
	}
	frame := *base
	frame.Data = p.Fit.Data
	p.Frame, p.chart = &frame, frame.Chart()

	std := p.key.Std && p.Fit.Experiment.Machine.Solution().HasStd
	function := p.values
	if std {
		function = p.Fit.Model.Std
	}
	heat, err := p.Heat(ctx, function)
	if err != nil {
		return err
	}
	heat.NoScale, p.chart.Heat = !withScale, heat
	switch {
	case p.Novelty():
		p.drawRegion(heat)
	case std:
		p.Std = [2]float64{heat.Min, heat.Max}
		heat.Label, heat.Min = "std", 0
		p.addContours(heat)
	default:
		// The colours follow the targets, so that they keep their meaning when the kernel changes.
		heat.Label, heat.Min, heat.Max = "f", slices.Min(p.Data.Train.Target), slices.Max(p.Data.Train.Target)
		p.addContours(heat)
	}
	if test := p.Fit.Data.HeldOut; p.key.HeldOut == Shown && test.Len() > 0 {
		p.chart.Series = slices.Insert(p.chart.Series, 0, p.heldOutSeries("held out", p.Plane.Project(test.Points()))...)
	}
	return nil
}

func (p *Plot) values(ctx context.Context, x datasets.Data) ([]float64, error) {
	answers, err := p.Fit.Model.PredictData(ctx, x)
	return answers.Decision, err
}

// addContours draws as many contours as the chart has room for, and the points unless they would bury a bare chart.
func (p *Plot) addContours(heat *figure.Heat) {
	contours := heat.Contour(p.chart.X, p.chart.Y, heat.Levels(min(max(p.Cells().Y/3, 3), 9))...)
	contours.Name, contours.Ink = "contours", figure.Muted
	p.chart.Series = []figure.Series{contours}
	if cells := p.Cells(); !p.key.Bare || 3*len(p.Places.X) <= cells.X*cells.Y {
		p.chart.Series = append(p.chart.Series, p.scatter()...)
	}
}

// drawRegion tints where f is above zero, and more strongly where it is higher. The rest stays blank.
func (p *Plot) drawRegion(heat *figure.Heat) {
	const edgeTint = 0.4
	boundary := heat.Contour(p.chart.X, p.chart.Y, 0)
	boundary.Name = "f = 0"
	for i, f := range heat.Values {
		heat.Values[i] = 0
		if f > 0 {
			heat.Values[i] = -edgeTint - (1-edgeTint)*f/heat.Max // the negative side has the points' own colour
		}
	}
	heat.Min, heat.Max = -1.3, 1.3
	p.chart.Series = append(p.scatter(), boundary)
}
