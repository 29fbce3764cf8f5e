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
		switch r := d.at(p.Add(image.Pt(x, 0))).glyph; {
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

// endLabels writes each curve's name beside its end. Names that would meet keep the order of their curves.
func (d *drawing) endLabels() {
	var labels []figure.EndLabel
	for _, s := range d.chart.Series {
		if s.EndLabel == "" || len(s.X) == 0 {
			continue
		}
		x, y := s.X[len(s.X)-1], s.Y[len(s.Y)-1]
		end, ok := Cell(d.chart, d.size(), x, y)
		if !ok {
			continue
		}
		text := d.theme.Clip(s.EndLabel, d.w)
		left, row := end.X+2, d.h-1-end.Y
		if last := d.w - look.Width(text); left > last {
			left, row = last, row+1 // over the curve, since it has no room beside it
		}
		labels = append(labels, figure.EndLabel{
			Text: text, Ink: s.Ink, Rank: y, Left: float64(left), Right: float64(left + look.Width(text) + 1), Height: float64(row),
		})
	}
	figure.Spread(labels, 1, float64(d.h-1))
	for _, l := range labels {
		d.placeLabel(image.Pt(int(l.Left), d.h-1-int(l.Height)), l.Text, inkColour(d.theme, l.Ink))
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
	for x := range place.Dx() {
		d.quieten(p.Add(image.Pt(x, 0)))
	}
	d.write(p, label, ink)
	return true
}
