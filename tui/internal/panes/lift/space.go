package lift

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/internal/geometry"
	"kernellab/tui/internal/plot"
	"kernellab/tui/internal/regions"
)

// space draws the cube as the camera sees it.
func (r *result) space(camera geometry.Camera, cells image.Point) figure.Chart {
	const reach = 1.62 // the cube's corners pass this only at steep tilts
	w, h := float64(cells.X*plot.DotsAcross), float64(cells.Y*plot.DotsDown)
	across, up := reach*w/min(w, h), reach*h/min(w, h)
	if w < h {
		across, up = 1.45, 1.45*h/w
	}
	chart := figure.Chart{X: figure.Axis{Min: -across, Max: across, Hidden: true}, Y: figure.Axis{Min: -up, Max: up, Hidden: true}, Equal: true}
	lines := func(segments []geometry.Segment, ink figure.Ink, line figure.Line) figure.Series {
		s := figure.Series{Ink: ink, Line: line}
		for _, segment := range segments {
			x0, y0, _ := camera.See(segment[0])
			x1, y1, _ := camera.See(segment[1])
			s.X, s.Y = append(s.X, math.NaN(), x0, x1), append(s.Y, math.NaN(), y0, y1)
		}
		return s
	}
	outline, hatching := r.cube.Plane()
	edges := geometry.Edges()
	chart.Series = []figure.Series{lines(edges, figure.Muted, figure.Dotted), lines(hatching, figure.Accent, figure.Dotted), lines(outline, figure.Accent, figure.Solid)}
	for axis, label := range r.lifted.Labels {
		// Each axis is named at the middle of its lowest edge, or its leftmost for the height.
		out := func(e geometry.Segment) float64 {
			x, y, _ := camera.See(r3.Scale(0.5, r3.Add(e[0], e[1])))
			return map[bool]float64{true: x, false: y}[axis == 2]
		}
		edge := slices.MinFunc(edges[4*axis:4*axis+4], func(a, b geometry.Segment) int { return cmp.Compare(out(a), out(b)) })
		at := r3.Scale(0.5, r3.Add(edge[0], edge[1]))
		if axis == 2 {
			at = edge[1]
		}
		x, y, _ := camera.See(at)
		chart.Series = append(chart.Series, figure.Series{X: []float64{max(x-0.25, -across)}, Y: []float64{min(max(y+float64(axis/2)*0.4-0.2, -up), up)}, Ink: figure.Plain, EndLabel: label})
	}

	var seen geometry.Places
	far := make([]figure.Series, 2)
	alpha := analysis.Alphas(r.lifted.Fit, len(r.Predicted))
	for row, p := range r.cube.Points {
		x, y, depth := camera.See(p)
		if class := r.Data.Train.Y[row]; depth > 0 && alpha[row] == 0 {
			far[class] = figure.Series{X: append(far[class].X, x), Y: append(far[class].Y, y), Ink: figure.Ink(class), Mark: figure.Far}
			x = math.NaN()
		}
		seen.X, seen.Y = append(seen.X, x), append(seen.Y, y)
	}
	chart.Series = slices.Concat(chart.Series, far, regions.Scatter(r.Data.Train, seen, r.Support, r.Predicted))
	return chart
}
