package fitted

import (
	"cmp"
	"math"
	"slices"

	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/plot"
	"kernellab/tui/internal/regions"
)

// around returns an axis that holds all the values, with a share of their range to spare at each end.
func around(label string, spare float64, values ...[]float64) figure.Axis {
	low, high := math.Inf(1), math.Inf(-1)
	for _, some := range values {
		if len(some) > 0 {
			low, high = min(low, slices.Min(some)), max(high, slices.Max(some))
		}
	}
	room := spare * (high - low)
	return figure.Axis{Label: label, Min: low - room, Max: high + room}.Usable()
}

func holds(a figure.Axis, values []float64) bool {
	return slices.Min(values) >= a.Min && slices.Max(values) <= a.Max
}

func targetName(d *analysis.Data) string { return format.Feature(cmp.Or(d.Schema.Label.Name, "y")) }

// setFrame gives the plot its axes and the places of its training points.
func (p *Plot) setFrame(plane *geometry.Plane, at geometry.Places, x, y figure.Axis) {
	x.Hidden, y.Hidden = p.key.Bare, p.key.Bare
	cells := plot.Inner(p.key.Size, x, y)
	if p.key.Titled && cells.Y > 1 {
		y.Max += (y.Max - y.Min) / float64(cells.Y-1)
	}
	window := geometry.Window{X: x, Y: y, W: cells.X * plot.DotsAcross, H: cells.Y * plot.DotsDown}
	p.Frame = &regions.Frame{Data: p.Fit.Data, Plane: plane, Places: at, Window: window}
	p.chart = figure.Chart{X: x, Y: y}
}
