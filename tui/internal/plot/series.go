package plot

import (
	"image"
	"image/color"
	"math"
	"math/bits"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

type drawing struct {
	*cells
	chart figure.Chart
	taken map[image.Point]bool // by labels
	box   image.Point          // the cells of one value of a heat map, where they show its number
}

// crowded is the number of cells below which glyphs would hide the regions, so points become dots.
const crowded = 200

func (d *drawing) draw() {
	c := d.chart
	if c.Heat != nil {
		d.heat()
	}
	dots := func(s figure.Series) bool {
		if d.theme.ASCII || s.Mark == figure.Cursor {
			return false
		}
		// A cloud of unnamed points is there for its shape, which dots show more exactly.
		return c.Regions != nil && d.w*d.h < crowded && d.theme.Palette.Class(0).Ink != nil || s.Name == "" && s.Mark == figure.Point && len(s.X) > 50
	}
	if c.Regions != nil {
		d.regions()
	}
	for _, s := range c.Series {
		if s.Line != figure.NoLine || dots(s) {
			d.line(s)
		}
	}
	if c.Regions != nil {
		d.boundary()
	}
	for _, s := range c.Series {
		if s.Mark != figure.NoMark && !dots(s) {
			d.marks(s)
		}
	}
	d.taken = map[image.Point]bool{}
	for i := len(c.Series) - 1; i >= 0; i-- {
		d.endLabel(c.Series[i])
	}
	if c.Title != "" && c.X.Hidden {
		d.write(image.Point{}, d.theme.Clip(c.Title, d.w), nil)
	}
}

func (d *drawing) size() image.Point { return image.Pt(d.w, d.h) }

func (d *drawing) newGrid() *runes.PatternDotsGrid {
	return runes.NewPatternDotsGrid(d.w*DotsAcross, d.h*DotsDown)
}

// line joins a series' points, or sets a dot at each if it has no line.
func (d *drawing) line(s figure.Series) {
	grid, w, h := d.newGrid(), float64(d.w*DotsAcross), float64(d.h*DotsDown)
	dot := func(p [2]float64) image.Point {
		return image.Pt(int(min(p[0]*w, w-1)), int(h-1-math.Floor(min(p[1]*h, h-1))))
	}
	last := [2]float64{math.NaN()}
	for i, x := range s.X {
		here := [2]float64{d.chart.X.Share(x), d.chart.Y.Share(s.Y[i])}
		if !finite(last[0]+last[1]) || s.Line == figure.NoLine {
			last = here
		}
		if from, to, ok := clip(last, here); ok {
			a, b := dot(from), dot(to)
			steep := math.Abs(float64(b.Y-a.Y)) > math.Abs(float64(b.X-a.X))
			for _, p := range graph.GetLinePoints(a, b) {
				if s.Line != figure.Dotted || steep && p.Y%3 == 0 || !steep && p.X%3 == 0 {
					grid.Set(p.X, p.Y)
				}
			}
		}
		last = here
	}
	ink := inkColour(d.theme, s.Ink)
	if s.Line == figure.Dotted && s.Ink >= 0 {
		ink = d.theme.Palette.Class(int(s.Ink)).Faint
	}
	d.stamp(grid, s.Line == figure.Dotted, func(image.Point) color.Color { return ink })
}

// clip cuts a segment to the unit square. Nothing else may reach ntcharts, which
// allocates for every step towards an endpoint, however far off or undefined it is.
func clip(from, to [2]float64) (a, b [2]float64, ok bool) {
	if !finite(from[0] + from[1] + to[0] + to[1]) {
		return a, b, false
	}
	enter, leave := 0.0, 1.0
	for axis := range 2 {
		start, change := from[axis], to[axis]-from[axis]
		if change == 0 {
			if start < 0 || start > 1 {
				return a, b, false
			}
			continue
		}
		t0, t1 := -start/change, (1-start)/change
		enter, leave = max(enter, min(t0, t1)), min(leave, max(t0, t1))
	}
	for axis := range 2 {
		a[axis] = min(max(from[axis]+enter*(to[axis]-from[axis]), 0), 1)
		b[axis] = min(max(from[axis]+leave*(to[axis]-from[axis]), 0), 1)
	}
	return a, b, enter <= leave
}

// stamp copies a grid's dots to the cells, joining those of the same colour that are there.
func (d *drawing) stamp(grid *runes.PatternDotsGrid, light bool, ink func(image.Point) color.Color) {
	for y, row := range grid.BraillePatterns() {
		for x, r := range row {
			if r == runes.BrailleBlockOffset {
				continue
			}
			p := image.Pt(x, y)
			switch under := d.at(p); {
			case d.theme.ASCII && light:
				r = '.'
			case d.theme.ASCII:
				r = stroke(r)
			case under.fg == ink(p):
				r = runes.CombineBraillePatterns(under.r, r)
			}
			d.put(p, r, ink(p))
		}
	}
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

func (d *drawing) marks(s figure.Series) {
	r, ink := glyph(d.theme, s)
	for i, x := range s.X {
		p, ok := Cell(d.chart, d.size(), x, s.Y[i])
		switch at := d.at(p); {
		case !ok:
		case d.box.X > 0:
			d.markBox(p, s.Mark, r, ink)
		case s.Mark != figure.Cursor:
			d.put(p, r, ink)
			at.bold = d.chart.Heat != nil
		default:
			if at.r == 0 || at.r == upperHalf || at.r == '░' || runes.IsBraillePattern(at.r) || !d.theme.Styled() {
				at.r = r
			}
			at.pen = pen{fg: ink, bold: true, reverse: true}
		}
	}
}

func (d *drawing) endLabel(s figure.Series) {
	if s.EndLabel == "" || len(s.X) == 0 {
		return
	}
	end, ok := Cell(d.chart, d.size(), s.X[len(s.X)-1], s.Y[len(s.Y)-1])
	if !ok {
		return
	}
	label := d.theme.Clip(s.EndLabel, d.w)
	width, shifts := look.Width(label), []int{0, 1, -1} // any farther, and it would name another curve
	if end.X += 2; end.X+width > d.w {
		end.X, shifts = d.w-width, []int{-1, 1}
	}
	for _, shift := range shifts {
		p, free := end.Add(image.Pt(0, shift)), true
		for x := -1; x <= width; x++ {
			free = free && !d.taken[p.Add(image.Pt(x, 0))]
		}
		if !free || p.Y < 0 || p.Y >= d.h {
			continue
		}
		for x := range width {
			d.taken[p.Add(image.Pt(x, 0))] = true
		}
		d.write(p, label, inkColour(d.theme, s.Ink))
		return
	}
}
