// Package regions frames a source's points in a plane, and charts a classifier's regions there.
package regions

import (
	"context"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// Frame is a source's points in a plane, framed for a chart.
type Frame struct {
	Data   *analysis.Data
	Plane  *geometry.Plane // nil where the points are placed by a model's decision values
	Places geometry.Places
	Window geometry.Window
}

// Key says which frame is wanted.
type Key struct {
	Source experiment.Source
	Axes   geometry.Axes
	Size   image.Point // the chart's cells
	Bare   bool        // it has no axes
	Fill   bool        // the points fill the chart, even if circles do not stay round
	Titled bool        // a title covers the top row of a bare chart
	// Placing matters to [OfFit] and [New], on more than two features.
	Placing Placing
}

// Build returns the frame.
func (k Key) Build(ctx context.Context, w *analysis.Workspace) (*Frame, error) {
	return analysis.Cached(ctx, w, k.Source, k, func() (_ *Frame, err error) {
		s := new(Frame)
		if s.Data, err = w.Data(ctx, k.Source); err != nil {
			return nil, err
		}
		if s.Plane, err = geometry.NewPlane(ctx, s.Data.Train, s.Data.Scaler, k.Axes); err != nil {
			return nil, err
		}
		s.Places = s.Plane.Project(s.Data.Train.Points())
		labels := [2]string{format.Feature(s.Plane.Labels[0]), format.Feature(s.Plane.Labels[1])}
		cells := plot.Inner(k.Size, figure.Axis{Label: labels[0], Hidden: k.Bare}, figure.Axis{Label: labels[1], Hidden: k.Bare || labels[1] == ""})
		s.Window = s.Plane.Window(s.Places, cells.X*plot.DotsAcross, cells.Y*plot.DotsDown)
		if k.Fill {
			s.Window = s.Window.Around(s.Places)
		}
		s.Window = k.belowTitle(s.Window)
		s.Window.X.Label, s.Window.Y.Label = labels[0], labels[1]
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
		if err == nil && unedited.holds(s.Places) {
			s.Window = unedited.Window
		}
		return s, err
	})
}

// Page returns the window of a drawing, which holds still while points come and go. It grows only for points that lie outside.
func (k Key) Page(drawing datasets.Set) geometry.Window {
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
func (k Key) belowTitle(w geometry.Window) geometry.Window {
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

func (s *Frame) holds(p geometry.Places) bool {
	w := s.Window
	return slices.Min(p.X) >= w.X.Min && slices.Max(p.X) <= w.X.Max && slices.Min(p.Y) >= w.Y.Min && slices.Max(p.Y) <= w.Y.Max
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

// Map is a classifier's regions in a frame.
type Map struct {
	*Frame
	Regions   *figure.Regions
	Support   []int
	centres   bool  // Support is the centres of Nyström features
	Predicted []int // for each training point, by the whole model
	// Agreement is the share of the points that lie in the region of the class that the model gives them.
	Agreement float64
	// InComponents says that the axes are two kernel principal components.
	InComponents bool
}

// Classify returns the regions of any classifier. support and predicted are for the training points.
func (s *Frame) Classify(ctx context.Context, classify geometry.Classifier, support, predicted []int) (*Map, error) {
	var seeds geometry.Places
	for _, row := range support {
		seeds.X, seeds.Y = append(seeds.X, s.Places.X[row]), append(seeds.Y, s.Places.Y[row])
	}
	regions, err := geometry.Regions(ctx, classify, s.Plane, s.Window, seeds)
	return &Map{Frame: s, Regions: regions, Support: support, Predicted: predicted, Agreement: 1}, err
}

// OfFit returns the regions of an experiment's fit or draft, from the cache if it can.
func OfFit(ctx context.Context, w *analysis.Workspace, fit *analysis.Fit, k Key) (*Map, error) {
	type key struct {
		Key
		exp   experiment.Experiment
		steps int
	}
	return analysis.Cached(ctx, w, k.Source, key{k, fit.Experiment, fit.Iterations}, func() (*Map, error) { return New(ctx, w, fit, k) })
}

// Chart returns what there is to draw.
func (f *Map) Chart() figure.Chart {
	c := f.Frame.Chart()
	c.Regions, c.Series = f.Regions, Scatter(f.Data.Train, f.Places, f.Support, f.Predicted)
	for i, series := range c.Series {
		if f.centres && series.Mark == figure.Support {
			c.Series[i].Name = "centre"
		}
	}
	return c
}

// Scatter returns the points by class, then the support vectors, then the mistakes, so that the rarer lie on top.
func Scatter(s datasets.Set, at geometry.Places, support, predicted []int) []figure.Series {
	classes := len(s.Classes)
	series := make([]figure.Series, 2*classes+1)
	for class, name := range s.Classes {
		series[class] = figure.Series{Name: name, Ink: figure.Ink(class), Mark: figure.Point}
		series[classes+class] = figure.Series{Name: "support vector", Ink: figure.Ink(class), Mark: figure.Support}
	}
	series[2*classes] = figure.Series{Name: "misclassified", Ink: figure.Bad, Mark: figure.Mistake}
	group := slices.Clone(s.Y)
	for _, row := range support {
		group[row] += classes
	}
	for row, g := range group {
		if predicted[row] != s.Y[row] {
			g = 2 * classes
		}
		series[g].X, series[g].Y = append(series[g].X, at.X[row]), append(series[g].Y, at.Y[row])
	}
	if support == nil {
		return slices.Delete(series, classes, 2*classes)
	}
	return series
}

// Legend names the classes and the lines.
func Legend(t *look.Theme, c figure.Chart, margins bool) []string {
	entries := plot.Legend(t, []figure.Chart{c})
	entry := func(line figure.Line, ink figure.Ink, name string) {
		entries = append(entries, plot.Sample(t, figure.Series{Line: line, Ink: ink})+" "+t.Paint(look.Muted, name))
	}
	switch {
	case !margins:
	case t.ASCII:
		entry(figure.Solid, figure.Plain, "f = 0")
		entries = append(entries, t.Paint(look.Muted, "thin fill: margin"))
	default:
		entry(figure.Solid, figure.Plain, "f = 0")
		entry(figure.Dotted, figure.Muted, "margin")
	}
	return entries
}
