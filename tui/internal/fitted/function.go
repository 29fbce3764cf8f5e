package fitted

import (
	"context"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/sched"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// Function is a real function of scaled points.
type Function func(context.Context, datasets.Data) ([]float64, error)

// OneFeature reports whether the frame is a line, on which a function is a curve.
func (s *Frame) OneFeature() bool { return s.Data.Train.Points().Dim == 1 }

// Curve returns f along a frame of one feature.
func (s *Frame) Curve(ctx context.Context, f Function) (curve figure.Series, err error) {
	points := datasets.Points{Dim: 1}
	for column := range s.Window.W {
		a, _ := s.Window.At(column, 0)
		curve.X, points.Values = append(curve.X, a), s.Plane.Point(points.Values, a, 0)
	}
	curve.Line = figure.Solid
	curve.Y, err = f(ctx, points)
	return curve, err
}

// Heat returns f over the frame's plane.
func (s *Frame) Heat(ctx context.Context, f Function) (*figure.Heat, error) {
	const mostAcross = 80 // the values between are interpolated
	coarse, dim := s.Window, s.Data.Train.Points().Dim
	step := max(2, coarse.W/mostAcross)
	coarse.W, coarse.H = max(coarse.W/step, 2), max(coarse.H/step, 2)
	heat, points := &figure.Heat{W: coarse.W, H: coarse.H, Smooth: true, NoScale: true}, datasets.Points{Dim: dim}
	rows := max(1<<17/(dim*coarse.W), 1) // a megabyte of points at a time
	for row := range coarse.H {
		for column := range coarse.W {
			a, b := coarse.At(column, row)
			points.Values = s.Plane.Point(points.Values, a, b)
		}
		if (row+1)%rows != 0 && row < coarse.H-1 {
			continue
		}
		values, err := f(sched.WithProgress(ctx, nil), points)
		if err != nil {
			return nil, err
		}
		heat.Values, points.Values = append(heat.Values, values...), points.Values[:0]
	}
	heat.Min, heat.Max = slices.Min(heat.Values), slices.Max(heat.Values)
	return heat, nil
}

// SignedChart draws a heat map whose colours part at zero, with the curve of zeros, and then the points.
func (s *Frame) SignedChart(heat figure.Heat, points []figure.Series) figure.Chart {
	c := s.Chart()
	zero := heat.Contour(c.X, c.Y, 0)
	zero.Ink = figure.Plain
	heat.Max = max(heat.Max, -heat.Min, math.SmallestNonzeroFloat64)
	heat.Min = -heat.Max
	c.Heat, c.Series = &heat, append([]figure.Series{zero}, points...)
	return c
}

// SignLegend explains the colours and the curve of a SignedChart.
func SignLegend(t *look.Theme, heat *figure.Heat, negative, positive string) []string {
	swatch := func(end float64) string {
		return plot.HeatSample(t, &figure.Heat{Min: -1, Max: 1, Smooth: true, OwnColours: heat.OwnColours}, end)
	}
	return []string{
		swatch(-1) + " " + t.Paint(look.Muted, negative),
		swatch(1) + " " + t.Paint(look.Muted, positive),
		plot.Sample(t, figure.Series{Line: figure.Solid, Ink: figure.Plain}) + " " + t.Paint(look.Muted, "zero"),
	}
}

// ByClass returns a series of points for each class that has any, or one series for points without classes.
func ByClass(s datasets.Set, at geometry.Places) []figure.Series {
	if s.Y == nil {
		return []figure.Series{{Name: "points", X: at.X, Y: at.Y, Ink: figure.Plain, Mark: figure.Point}}
	}
	series := Scatter(s, at, nil, s.Y)
	return slices.DeleteFunc(series, func(one figure.Series) bool { return one.X == nil })
}
