package tui

import (
	"context"
	"image"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/geometry"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// stage is a source's points in a plane, framed for a chart.
type stage struct {
	data   *experiment.Data
	plane  *geometry.Plane
	places geometry.Places
	window geometry.Window
}

type stageKey struct {
	source experiment.Source
	axes   geometry.Axes
	size   image.Point // the chart's cells
	bare   bool        // it has no axes
}

func (s *stage) Bytes() int { return 16*len(s.places.X) + s.data.Bytes() }

func (k stageKey) build(ctx context.Context, b *experiment.Bench) (*stage, error) {
	return experiment.Cached(ctx, b, k.source, k, func() (_ *stage, err error) {
		s := new(stage)
		if s.data, err = b.Data(ctx, k.source); err != nil {
			return nil, err
		}
		if s.plane, err = geometry.NewPlane(ctx, s.data.Train, s.data.Scaler, k.axes); err != nil {
			return nil, err
		}
		s.places = s.plane.Project(s.data.Train.X)
		labels := [2]string{feature(s.plane.Labels[0]), feature(s.plane.Labels[1])}
		cells := plot.Inner(k.size, figure.Axis{Label: labels[0], Hidden: k.bare}, figure.Axis{Label: labels[1], Hidden: k.bare || labels[1] == ""})
		s.window = s.plane.Window(s.places, cells.X*plot.DotsAcross, cells.Y*plot.DotsDown)
		s.window.X.Label, s.window.Y.Label = labels[0], labels[1]
		s.window.X.Hidden, s.window.Y.Hidden = k.bare, k.bare || s.window.Y.Hidden
		if k.source.Edits == "" || s.plane.Held != "" {
			return s, nil
		}
		// The frame holds still while points are edited inside it.
		k.source.Edits = ""
		unedited, err := k.build(ctx, b)
		if err == nil && unedited.holds(s.places) {
			s.window = unedited.window
		}
		return s, err
	})
}

func (s *stage) holds(p geometry.Places) bool {
	w := s.window
	return slices.Min(p.X) >= w.X.Min && slices.Max(p.X) <= w.X.Max && slices.Min(p.Y) >= w.Y.Min && slices.Max(p.Y) <= w.Y.Max
}

func (s *stage) cells() image.Point {
	return image.Pt(s.window.W/plot.DotsAcross, s.window.H/plot.DotsDown)
}

func (s *stage) chart() figure.Chart {
	return figure.Chart{X: s.window.X, Y: s.window.Y, Equal: s.equal()}
}

func (s *stage) equal() bool {
	w := s.window
	ratio := (w.X.Max - w.X.Min) / float64(w.W) / ((w.Y.Max - w.Y.Min) / float64(w.H))
	return ratio > 0.999 && ratio < 1.001
}

// field is a classifier's regions on a stage.
type field struct {
	*stage
	regions   *figure.Regions
	support   []int
	predicted []int // for each training point, by the whole model
}

func (f *field) Bytes() int { return 2*len(f.regions.Class) + f.stage.Bytes() }

func (s *stage) field(ctx context.Context, classify geometry.Classifier, support, predicted []int) (*field, error) {
	var seeds geometry.Places
	for _, row := range support {
		seeds.X, seeds.Y = append(seeds.X, s.places.X[row]), append(seeds.Y, s.places.Y[row])
	}
	regions, err := geometry.Regions(ctx, classify, s.plane, s.window, seeds)
	return &field{s, regions, support, predicted}, err
}

// fitField returns a fit's regions.
func fitField(ctx context.Context, b *experiment.Bench, fit *experiment.Fit, k stageKey) (*field, error) {
	type key struct {
		stageKey
		exp   experiment.Experiment
		steps int
	}
	return experiment.Cached(ctx, b, k.source, key{k, fit.Experiment, fit.Iterations}, func() (*field, error) {
		s, err := k.build(ctx, b)
		if err != nil {
			return nil, err
		}
		return s.field(ctx, fit.Model.Predict, fit.Rows, fit.Train.Class)
	})
}

func (f *field) chart() figure.Chart {
	c := f.stage.chart()
	c.Regions, c.Series = f.regions, scatter(f.data.Train, f.places, f.support, f.predicted)
	return c
}

// scatter returns the points by class, then the support vectors, then the mistakes, so that the rarer lie on top.
func scatter(s datasets.Set, at geometry.Places, support, predicted []int) []figure.Series {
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

// regionLegend names the classes, or a few of many, and the lines.
func regionLegend(t *look.Theme, c figure.Chart, classes int, margins bool) []string {
	const most = 6
	entries := plot.Legend(t, []figure.Chart{c})
	if classes > most && len(entries) > classes {
		entries = slices.Concat(entries[:most-2], []string{t.Paint(look.Muted, "+"+count(classes-most+2)+" classes")}, entries[classes:])
	}
	entry := func(line figure.Line, ink figure.Ink, name string) {
		entries = append(entries, plot.Sample(t, figure.Series{Line: line, Ink: ink})+" "+t.Paint(look.Muted, name))
	}
	switch {
	case !margins:
	case t.ASCII:
		entry(figure.Solid, figure.Plain, "f = 0")
		entries = append(entries, t.Paint(look.Muted, "thin fill: |f| < 1"))
	default:
		entry(figure.Solid, figure.Plain, "f = 0")
		entry(figure.Dotted, figure.Muted, "f = ±1")
	}
	return entries
}
