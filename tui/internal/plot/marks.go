package plot

import (
	"image"
	"image/color"
	"slices"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

func (d *drawing) marks(s figure.Series) {
	r, ink := glyph(d.theme, s)
	for i, x := range s.X {
		switch p, ok := Cell(d.chart, d.size(), x, s.Y[i]); {
		case !ok:
		case d.box.X > 0:
			d.markBox(p, s.Mark, r, ink)
		case s.Mark == figure.Cursor:
			d.cursor(p, r, ink)
		default:
			d.set(p, r, pen{fg: ink, bg: d.background(p), bold: d.chart.Heat != nil})
		}
	}
}

// cursor highlights the glyph at p, or shows its own where there is none.
func (d *drawing) cursor(p image.Point, own rune, ink color.Color) {
	r := d.glyphAt(p)
	if r == 0 || r == upperHalf || r == lightShade || runes.IsBraillePattern(r) || !d.theme.Styled() {
		r = own
	}
	d.set(p, r, pen{fg: ink, bold: true, reverse: true})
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
	width := look.Width(label)
	shifts := []int{0, 1, -1} // any farther, and it would name another curve
	end.X += 2
	if end.X+width > d.w {
		end.X, shifts = d.w-width, []int{-1, 1}
	}
	for _, shift := range shifts {
		if d.placeLabel(end.Add(image.Pt(0, shift)), label, inkColour(d.theme, s.Ink)) {
			return
		}
	}
}

// placeLabel writes a label at p, unless it would leave the chart or touch another label.
func (d *drawing) placeLabel(p image.Point, label string, ink color.Color) bool {
	place := image.Rect(p.X, p.Y, p.X+look.Width(label), p.Y+1)
	padded := image.Rect(place.Min.X-1, p.Y, place.Max.X+1, p.Y+1)
	if !place.In(image.Rectangle{Max: d.size()}) || slices.ContainsFunc(d.labels, padded.Overlaps) {
		return false
	}
	d.labels = append(d.labels, place)
	d.write(p, label, ink)
	return true
}
