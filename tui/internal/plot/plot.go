// Package plot draws a figure's charts in terminal cells, with ntcharts: regions and heat on its heat map,
// curves in its braille or its line runes. Clipping, round ticks and legends are done here. It knows no kernel.
package plot

import (
	"image"
	"math"
	"slices"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// A cell holds DotsAcross × DotsDown braille dots, which are square.
const (
	DotsAcross = 2
	DotsDown   = 4
)

// gutter is the usual room for the y axis, and shortLabel the longest label that fits into a corner.
const (
	gutter     = 6
	shortLabel = 4
)

// Inner returns the cells inside the axes of a chart of the given size, unless its ticks are unusually wide.
func Inner(size image.Point, x, y figure.Axis) image.Point {
	if !y.Hidden {
		size.X -= gutter
	}
	if !x.Hidden {
		size.Y--
	}
	if labelRow(x, y) {
		size.Y--
	}
	return image.Pt(max(size.X, 1), max(size.Y, 1))
}

func labelRow(x, y figure.Axis) bool {
	return !x.Hidden && max(look.Width(x.Label), look.Width(y.Label)) > shortLabel
}

// Picture is a drawn chart.
type Picture struct {
	Lines []string
	Parts []Part // one for each chart
}

// Part is one chart as it was drawn, with the ticks that its axes got.
type Part struct {
	Chart    figure.Chart
	Area     image.Rectangle // the cells inside the axes
	Numbered bool            // its cells hold a heat map's values as text
}

// Draw draws c in exactly the given size.
func Draw(t *look.Theme, c figure.Chart, size image.Point) Picture {
	if size.X < 10 || size.Y < 3 { // the axes alone would fill it
		return Picture{Lines: t.Block(nil, size.X, size.Y), Parts: []Part{{}}}
	}
	c.X, c.Y = c.X.Usable(), c.Y.Usable()
	if c.Space != nil {
		c.X.Hidden, c.Y.Hidden = true, true
	}
	var head []string
	inner := Inner(size, c.X, c.Y)
	grid := c.Heat != nil && !c.Heat.Smooth
	if grid && c.Y.Label != "" && !labelRow(c.X, c.Y) {
		c.Title, c.Y.Label = look.Spaces(gutter/2)+c.Y.Label, "" // every row of a grid needs its own tick
	}
	// A chart without axes writes its title over its top row, unless every cell there is a value.
	if (grid || !c.X.Hidden) && c.Title != "" {
		if inner.Y > 4 && (!grid || inner.Y != c.Heat.H) {
			head, inner.Y = []string{t.Clip(c.Title, size.X)}, inner.Y-1
		}
		c.Title = ""
	}
	left, right := size.X-inner.X, 0
	if c.Heat != nil && !c.Heat.NoScale {
		right = scaleWidth(t, c.Heat)
	}
	if grid {
		inner.Y = min(inner.Y, heatRows(c, inner.X-right, inner.Y))
	}
	var axis yAxis
	if !c.Y.Hidden {
		c.Y.Ticks = ticks(c.Y, min(max(inner.Y/3, 3), 8), inner.Y, nameRoom(c, c.Y, 1))
		axis = newYAxis(t, c, inner.Y, size.X/3)
		left = axis.width
	}
	inner.X = max(size.X-left-right, 1)
	if grid {
		inner.X = heatColumns(c, inner.X, inner.Y)
	}

	d := drawing{lineChart: newLineChart(t, inner, !c.Y.Hidden), chart: c}
	defer d.release()
	d.draw()
	body := d.lines(d.yAxis(axis))
	if right > 0 {
		body = look.Beside(body, scale(t, c.Heat, right, inner.Y))
	}
	for i := range body {
		body[i] += look.Spaces(size.X - left - inner.X - right)
	}
	var foot []string
	if !c.X.Hidden {
		c.X.Ticks = ticks(c.X, min(max(inner.X/9, 3), 10), inner.X, nameRoom(c, c.X, look.Width(c.X.Label)+3))
		foot = xAxis(t, c, left, inner.X, size.X)
	}
	lines := slices.Concat(t.Block(head, size.X, len(head)), body, t.Block(foot, size.X, size.Y-len(head)-len(body)))
	if left+inner.X+right > size.X {
		lines = t.Block(lines, size.X, size.Y)
	}
	corner := image.Pt(left, len(head))
	area := image.Rectangle{corner, corner.Add(inner)}
	return Picture{Lines: lines, Parts: []Part{{c, area, d.box.X > 0}}}
}

// index returns which of n equal parts of the axis holds v, or −1.
func index(a figure.Axis, v float64, n int) int {
	share := a.Share(v)
	if !(share >= 0 && share <= 1) {
		return -1
	}
	return min(int(share*float64(n)), n-1)
}

// Cell returns the cell of an area that holds a point, counted from the top left.
func Cell(c figure.Chart, size image.Point, x, y float64) (image.Point, bool) {
	column, row := index(c.X, x, size.X), index(c.Y, y, size.Y)
	return image.Pt(column, size.Y-1-row), column >= 0 && row >= 0
}

// Centre is the inverse of Cell, for linear axes.
func Centre(c figure.Chart, size, cell image.Point) (x, y float64) {
	return c.X.Min + (float64(cell.X)+0.5)/float64(size.X)*(c.X.Max-c.X.Min),
		c.Y.Max - (float64(cell.Y)+0.5)/float64(size.Y)*(c.Y.Max-c.Y.Min)
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
