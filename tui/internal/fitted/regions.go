package fitted

import (
	"context"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// Map is a frame with a fit's support vectors, and for a classifier, its regions.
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

// describe marks only what the fit's machine has.
func (f *Map) describe(fit *analysis.Fit) {
	f.Support, f.centres = fit.Marked(), fit.Experiment.Approximate()
	f.Regions.NoMargin = !fit.Experiment.Machine.Solution().HasSupport
}

// Chart returns the regions with their points.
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
	sizes := make([]int, len(series))
	for row := range group {
		if predicted[row] != s.Y[row] {
			group[row] = 2 * classes
		}
		sizes[group[row]]++
	}
	for g, size := range sizes {
		series[g].X, series[g].Y = slices.Grow(series[g].X, size), slices.Grow(series[g].Y, size)
	}
	for row, g := range group {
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
		entries = append(entries, t.Paint(look.Muted, "thin fill: "+c.Regions.Edge()))
	default:
		entry(figure.Solid, figure.Plain, "f = 0")
		entry(figure.Dotted, figure.Muted, c.Regions.Edge())
	}
	return entries
}
