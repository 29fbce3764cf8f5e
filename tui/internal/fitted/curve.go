package fitted

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
)

// curveSamples does not depend on the chart's size, so that a random function is the same on the screen and on paper.
const curveSamples = 480

func (p *Plot) drawCurve(ctx context.Context, w *analysis.Workspace) error {
	base, err := p.key.Build(ctx, w)
	if err != nil {
		return err
	}
	d, plane := p.Fit.Data, base.Plane
	at := geometry.Places{X: base.Places.X, Y: d.Train.Target}
	heldOut := p.heldOutPlaces(base)
	x, y, err := p.curveAxes(ctx, w, base)
	if err != nil {
		return err
	}
	across, points := floats.Span(make([]float64, curveSamples), x.Min, x.Max), datasets.Points{Dim: 1}
	for _, a := range across {
		points.Values = plane.Point(points.Values, a, 0)
	}
	answers, err := p.Fit.Model.PredictData(ctx, points)
	if err != nil {
		return err
	}
	p.columns = []column{{"place", across}, {"f", answers.Decision}}
	if p.Novelty() {
		at.Y = make([]float64, len(at.X))
		p.setFrame(plane, at, x, figure.Around("f", 0.1, answers.Decision, at.Y))
		p.drawLevel(across, answers.Decision)
		return nil
	}
	if fields := d.Schema.Fields; len(fields) == 1 && fields[0].Date {
		x = charts.Calendar(x)
	}
	p.setFrame(plane, at, x, y)
	if p.key.Prior && p.Fit.Experiment.Machine.Solution().HasStd {
		return p.drawPrior(ctx, across, points)
	}
	if epsilon, ok := p.Tube(); ok {
		p.drawTube(across, answers.Decision, epsilon)
	}
	if p.Outside > 0.5 {
		p.markEnd(heldOut)
	}
	if heldOut.X != nil {
		p.chart.Series = append(p.chart.Series, p.heldOutSeries("held out", heldOut)...)
	}
	p.chart.Series = append(p.chart.Series, p.scatter()...)
	if p.Fit.Experiment.Machine.Solution().HasStd {
		if err := p.drawPosterior(ctx, across, points, answers.Decision); err != nil {
			return err
		}
	}
	if !p.key.NoBand || p.key.Draws == 0 { // draws without their band are shown for themselves, and their mean would hide them
		p.chart.Series = append(p.chart.Series, figure.Series{Name: "f", X: across, Y: answers.Decision, Ink: figure.Plain, Line: figure.Solid})
	}
	if p.Outside > 0.5 || p.key.Reach > UsualReach || d.Train.Times != nil {
		p.holdForecast(across, answers.Decision)
	}
	return nil
}

// holdForecast widens the vertical axis for f and its band past the last training point.
// A polynomial runs off without limit, so each side gains at most five times the points' own range.
func (p *Plot) holdForecast(across, f []float64) {
	start, _ := slices.BinarySearch(across, slices.Max(p.Places.X))
	if start == len(across) {
		return
	}
	ahead := [][]float64{f[start:]}
	for _, band := range p.chart.Bands {
		ahead = append(ahead, band.Low[start:], band.High[start:])
	}
	y, need := p.chart.Y, figure.Around("", 0.03, ahead...)
	most := 5 * (y.Max - y.Min)
	y.Min, y.Max = min(y.Min, max(need.Min, y.Min-most)), max(y.Max, min(need.Max, y.Max+most))
	p.chart.Y, p.Window.Y = y, y
}

// heldOutPlaces returns the held-out points that are drawn. Unasked, those are the ones of a set that tests extrapolation.
func (p *Plot) heldOutPlaces(base *Frame) geometry.Places {
	test := p.Fit.Data.HeldOut
	if test.Len() == 0 || p.Novelty() || p.key.HeldOut == Hidden {
		return geometry.Places{}
	}
	at := geometry.Places{X: base.Plane.Project(test.Points()).X, Y: test.Target}
	low, high := slices.Min(base.Places.X), slices.Max(base.Places.X)
	outside := float64(floats.Count(func(x float64) bool { return x < low || x > high }, at.X)) / float64(test.Len())
	if p.key.HeldOut == WhereUseful && outside < 1 { // among the training points, they would only crowd the curve
		return geometry.Places{}
	}
	p.Outside = outside
	return at
}

// curveAxes depend on the points alone, held-out ones too, so that a change of kernel moves only f.
// They hold still while points are edited inside them.
func (p *Plot) curveAxes(ctx context.Context, w *analysis.Workspace, base *Frame) (x, y figure.Axis, err error) {
	if p.key.Source.Data == experiment.Blank {
		return base.Window.X, base.Window.Y, nil
	}
	axes := func(f *Frame) (x, y figure.Axis) {
		d := f.Data.For(p.Fit.Experiment.Machine)
		heldOut := f.Plane.Project(d.HeldOut.Points()).X
		x = figure.Around(f.Window.X.Label, max(p.key.Reach, 0.02), f.Places.X, heldOut)
		closer := p.key.Last > 0 && p.key.Last < 1
		if closer {
			x.Min = x.Max - p.key.Last*(x.Max-x.Min)
		}
		target := d.Train.Target
		if target == nil {
			return x, y
		}
		if shown := slices.Concat(from(x.Min, f.Places.X, target), from(x.Min, heldOut, d.HeldOut.Target)); closer && len(shown) > 1 {
			return x, figure.Around(targetName(p.Fit.Data), 0.15, shown) // room for an f that passes above or below them
		}
		mean, spread := stat.PopMeanStdDev(target, nil)
		usual := []float64{mean - 2*spread, mean + 2*spread} // a Gaussian process's band, far from the points
		return x, figure.Around(targetName(p.Fit.Data), 0.06, target, d.HeldOut.Target, usual)
	}
	x, y = axes(base)
	unedited := p.key.Framing
	unedited.Source.Edits = ""
	before, err := unedited.Build(ctx, w)
	if err != nil {
		return x, y, err
	}
	if oldX, oldY := axes(before); holds(oldX, base.Places.X) && (p.Novelty() || holds(oldY, p.Fit.Data.Train.Target)) {
		return oldX, oldY, nil
	}
	return x, y, nil
}

// from returns the targets of the points at or past a place.
func from(start float64, places, targets []float64) (shown []float64) {
	for i, y := range targets {
		if places[i] >= start {
			shown = append(shown, y)
		}
	}
	return shown
}

// markEnd draws a line where the training points end, if the held-out ones come after them.
func (p *Plot) markEnd(heldOut geometry.Places) {
	if end := slices.Max(p.Places.X); slices.Min(heldOut.X) >= end {
		line := figure.Series{X: []float64{end, end}, Y: []float64{-math.MaxFloat32, math.MaxFloat32}, Ink: figure.Muted, Line: figure.Dotted}
		p.chart.Series = append(p.chart.Series, line)
	}
}

func shifted(values []float64, by float64) []float64 {
	moved := slices.Clone(values)
	floats.AddConst(by, moved)
	return moved
}

func (p *Plot) drawTube(across, f []float64, epsilon float64) {
	low, high := shifted(f, -epsilon), shifted(f, epsilon)
	p.chart.Bands = append(p.chart.Bands, figure.Band{Name: "f ± ε", X: across, Low: low, High: high, Ink: figure.Accent})
}

// drawLevel shows a one-class model's f, with the points on the line f = 0 and the region above it.
func (p *Plot) drawLevel(across, f []float64) {
	zero, inside := make([]float64, len(f)), make([]float64, len(f))
	for i, v := range f {
		inside[i] = max(v, 0)
	}
	p.chart.Bands = []figure.Band{{Name: "f > 0", X: across, Low: zero, High: inside, Ink: pointInk}}
	p.chart.Series = append(p.scatter(), figure.Series{Name: "f", X: across, Y: f, Ink: figure.Plain, Line: figure.Solid})
}
