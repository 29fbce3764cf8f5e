package fitted

import (
	"context"
	"image"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/sched"
	"kernellab/tui/internal/plot"
)

// Placing is a way to draw points that have more than two features.
type Placing uint8

// The placings.
const (
	InSlice    Placing = iota // in a plane through their mean
	ByDecision                // by the model's decision values
	// Automatic is ByDecision, except that three features get a slice if it puts every point in the right region.
	Automatic
)

// newMap returns the regions of a classifier.
func newMap(ctx context.Context, w *analysis.Workspace, fit *analysis.Fit, k Framing) (*Map, error) {
	train := fit.Data.Train
	flat, maySlice := train.Points().Dim <= 2, k.Placing == InSlice || k.Placing == Automatic && train.Points().Dim == 3
	if !train.IsDense() && k.Placing == InSlice && len(train.Classes) <= mostPlaneClasses {
		return inComponents(ctx, w, fit, k)
	}
	if !train.IsDense() || !flat && !maySlice {
		return byDecision(ctx, w, fit, k)
	}
	frame, err := k.Build(ctx, w)
	if err != nil {
		return nil, err
	}
	faithful, err := frame.faithful(ctx, fit)
	if err != nil {
		return nil, err
	}
	if faithful < 1 && k.Placing != InSlice {
		return byDecision(ctx, w, fit, k)
	}
	predict := func(ctx context.Context, x datasets.Points) (engine.Prediction, error) {
		return fit.Model.PredictData(ctx, x)
	}
	m, err := frame.Classify(ctx, predict, fit.Rows, fit.Train.Class)
	m.Agreement = faithful
	return m, err
}

// faithful returns the share of points whose places in a slice get the same class as the points themselves.
func (s *Frame) faithful(ctx context.Context, fit *analysis.Fit) (float64, error) {
	if s.Held() == "" {
		return 1, nil
	}
	n, dim := s.Data.Train.Len(), s.Data.Train.Points().Dim
	release, err := sched.ReserveIfBudgeted(ctx, 8*int64(n)*int64(dim), "the points in the slice")
	if err != nil {
		return 0, err
	}
	defer release()
	moved := datasets.Points{Dim: dim, Values: make([]float64, 0, n*dim)}
	for i, a := range s.Places.X {
		moved.Values = s.Plane.Point(moved.Values, a, s.Places.Y[i])
	}
	there, err := fit.Model.PredictData(sched.WithProgress(ctx, nil), moved)
	return there.Accuracy(fit.Train.Class), err
}

func byDecision(ctx context.Context, w *analysis.Workspace, fit *analysis.Fit, k Framing) (*Map, error) {
	layout, err := newLayout(ctx, w, fit)
	if err != nil {
		return nil, err
	}
	return k.laidMap(fit, layout), nil
}

// mostPlaneClasses bounds the pairs that vote at each dot of a plane of components.
const mostPlaneClasses = 30

// inComponents is the slice for objects that are not dense points: along two kernel principal components.
func inComponents(ctx context.Context, w *analysis.Workspace, fit *analysis.Fit, k Framing) (*Map, error) {
	directions, err := w.Directions(ctx, fit.Experiment.Source, fit.Experiment.Kernel)
	if err != nil {
		return nil, err
	}
	train, classes := fit.Data.Train, len(fit.Model.Classes)
	plane := geometry.NewComponentPlane(directions.Points, classes)
	for first := range classes - 1 {
		leads, err := fit.Model.Leads(sched.WithProgress(ctx, nil), train.Data(), slices.Repeat([]int{first}, train.Len()))
		if err != nil {
			return nil, err
		}
		for second := first + 1; second < classes; second++ {
			plane.Fit(first, second, analysis.Column(leads, second))
		}
	}
	m := k.laidMap(fit, plane)
	m.InComponents = true
	return m, nil
}

func (k Framing) laidMap(fit *analysis.Fit, layout geometry.Layout) *Map {
	m := &Map{Frame: k.Laid(fit.Data, layout), Predicted: fit.Train.Class}
	m.Regions = geometry.LayoutRegions(layout, m.Window)
	right := 0
	for i, class := range m.Predicted {
		if there, _ := layout.At(m.Places.X[i], m.Places.Y[i]); there == class {
			right++
		}
	}
	m.Agreement = float64(right) / float64(len(m.Predicted))
	return m
}

func newLayout(ctx context.Context, w *analysis.Workspace, fit *analysis.Fit) (geometry.Layout, error) {
	if len(fit.Model.Classes) > 2 {
		leads, err := fit.Model.Leads(sched.WithProgress(ctx, nil), fit.Data.Train.Data(), fit.Train.Class)
		if err != nil {
			return nil, err
		}
		return geometry.NewSectors(fit.Train.Class, leads), nil
	}
	directions, err := w.Directions(ctx, fit.Experiment.Source, fit.Experiment.Kernel)
	if err != nil {
		return nil, err
	}
	return geometry.NewSides(fit.Train.Decision, directions.Points), nil
}

// Laid returns the frame of a layout.
func (k Framing) Laid(d *analysis.Data, layout geometry.Layout) *Frame {
	window := func(w, h int) geometry.Window {
		framed := layout.Window(w*plot.DotsAcross, h*plot.DotsDown, plot.DotsAcross)
		framed.X.Hidden, framed.Y.Hidden = framed.X.Hidden || k.Bare, framed.Y.Hidden || k.Bare
		return framed
	}
	axes := window(k.Size.X, k.Size.Y)
	cells := plot.Inner(k.Size, axes.X, axes.Y)
	return &Frame{Data: d, Places: layout.Places(), Window: k.belowTitle(window(cells.X, cells.Y))}
}

// Nearest returns the row whose place is nearest to (x, y) on the screen, among those that are allowed, or −1.
func (s *Frame) Nearest(x, y float64, allowed func(row int) bool) int {
	w, nearest, least := s.Window, -1, math.Inf(1)
	for row, a := range s.Places.X {
		distance := math.Hypot((a-x)/(w.X.Max-w.X.Min)*float64(w.W), (s.Places.Y[row]-y)/(w.Y.Max-w.Y.Min)*float64(w.H))
		if distance < least && (allowed == nil || allowed(row)) {
			nearest, least = row, distance
		}
	}
	return nearest
}

// Toward returns the nearest of the allowed rows that lie some cells from (x, y) in a direction, or −1.
func (s *Frame) Toward(x, y float64, by image.Point, allowed func(row int) bool) int {
	chart, size := s.Chart(), s.Cells()
	from, _ := plot.Cell(chart, size, x, y)
	x, y = plot.Centre(chart, size, from.Add(by))
	return s.Nearest(x, y, func(row int) bool {
		there, _ := plot.Cell(chart, size, s.Places.X[row], s.Places.Y[row])
		return (there.X-from.X)*by.X+(there.Y-from.Y)*by.Y > 0 && (allowed == nil || allowed(row))
	})
}
