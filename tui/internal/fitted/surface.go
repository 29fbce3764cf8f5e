package fitted

import (
	"context"
	"image"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/internal/geometry"
	"kernellab/internal/sched"
	"kernellab/tui/internal/plot"
)

// The most values along a side of a heat map. A standard deviation costs N times as much as a value of f.
const (
	mostValues = 160
	mostStds   = 64
)

func (p *Plot) drawSurface(ctx context.Context, w *analysis.Workspace) error {
	k := p.key.Key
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

	std := p.key.Std && p.Fit.Experiment.Machine.HasStd()
	heat, err := p.sample(ctx, std)
	if err != nil {
		return err
	}
	heat.NoScale, p.chart.Heat = !withScale, heat
	switch {
	case p.Novelty():
		p.drawRegion(heat)
	case std:
		p.Std = [2]float64{slices.Min(heat.Values), slices.Max(heat.Values)}
		heat.Label, heat.Max = "std", p.Std[1]
		p.addContours(heat)
	default:
		// The colours follow the targets, so that they keep their meaning when the kernel changes.
		heat.Label, heat.Min, heat.Max = "f", slices.Min(p.Data.Train.Target), slices.Max(p.Data.Train.Target)
		p.addContours(heat)
	}
	if test := p.Data.HeldOut; p.key.HeldOut == Shown && test.Len() > 0 {
		p.chart.Series = slices.Insert(p.chart.Series, 0, p.heldOutSeries("held out", p.Plane.Project(test.X)))
	}
	return nil
}

// sample returns f, or its standard deviation, all over the frame.
func (p *Plot) sample(ctx context.Context, std bool) (*figure.Heat, error) {
	most, cells := mostValues, p.Cells()
	if std {
		most = mostStds
	}
	size, dim := image.Pt(min(max(cells.X, 2), most), min(2*cells.Y, most)), p.Data.Train.X.Dim
	release, err := sched.Reserve(ctx, 8*int64(size.X*size.Y)*int64(dim), "the heat map")
	if err != nil {
		return nil, err
	}
	defer release()
	grid := geometry.Window{X: p.Window.X, Y: p.Window.Y, W: size.X, H: size.Y}
	points := datasets.Points{Dim: dim, Values: make([]float64, 0, size.X*size.Y*dim)}
	for i := range size.X * size.Y {
		a, b := grid.At(i%size.X, i/size.X)
		points.Values = p.Plane.Point(points.Values, a, b)
	}
	heat := &figure.Heat{W: size.X, H: size.Y, Smooth: true}
	if std {
		heat.Values, err = p.Fit.Model.Std(ctx, points)
		return heat, err
	}
	answers, err := p.Fit.Model.Predict(ctx, points)
	heat.Values = answers.Decision
	return heat, err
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
	highest := slices.Max(heat.Values)
	for i, f := range heat.Values {
		heat.Values[i] = 0
		if f > 0 {
			heat.Values[i] = -edgeTint - (1-edgeTint)*f/highest // the negative side has the points' own colour
		}
	}
	heat.Min, heat.Max = -1.3, 1.3
	p.chart.Series = append(p.scatter(), boundary)
}
