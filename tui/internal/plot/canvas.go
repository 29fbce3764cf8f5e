package plot

import (
	"image"
	"image/color"
	"math"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/NimbleMarkets/ntcharts/v2/canvas"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/v2/linechart"

	"kernellab/internal/figure"
	"kernellab/internal/figure/surface"
	"kernellab/tui/internal/look"
)

// lineChart is an ntcharts line chart, with the means to draw over a cell's background.
// Its methods count cells from the top left inside the axes.
type lineChart struct {
	linechart.Model
	theme    *look.Theme
	w, h     int    // inside the axes
	left     int    // the columns of the y axis: none or one
	emphasis []bool // whether a row may have a bold or reversed cell
	last     pen
	lastCell canvas.Cell    // in the last pen: styles are slow to make, and neighbours are mostly alike
	raster   surface.Raster // of a chart in space
	buffer   []byte
	written  []writtenCell // by row, then column of the canvas
}

// writtenCell is what set has left in a cell, so that the next picture need not write the same again.
// A cell is large and full of pointers, so a write is slow, and more so while garbage is collected.
type writtenCell struct {
	known bool
	glyph rune
	with  pen
}

// pools keep line charts between frames, since a cell takes 656 bytes. A size always goes to the same pool.
var pools [61]sync.Pool

func poolFor(w, h int) *sync.Pool { return &pools[(w+23*h)%len(pools)] }

// newLineChart returns a chart with the given cells inside its axes. Those cells may hold an older
// picture: clear or cover them. Release the chart after use.
func newLineChart(t *look.Theme, inner image.Point, yAxis bool) *lineChart {
	left := 0
	if yAxis {
		left = 1
	}
	w, h := left+inner.X, inner.Y
	c, _ := poolFor(w, h).Get().(*lineChart)
	if c == nil || c.Width() != w || c.Height() != h {
		// The chart's own labels are not round numbers, so it is given none to write.
		noLabel := func(int, float64) string { return "" }
		c = &lineChart{Model: linechart.New(w, h, 0, 1, 0, 1, linechart.WithXYSteps(0, 0), linechart.WithYLabelFormatter(noLabel))}
		c.emphasis, c.written = make([]bool, h), make([]writtenCell, w*h)
	}
	clear(c.emphasis)
	c.theme, c.w, c.h, c.left = t, inner.X, inner.Y, left
	c.SetYStep(left)
	for y := range left * h {
		c.Canvas.SetCell(image.Pt(0, y), canvas.Cell{})
		c.written[y*w].known = false
	}
	return c
}

func (c *lineChart) release() { poolFor(c.Width(), c.Height()).Put(c) }

// clear empties the cells inside the axes. The canvas's own Clear would allocate every row again.
func (c *lineChart) clear() {
	for y := range c.h {
		for x := range c.w {
			c.set(image.Pt(x, y), 0, pen{})
		}
	}
}

func (c *lineChart) size() image.Point { return image.Pt(c.w, c.h) }

// setRanges gives the chart its ranges. ntcharts has no log axis, so for one it is given logarithms.
func (c *lineChart) setRanges(x, y figure.Axis) {
	ends := func(a figure.Axis) (low, high float64) {
		low = plotted(a, a.Min)
		return low, max(plotted(a, a.Max), math.Nextafter(low, math.Inf(1)))
	}
	minX, maxX := ends(x)
	minY, maxY := ends(y)
	c.SetXYRange(minX, maxX, minY, maxY)
	c.SetViewXYRange(minX, maxX, minY, maxY)
}

func plotted(a figure.Axis, v float64) float64 {
	if a.Log {
		return math.Log(v)
	}
	return v
}

// pen is the part of a cell's style that the charts use. A nil colour is the terminal's own.
type pen struct {
	fg, bg        color.Color
	bold, reverse bool
}

func ownAsNil(c color.Color) color.Color {
	if _, own := c.(lipgloss.NoColor); own {
		return nil
	}
	return c
}

func (p pen) style() (style lipgloss.Style) {
	if p.fg != nil {
		style = style.Foreground(p.fg)
	}
	if p.bg != nil {
		style = style.Background(p.bg)
	}
	if p.bold {
		style = style.Bold(true)
	}
	if p.reverse {
		style = style.Reverse(true)
	}
	return style
}

// onCanvas returns the place of p on the canvas, or one off the canvas if p is outside the axes.
func (c *lineChart) onCanvas(p image.Point) canvas.Point {
	if p.X < 0 {
		return image.Pt(-1, -1)
	}
	return image.Pt(c.left+p.X, p.Y)
}

func (c *lineChart) glyphAt(p image.Point) rune { return c.Canvas.Cell(c.onCanvas(p)).Rune }

// writtenAt returns nil for a place outside the axes.
func (c *lineChart) writtenAt(p image.Point) *writtenCell {
	if !p.In(image.Rect(0, 0, c.w, c.h)) {
		return nil
	}
	return &c.written[p.Y*(c.left+c.w)+c.left+p.X]
}

func (c *lineChart) set(p image.Point, r rune, with pen) {
	old, next := c.writtenAt(p), writtenCell{true, r, with}
	if old == nil {
		return
	}
	c.emphasis[p.Y] = c.emphasis[p.Y] || with.bold || with.reverse
	if *old == next {
		return
	}
	if with != c.last {
		c.last, c.lastCell.Style = with, with.style()
	}
	*old, c.lastCell.Rune = next, r
	c.Canvas.SetCell(c.onCanvas(p), c.lastCell)
}

// addBraille adds dots to those that a cell has.
func (c *lineChart) addBraille(p image.Point, pattern rune, with pen) {
	if old := c.writtenAt(p); old != nil {
		old.known = false
		graph.DrawBrailleRune(&c.Canvas, c.onCanvas(p), pattern, with.style())
	}
}

func (c *lineChart) foreground(p image.Point) color.Color {
	return ownAsNil(c.Canvas.Cell(c.onCanvas(p)).Style.GetForeground())
}

// background returns the colour that a glyph at p would stand on.
func (c *lineChart) background(p image.Point) color.Color {
	cell := c.Canvas.Cell(c.onCanvas(p))
	if cell.Rune == upperHalf || cell.Rune == lowerHalf {
		return ownAsNil(cell.Style.GetForeground())
	}
	return ownAsNil(cell.Style.GetBackground())
}

// put writes a glyph over a cell's background.
func (c *lineChart) put(p image.Point, r rune, fg color.Color) {
	c.set(p, r, pen{fg: fg, bg: c.background(p)})
}

// write puts text that is one column a character; any other character shows as a question mark.
func (c *lineChart) write(p image.Point, text string, fg color.Color) {
	for _, r := range c.theme.Text(text) {
		if r > 0x7f && look.Width(string(r)) != 1 {
			r = '?'
		}
		c.put(p, r, fg)
		p.X++
	}
}
