package plot

import (
	"image"
	"image/color"
	"math"
	"math/bits"
	"slices"

	"github.com/NimbleMarkets/ntcharts/v2/canvas"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
)

// curve joins a series' points, or sets a dot at each if it has no line.
func (d *drawing) curve(s figure.Series) {
	ink := inkColour(d.theme, s.Ink)
	if s.Line == figure.Dotted && s.Ink >= 0 {
		ink = d.theme.Palette.Class(int(s.Ink)).Faint
	}
	d.path = d.path[:0]
	last := canvas.Float64Point{X: math.NaN()}
	var tail, tip canvas.Float64Point // of the last segment that shows
	for i, x := range s.X {
		here := d.scaled(x, s.Y[i])
		if !finite(last.X+last.Y) || s.Line == figure.NoLine {
			last = here
		}
		if from, to, ok := clip(last, here, d.size()); ok {
			d.path = append(d.path, d.dot(from), d.dot(to))
			tail, tip = from, to
		}
		last = here
	}
	head := s.Line == figure.Arrow && tail != tip
	switch {
	case len(d.path) == 0:
	case d.theme.ASCII:
		d.inCharacters(s, ink)
		if head {
			d.put(cellOf(d.dot(tip)), arrowGlyph(tail, tip), ink)
		}
	case head:
		d.arrowHead(tail, tip)
		fallthrough
	default:
		d.inBraille(s, ink)
	}
}

func cellOf(dot image.Point) image.Point { return image.Pt(dot.X/DotsAcross, dot.Y/DotsDown) }

// pathCells returns the smallest area that holds the path.
func (d *drawing) pathCells() (area image.Rectangle) {
	for _, dot := range d.path {
		area = area.Union(image.Rectangle{cellOf(dot), cellOf(dot).Add(image.Pt(1, 1))})
	}
	return area
}

// inBraille draws the path, whose dots are the two ends of each segment. They all share one grid:
// the line chart's DrawBrailleLine makes one for each segment, and is 40 times slower.
func (d *drawing) inBraille(s figure.Series, ink color.Color) {
	area := d.pathCells()
	grid, corner := graph.NewBrailleGrid(area.Dx(), area.Dy(), 0, 1, 0, 1), image.Pt(area.Min.X*DotsAcross, area.Min.Y*DotsDown)
	for ends := range slices.Chunk(d.path, 2) {
		eachPlace(ends[0], ends[1], s.Line, 3, func(dot image.Point) { grid.Set(dot.Sub(corner)) })
	}
	for y, row := range grid.BraillePatterns() {
		for x, pattern := range row {
			switch p := area.Min.Add(image.Pt(x, y)); {
			case pattern == runes.BrailleBlockOffset:
			case s.Mark == figure.Dot:
				d.addDots(p, pattern, ink)
			case d.chart.Bars != nil && isBar(d.at(p).glyph) && d.at(p).fg != ink:
				d.set(p, pattern, pen{bg: d.at(p).fg}) // the bar stays behind the line, which is plain there for contrast
			case s.Line != figure.Dotted && d.curves[p] && !s.Front:
				d.put(p, runes.CombineBraillePatterns(d.at(p).glyph, pattern), ink) // a cell has one colour, but no curve gets a gap
			default:
				d.braille(p, pattern, ink)
				d.curves[p] = s.Line != figure.Dotted
			}
		}
	}
}

func isBar(r rune) bool { return r >= lowerHalf && r <= runes.FullBlock }

// eachPlace visits the places from one to another. A dotted line has only one in each period.
func eachPlace(from, to image.Point, line figure.Line, period int, visit func(image.Point)) {
	way, places := to.Sub(from), []image.Point{from, to}
	if way.X*way.X > 1 || way.Y*way.Y > 1 { // most segments of a curve have nothing between their ends
		places = graph.GetLinePoints(from, to)
	}
	for _, p := range places {
		along := p.X
		if way.Y*way.Y > way.X*way.X {
			along = p.Y
		}
		if line != figure.Dotted || along%period == 0 {
			visit(p)
		}
	}
}

// scaled returns a point in cells from the bottom left corner, or NaN if it has no place.
func (d *drawing) scaled(x, y float64) canvas.Float64Point {
	return canvas.Float64Point{X: d.chart.X.Share(x) * float64(d.w), Y: d.chart.Y.Share(y) * float64(d.h)}
}

// dot returns the dot that holds a scaled point, counted from the top left.
func (d *drawing) dot(p canvas.Float64Point) canvas.Point {
	last := image.Pt(d.w*DotsAcross-1, d.h*DotsDown-1)
	return canvas.CanvasPoint(image.Pt(0, last.Y), image.Pt(min(int(p.X*DotsAcross), last.X), min(int(p.Y*DotsDown), last.Y)))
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

// addDots adds points to a cell without hiding a curve there. A cell has one colour, so they give it theirs only if they are many.
func (d *drawing) addDots(p image.Point, pattern rune, ink color.Color) {
	const many = 3
	under := d.at(p)
	if runes.IsBraillePattern(under.glyph) && bits.OnesCount8(uint8(pattern)) < many {
		ink = under.fg
	}
	d.put(p, runes.CombineBraillePatterns(under.glyph, pattern), ink)
}

// arrowHead adds two barbs to the path.
func (d *drawing) arrowHead(from, tip canvas.Float64Point) {
	const length, spread = 3.4, 0.7 // in dots and radians
	angle := math.Atan2((from.Y-tip.Y)*DotsDown, (from.X-tip.X)*DotsAcross)
	for _, turn := range []float64{-spread, spread} {
		sin, cos := math.Sincos(angle + turn)
		barb := tip.Add(canvas.Float64Point{X: length * cos / DotsAcross, Y: length * sin / DotsDown})
		if _, end, ok := clip(tip, barb, d.size()); ok {
			d.path = append(d.path, d.dot(tip), d.dot(end))
		}
	}
}
