package plot

import (
	"image"
	"image/color"
	"slices"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
)

func (d *drawing) marks(s figure.Series) {
	r, ink := glyph(d.theme, s)
	if d.chart.Space != nil && d.chart.Space.Mesh.W > 0 && d.theme.Tints && (s.Ink == 0 || s.Ink == 1) {
		ink = d.theme.Palette.Sides[s.Ink].Point
	}
	bold := d.chart.Heat != nil
	if letter, with, ok := letterOf(d.theme, d.letters, s); ok {
		r, ink, bold = letter, with.fg, with.bold
	}
	for i, x := range s.X {
		switch p, ok := Cell(d.chart, d.size(), x, s.Y[i]); {
		case !ok:
		case d.box.X > 0:
			d.markBox(p, s.Mark, r, ink)
		case s.Mark == figure.Cursor:
			d.cursor(p, r, ink)
		case s.Mark == figure.Star && d.chart.Space != nil: // a surface is too busy for a plain star
			d.set(p, r, pen{fg: ink, bold: true, reverse: true})
		default:
			if s.Line != figure.NoLine && s.EndLabel != "" {
				p = d.beside(p)
			}
			d.set(p, r, pen{fg: ink, bg: d.background(p), bold: bold})
		}
	}
}

// isFill reports whether a glyph only colours its cell.
func isFill(r rune) bool { return r == 0 || r == upperHalf || r == lowerHalf || r == lightShade }

// cursor highlights the glyph at p, or shows its own where there is none.
func (d *drawing) cursor(p image.Point, own rune, ink color.Color) {
	r := d.at(p).glyph
	if isFill(r) || runes.IsBraillePattern(r) || !d.theme.Styled() {
		r = own
	}
	d.set(p, r, pen{fg: ink, bold: true, reverse: true})
}

// beside returns p, or the nearest cell to its left that no other curve has marked, so that curves in one row all show.
func (d *drawing) beside(p image.Point) image.Point {
	for p.X > 0 && slices.Contains(d.marked, p) {
		p.X--
	}
	d.marked = append(d.marked, p)
	return p
}
