package plot

import (
	"image"
	"image/color"
	"slices"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// label writes a text beside the cell at, on the side where it hides least.
func (d *drawing) label(at image.Point, text string, ink color.Color) {
	text = d.theme.Clip(text, d.w)
	width := look.Width(text)
	middle := max(0, min(at.X-width/2, d.w-width))
	sides := []image.Point{
		{at.X + 2, at.Y}, {at.X - 1 - width, at.Y}, {at.X + 1, at.Y - 1}, {at.X - width, at.Y - 1},
		{at.X + 1, at.Y + 1}, {at.X - width, at.Y + 1}, {middle, at.Y - 1}, {middle, at.Y + 1},
	}
	slices.SortStableFunc(sides, func(a, b image.Point) int { return d.hidden(a, width) - d.hidden(b, width) })
	for _, side := range sides {
		if d.placeLabel(side, text, ink) {
			return
		}
	}
}

// hidden weighs what a text would cover: a point's glyph counts for more than a piece of a curve.
func (d *drawing) hidden(p image.Point, width int) int {
	weight := 0
	for x := range width {
		switch r := d.glyphAt(p.Add(image.Pt(x, 0))); {
		case isFill(r):
		case runes.IsBraillePattern(r):
			weight++
		default:
			weight += 3
		}
	}
	return weight
}

func (d *drawing) pointLabel(l figure.Label) {
	if at, ok := Cell(d.chart, d.size(), l.X, l.Y); ok {
		d.label(at, l.Text, inkColour(d.theme, l.Ink))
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
