package fitted

import (
	"context"
	"image"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/plot"
)

// Frame is a source's points in a plane, framed for a chart.
type Frame struct {
	Data   *analysis.Data
	Plane  *geometry.Plane // nil where the points are placed by a model's decision values
	Places geometry.Places
	Window geometry.Window
}

// Framing says which frame is wanted.
type Framing struct {
	Source experiment.Source
	Axes   geometry.Axes
	Size   image.Point // the chart's cells
	Bare   bool        // it has no axes
	Fill   bool        // the points fill the chart, even if circles do not stay round
	Titled bool        // a title covers the top row of a bare chart
	// Placing matters to [Of] and [New], on more than two features.
	Placing Placing
}

// Build returns the frame.
func (k Framing) Build(ctx context.Context, w *analysis.Workspace) (*Frame, error) {
	return analysis.Cached(ctx, w, k.Source, k, func() (_ *Frame, err error) {
		s := new(Frame)
		if s.Data, err = w.Data(ctx, k.Source); err != nil {
			return nil, err
		}
		if s.Plane, err = geometry.NewPlane(ctx, s.Data.Train, s.Data.Scaler, k.Axes); err != nil {
			return nil, err
		}
		s.Places = s.Plane.Project(s.Data.Train.Points())
		x := figure.Axis{Label: format.Feature(s.Plane.Labels[0]), Hidden: k.Bare}
		y := figure.Axis{Label: format.Feature(s.Plane.Labels[1]), Hidden: k.Bare || s.Plane.Labels[1] == ""}
		cells := plot.Inner(k.Size, x, y)
		s.Window = s.Plane.Window(s.Places, cells.X*plot.DotsAcross, cells.Y*plot.DotsDown)
		if k.Fill {
			s.Window = s.Window.Around(s.Places)
		}
		s.Window = k.belowTitle(s.Window)
		s.Window.X.Label, s.Window.Y.Label = x.Label, y.Label
		s.Window.X.Hidden, s.Window.Y.Hidden = k.Bare, k.Bare || s.Window.Y.Hidden
		if k.Source.Data == experiment.Blank {
			s.Window = k.Page(s.Data.Raw)
			return s, nil
		}
		if k.Source.Edits == "" || s.Plane.Held != "" {
			return s, nil
		}
		// The frame holds still while points are edited inside it.
		k.Source.Edits = ""
		unedited, err := k.Build(ctx, w)
		if err == nil && holds(unedited.Window.X, s.Places.X) && holds(unedited.Window.Y, s.Places.Y) {
			s.Window = unedited.Window
		}
		return s, err
	})
}

// Page returns the window of a drawing, which holds still while points come and go. It grows only for points that lie outside.
func (k Framing) Page(drawing datasets.Set) geometry.Window {
	const halfWidth, halfHeight = 3, 2
	x, y := figure.Axis{Label: "x₁", Hidden: k.Bare}, figure.Axis{Label: "x₂", Hidden: k.Bare}
	if drawing.Target != nil {
		y.Label = "y"
	}
	cells := plot.Inner(k.Size, x, y)
	w, h := float64(cells.X*plot.DotsAcross), float64(cells.Y*plot.DotsDown)
	perDot, at := max(halfWidth/w, halfHeight/h), DrawnPlaces(drawing)
	if far := max(floats.Norm(at.X, math.Inf(1))/w, floats.Norm(at.Y, math.Inf(1))/h); far > perDot {
		perDot = 1.1 * far
	}
	x.Min, x.Max, y.Min, y.Max = -perDot*w, perDot*w, -perDot*h, perDot*h
	return geometry.Window{X: x, Y: y, W: int(w), H: int(h)}
}

// DrawnPlaces returns where a drawing's points are on its page.
func DrawnPlaces(drawing datasets.Set) (at geometry.Places) {
	for i := range drawing.Len() {
		row := drawing.Points().Row(i)
		at.X, at.Y = append(at.X, row[0]), append(at.Y, row[len(row)-1])
	}
	if drawing.Target != nil {
		at.Y = drawing.Target
	}
	return at
}

// belowTitle keeps the points out of the row that a title covers.
func (k Framing) belowTitle(w geometry.Window) geometry.Window {
	if rows := w.H / plot.DotsDown; k.Titled && rows > 1 {
		w.Y.Max += (w.Y.Max - w.Y.Min) / float64(rows-1)
	}
	return w
}

// Held says what a slice does with the other features. It is empty for any other frame.
func (s *Frame) Held() string {
	if s.Plane == nil {
		return ""
	}
	return s.Plane.Held
}

// Cells returns the cells inside the axes.
func (s *Frame) Cells() image.Point {
	return image.Pt(s.Window.W/plot.DotsAcross, s.Window.H/plot.DotsDown)
}

// Chart returns what there is to draw.
func (s *Frame) Chart() figure.Chart {
	return figure.Chart{X: s.Window.X, Y: s.Window.Y, Equal: s.equal()}
}

func (s *Frame) equal() bool {
	w := s.Window
	ratio := (w.X.Max - w.X.Min) / float64(w.W) / ((w.Y.Max - w.Y.Min) / float64(w.H))
	return s.Plane != nil && ratio > 0.999 && ratio < 1.001
}
