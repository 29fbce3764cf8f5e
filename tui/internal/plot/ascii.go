package plot

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/NimbleMarkets/ntcharts/v2/canvas"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
)

// inCharacters draws the path without braille: a solid line in ntcharts' line runes, which are then spelled in ASCII.
func (d *drawing) inCharacters(s figure.Series, ink color.Color) {
	own, _ := glyph(d.theme, s)
	if s.Line == figure.Dotted {
		own = '.'
	}
	onSurface := d.chart.Space != nil && s.Ink == figure.Plain && s.Line == figure.Solid // it must differ from the outline
	for ends := range slices.Chunk(d.path, 2) {
		switch from, to := cellOf(ends[0]), cellOf(ends[1]); {
		case s.Line == figure.NoLine || s.Line == figure.Dotted:
			eachPlace(from, to, s.Line, 2, func(p image.Point) {
				if under := d.at(p).glyph; isFill(under) || strings.ContainsRune(" ,:;~", under) { // they hide no curve
					d.put(p, own, ink)
				}
			})
		case onSurface:
			eachPlace(from, to, s.Line, 1, func(p image.Point) { d.put(p, '*', ink) })
		case from != to:
			d.DrawLineWithStyle(d.inUnits(from), d.inUnits(to), runes.ArcLineStyle, *d.style(pen{fg: ink}))
		}
	}
	d.spellLines(d.pathCells())
}

// spellLines takes in the lines that ntcharts has drawn in an area, and writes them in ASCII if the terminal needs that.
func (d *drawing) spellLines(area image.Rectangle) {
	d.forget(area)
	for y := area.Min.Y; y < area.Max.Y && d.theme.ASCII; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if cell := d.at(image.Pt(x, y)); runes.IsLine(cell.glyph) {
				var arms runes.LineSegments
				runes.SetLineSegments(cell.glyph, &arms)
				d.set(image.Pt(x, y), lineInASCII(arms), cell.pen)
			}
		}
	}
}

// lineInASCII writes a corner that turns down as a full stop, and one that turns up as a quote. It never gives +, which marks a class.
func lineInASCII(arms runes.LineSegments) rune {
	switch level := arms.Left || arms.Right; {
	case !level, arms.Up && arms.Down:
		return '|'
	case arms.Down:
		return '.'
	case arms.Up:
		return '\''
	}
	return '-'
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
