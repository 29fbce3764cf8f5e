package plot

import (
	"cmp"
	"image"
	"image/color"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/NimbleMarkets/ntcharts/v2/canvas"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"
	"github.com/NimbleMarkets/ntcharts/v2/heatmap"

	"kernellab/internal/figure/surface"
	"kernellab/tui/internal/look"
)

// lineChart is an ntcharts heat map, which is a line chart that can also colour its cells.
// Its unit is one cell, and its methods count cells from the top left inside the axes.
type lineChart struct {
	heatmap.Model
	theme *look.Theme
	w, h  int // inside the axes
	left  int // the columns of the y axis: none or one

	// A cell of ntcharts takes 656 bytes, and each question to it makes a copy. So we ask only
	// about the cells that it has drawn in since we last asked, and never write the same again.
	seen     []seenCell // by row, then column of the canvas
	last     pen
	lastCell canvas.Cell // in the last pen: styles are slow to make, and neighbours are mostly alike

	// These are kept only for their memory.
	raster surface.Raster
	path   []image.Point
	curves map[image.Point]bool // the cells that hold a solid curve
	buffer []byte
}

type seenCell struct {
	known bool
	glyph rune
	pen
}

// pools keep charts between frames, since their cells are so large. A size always goes to the same pool.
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
		c = &lineChart{Model: heatmap.New(w, h), seen: make([]seenCell, w*h), curves: map[image.Point]bool{}}
		// ntcharts measures a label in bytes, which would misplace −1 or 10⁻⁴, so it is given none to write.
		c.YLabelFormatter = func(int, float64) string { return "" }
		c.SetXStep(0)
	}
	c.theme, c.w, c.h, c.left = t, inner.X, inner.Y, left
	clear(c.curves)
	c.SetYStep(left)
	c.SetXYRange(0, float64(c.w), 0, float64(c.h))
	c.SetViewXYRange(0, float64(c.w), 0, float64(c.h))
	for y := range left * h {
		c.set(image.Pt(-1, y), 0, pen{})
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

// style also makes it the style of lastCell.
func (c *lineChart) style(p pen) *lipgloss.Style {
	style := &c.lastCell.Style
	if p.fg != c.last.fg {
		*style = style.Foreground(nilAsOwn(p.fg))
	}
	if p.bg != c.last.bg {
		*style = style.Background(nilAsOwn(p.bg))
	}
	if p.bold != c.last.bold || p.reverse != c.last.reverse {
		*style = style.Bold(p.bold).Reverse(p.reverse)
	}
	c.last = p
	return style
}

func nilAsOwn(c color.Color) color.Color { return cmp.Or[color.Color](c, lipgloss.NoColor{}) }

func (c *lineChart) onCanvas(p image.Point) canvas.Point { return image.Pt(c.left+p.X, p.Y) }

// inUnits returns a cell as ntcharts' drawing functions count it, from the bottom left of the canvas.
func (c *lineChart) inUnits(p image.Point) canvas.Float64Point {
	return canvas.Float64Point{X: float64(c.left + p.X), Y: float64(c.h - 1 - p.Y)}
}

// record returns what was last seen at p, or nil off the canvas. The y axis is column −1.
func (c *lineChart) record(p image.Point) *seenCell {
	if p.X < -c.left || p.X >= c.w || p.Y < 0 || p.Y >= c.h {
		return nil
	}
	return &c.seen[p.Y*(c.left+c.w)+c.left+p.X]
}

// forget is for the cells in which ntcharts has drawn.
func (c *lineChart) forget(area image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			c.record(image.Pt(x, y)).known = false
		}
	}
}

// at returns what the canvas holds at p.
func (c *lineChart) at(p image.Point) seenCell {
	seen := c.record(p)
	if seen == nil {
		return seenCell{}
	}
	if !seen.known {
		cell := c.Canvas.Cell(c.onCanvas(p))
		s := &cell.Style
		*seen = seenCell{true, cell.Rune, pen{ownAsNil(s.GetForeground()), ownAsNil(s.GetBackground()), s.GetBold(), s.GetReverse()}}
	}
	return *seen
}

func (c *lineChart) set(p image.Point, r rune, with pen) {
	if seen, next := c.record(p), (seenCell{true, r, with}); seen != nil && *seen != next {
		*seen = next
		c.style(with)
		c.lastCell.Rune = r
		c.Canvas.SetCell(c.onCanvas(p), c.lastCell)
	}
}

// useScale gives the heat map its colours, so that the value i + ½ stands for colour i.
func (c *lineChart) useScale(colours []color.Color) {
	c.ColorScale = colours
	c.SetValueRange(0, float64(len(colours)))
}

// shade has the heat map fill a cell with one of its colours.
func (c *lineChart) shade(p image.Point, colour int) {
	old := c.at(p)
	if old.glyph != 0 || old.pen != (pen{bg: old.bg}) {
		c.set(p, 0, pen{}) // the heat map changes only the background
	} else if old.bg == c.ColorScale[colour] {
		return
	}
	place := c.inUnits(p)
	c.DrawPoint(heatmap.NewHeatPoint(place.X, place.Y, float64(colour)+0.5))
	c.record(p).known = false
}

// braille draws dots over a cell's background. They join the dots that are there, if those have the same colour.
func (c *lineChart) braille(p image.Point, pattern rune, ink color.Color) {
	with := pen{fg: ink, bg: c.background(p)}
	if old := c.at(p); runes.IsBraillePattern(old.glyph) && old.fg != ink {
		c.set(p, 0, with)
	}
	graph.DrawBrailleRune(&c.Canvas, c.onCanvas(p), pattern, *c.style(with))
	c.record(p).known = false
}

// background returns the colour that a glyph at p would stand on.
func (c *lineChart) background(p image.Point) color.Color {
	cell := c.at(p)
	if cell.glyph == upperHalf || cell.glyph == lowerHalf {
		return cell.fg
	}
	return cell.bg
}

// put writes a glyph over a cell's background.
func (c *lineChart) put(p image.Point, r rune, fg color.Color) {
	if p.X >= 0 {
		c.set(p, r, pen{fg: fg, bg: c.background(p)})
	}
}

// write puts text that is one column a character; any other character shows as a question mark.
func (c *lineChart) write(p image.Point, text string, fg color.Color) {
	for _, r := range c.theme.Text(text) {
		if !look.Narrow(r) && look.Width(string(r)) != 1 {
			r = '?'
		}
		c.put(p, r, fg)
		p.X++
	}
}
