package plot

import (
	"image"
	"image/color"
	"math"
	"math/bits"
	"strings"

	"github.com/NimbleMarkets/ntcharts/v2/canvas"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
)

// curve joins a series' points, or sets a dot at each if it has no line. The whole series shares
// one braille grid: the line chart's DrawBrailleLine makes one for each segment, and is 40 times slower.
func (d *drawing) curve(s figure.Series) {
	grid := graph.NewBrailleGrid(d.GraphWidth(), d.GraphHeight(), d.ViewMinX(), d.ViewMaxX(), d.ViewMinY(), d.ViewMaxY())
	last := canvas.Float64Point{X: math.NaN()}
	var tail, tip canvas.Float64Point // of the last segment that shows
	for i, x := range s.X {
		here := d.scaled(x, s.Y[i])
		if !finite(last.X+last.Y) || s.Line == figure.NoLine {
			last = here
		}
		if from, to, ok := clip(last, here, d.size()); ok {
			segment(grid, d.dot(from), d.dot(to), s.Line)
			tail, tip = from, to
		}
		last = here
	}
	head := s.Line == figure.Arrow && tail != tip
	if head && !d.theme.ASCII {
		d.arrowHead(grid, tail, tip)
	}
	own, _ := glyph(d.theme, s)
	ink := inkColour(d.theme, s.Ink)
	if s.Line == figure.Dotted && s.Ink >= 0 {
		ink = d.theme.Palette.Class(int(s.Ink)).Faint
	}
	for y, row := range grid.BraillePatterns() {
		for x, pattern := range row {
			if s.Mark == figure.Dot {
				d.addDots(image.Pt(x, y), pattern, own, ink)
			} else {
				d.dots(image.Pt(x, y), pattern, s.Line == figure.Dotted, ink)
			}
		}
	}
	if head && d.theme.ASCII {
		d.put(image.Pt(d.dot(tip).X/DotsAcross, d.dot(tip).Y/DotsDown), arrowGlyph(tail, tip), ink)
	}
}

// scaled returns a point in cells from the bottom left corner, or NaN if it has no place.
func (d *drawing) scaled(x, y float64) canvas.Float64Point {
	p := canvas.Float64Point{X: plotted(d.chart.X, x), Y: plotted(d.chart.Y, y)}
	if !finite(p.X) || !finite(p.Y) {
		return canvas.Float64Point{X: math.NaN()}
	}
	tidy := func(v float64) float64 {
		const far = 1e11 // keeps the arithmetic of clipping finite
		if whole := math.Round(v*DotsDown) / DotsDown; math.Abs(v-whole) < 1e-9 {
			v = whole // rounding must not push an end point off the axis
		}
		return max(-far, min(v, far))
	}
	p = d.ScaleFloat64PointForLine(p)
	return canvas.Float64Point{X: tidy(p.X), Y: tidy(p.Y)}
}

// dot returns the dot that holds a scaled point, counted from the top left.
func (d *drawing) dot(p canvas.Float64Point) canvas.Point {
	last := image.Pt(d.w*DotsAcross-1, d.h*DotsDown-1)
	return canvas.CanvasPoint(image.Pt(0, last.Y), image.Pt(min(int(p.X*DotsAcross), last.X), min(int(p.Y*DotsDown), last.Y)))
}

func segment(grid *graph.BrailleGrid, from, to canvas.Point, line figure.Line) {
	steep := math.Abs(float64(to.Y-from.Y)) > math.Abs(float64(to.X-from.X))
	for _, p := range graph.GetLinePoints(from, to) {
		if line != figure.Dotted || steep && p.Y%3 == 0 || !steep && p.X%3 == 0 {
			grid.Set(p)
		}
	}
}

// clip cuts a segment to an area of the given size. Nothing else may reach ntcharts, which
// allocates for every step towards an endpoint, however far off or undefined it is.
func clip(from, to canvas.Float64Point, size image.Point) (a, b canvas.Float64Point, ok bool) {
	if !finite(from.X + from.Y + to.X + to.Y) {
		return a, b, false
	}
	w, h, change := float64(size.X), float64(size.Y), to.Sub(from)
	enterX, leaveX := within(from.X, change.X, w)
	enterY, leaveY := within(from.Y, change.Y, h)
	enter, leave := max(0, enterX, enterY), min(1, leaveX, leaveY)
	if enter > leave {
		return a, b, false
	}
	at := func(t float64) canvas.Float64Point {
		return canvas.Float64Point{X: min(max(from.X+t*change.X, 0), w), Y: min(max(from.Y+t*change.Y, 0), h)}
	}
	return at(enter), at(leave), true
}

// within returns the range of t in which start + t·change is between 0 and end. It may be empty.
func within(start, change, end float64) (enter, leave float64) {
	switch {
	case change != 0:
		t0, t1 := -start/change, (end-start)/change
		return min(t0, t1), max(t0, t1)
	case start < 0 || start > end:
		return 1, 0
	}
	return 0, 1
}

// dots draws a braille pattern over a cell's background, joined to dots of the same colour that are there.
func (d *drawing) dots(p image.Point, pattern rune, light bool, ink color.Color) {
	switch {
	case pattern == runes.BrailleBlockOffset:
	case d.theme.ASCII && light:
		d.put(p, '.', ink)
	case d.theme.ASCII && d.chart.Space != nil && ink == nil:
		d.put(p, '*', ink)
	case d.theme.ASCII:
		d.put(p, stroke(pattern), ink)
	case d.chart.Bars != nil && d.glyphAt(p) >= lowerHalf && d.glyphAt(p) <= runes.FullBlock && d.foreground(p) != ink:
		d.set(p, pattern, pen{bg: d.foreground(p)}) // the bar stays behind the line, which is plain there for contrast
	case runes.IsBraillePattern(d.glyphAt(p)) && d.foreground(p) == ink:
		d.addBraille(p, pattern, pen{fg: ink, bg: d.background(p)})
	default:
		d.put(p, pattern, ink)
	}
}

// addDots adds points to a cell without hiding a curve there. A cell has one colour, so they give it theirs only if they are many.
// ASCII has no dots, and shows their own glyph where there is no curve.
func (d *drawing) addDots(p image.Point, pattern, own rune, ink color.Color) {
	const many = 3
	switch under := d.glyphAt(p); {
	case pattern == runes.BrailleBlockOffset:
	case d.theme.ASCII && (isFill(under) || strings.ContainsRune(" .,:;~", under)):
		d.put(p, own, ink)
	case d.theme.ASCII:
	case !runes.IsBraillePattern(under):
		d.put(p, pattern, ink)
	case bits.OnesCount8(uint8(pattern)) >= many:
		d.put(p, pattern|under, ink)
	default:
		d.put(p, pattern|under, d.foreground(p))
	}
}

// arrowHead adds two barbs at the last point of a series.
func (d *drawing) arrowHead(grid *graph.BrailleGrid, from, tip canvas.Float64Point) {
	const length, spread = 3.4, 0.7 // in dots and radians
	angle := math.Atan2((from.Y-tip.Y)*DotsDown, (from.X-tip.X)*DotsAcross)
	for _, turn := range []float64{-spread, spread} {
		sin, cos := math.Sincos(angle + turn)
		segment(grid, d.dot(tip), d.dot(tip).Add(image.Pt(int(math.Round(length*cos)), -int(math.Round(length*sin)))), figure.Solid)
	}
}

// arrowGlyph is an arrow's head in ASCII.
func arrowGlyph(from, tip canvas.Float64Point) rune {
	across, up := (tip.X-from.X)*DotsAcross, (tip.Y-from.Y)*DotsDown
	switch {
	case math.Abs(up) > math.Abs(across) && up > 0:
		return '^'
	case math.Abs(up) > math.Abs(across):
		return 'v'
	case across > 0:
		return '>'
	}
	return '<'
}

// stroke returns the ASCII character that runs as a braille pattern's dots do.
func stroke(r rune) rune {
	const left, right, upper, lower = 0x47, 0xb8, 0x1b, 0xe4
	count := func(mask rune) int { return bits.OnesCount(uint(r & mask)) }
	rows := min(count(0x09), 1) + min(count(0x12), 1) + min(count(0x24), 1) + min(count(0xc0), 1)
	rising := count(left&lower) + count(right&upper) - count(left&upper) - count(right&lower)
	switch both := count(left) > 0 && count(right) > 0; {
	case rows >= 3 && (!both || rising == 0):
		return '|'
	case both && count(upper) > 0 && count(lower) > 0 && rising > 0:
		return '/'
	case both && count(upper) > 0 && count(lower) > 0 && rising < 0:
		return '\\'
	case count(0x3f) == 0:
		return '_'
	case count(0xf6) == 0:
		return '\''
	}
	return '-'
}
