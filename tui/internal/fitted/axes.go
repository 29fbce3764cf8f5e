package fitted

import (
	"cmp"
	"slices"

	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/plot"
)

func holds(a figure.Axis, values []float64) bool {
	return slices.Min(values) >= a.Min && slices.Max(values) <= a.Max
}

func targetName(d *analysis.Data) string { return format.Feature(cmp.Or(d.Schema.Label.Name, "y")) }

// setFrame gives the plot its axes and the places of its training points.
func (p *Plot) setFrame(plane *geometry.Plane, at geometry.Places, x, y figure.Axis) {
	x.Hidden, y.Hidden = p.key.Bare, p.key.Bare
	cells := plot.Inner(p.key.Size, x, y)
	window := p.key.belowTitle(geometry.Window{X: x, Y: y, W: cells.X * plot.DotsAcross, H: cells.Y * plot.DotsDown})
	p.Frame = &Frame{Data: p.Fit.Data, Plane: plane, Places: at, Window: window}
	p.chart = figure.Chart{X: window.X, Y: window.Y}
}
