package plot

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

const (
	upperHalf  = '▀'
	lowerHalf  = '▄'
	lightShade = '░'
)

// heatRows and heatColumns shrink the area so that a few values each get the same
// number of cells, and so that a chart with equal units stays square.
func heatRows(c figure.Chart, w, h int) int {
	switch {
	case c.Equal:
		return max(min(h, w/2), 1)
	case h >= c.Heat.H:
		return min(h/c.Heat.H, 4) * c.Heat.H // larger boxes would say no more
	}
	return h
}

func heatColumns(c figure.Chart, w, h int) int {
	switch {
	case c.Equal:
		return min(w, 2*h)
	case w >= 3*c.Heat.W: // three columns hold a number
		return min(w/c.Heat.W, 12) * c.Heat.W
	}
	return w
}

// share places v on the scale from 0 to 1. A diverging scale has zero in the middle.
func share(h *figure.Heat, v float64) float64 {
	low, high := ends(h)
	if high <= low && !math.IsNaN(v) {
		return 1
	}
	return min(max((v-low)/(high-low), 0), 1)
}

func ends(h *figure.Heat) (low, high float64) {
	if h.Diverges() {
		high = max(h.Max, -h.Min)
		return -high, high
	}
	return h.Min, h.Max
}

// Ramp returns a heat map's colours, from its lowest value to its highest.
func Ramp(t *look.Theme, h *figure.Heat) []color.Color {
	ramps := t.Palette.Strong
	if h.Smooth {
		ramps = t.Palette.Quiet
	}
	switch {
	case h.OwnColours:
		return t.Palette.Signs
	case h.Diverges():
		return ramps.Diverging
	}
	return ramps.Rising
}

// step returns which of n evenly spaced steps is nearest to a share.
func step(share float64, n int) int { return int(share*float64(n-1) + 0.5) }

func shadeAt(t *look.Theme, h *figure.Heat, share float64) rune {
	ramp := []rune(" ░▒▓█")
	switch {
	case math.IsNaN(share):
		return 0
	case h.Smooth && h.Diverges():
		ramp = []rune("~, .:")
	case h.Smooth:
		ramp = []rune(" .:;")
	case h.Diverges():
		ramp = []rune("=~- :+#")
	case t.ASCII:
		ramp = []rune(" .:-=+%#")
	}
	return ramp[step(share, len(ramp))]
}

// sparseShade leaves every other cell blank, so that curves and points stand out.
func sparseShade(t *look.Theme, h *figure.Heat, share float64, p image.Point) rune {
	if r := shadeAt(t, h, share); r != ' ' && (p.X+p.Y)%2 == 0 {
		return r
	}
	return 0
}

func (d *drawing) heat() {
	h, t := d.chart.Heat, d.theme
	colours := Ramp(t, h)
	d.useScale(slices.Concat(colours, t.Palette.Dimmed))
	rows := d.h
	if t.Tints {
		rows *= 2 // each half of a cell has its own colour
	}
	sample := func(x, row int) (at float64, dim bool) {
		if h.Smooth {
			return share(h, h.At((float64(x)+0.5)/float64(d.w), (float64(row)+0.5)/float64(rows))), false
		}
		value, dim := h.Block(x, row, d.w, rows)
		return share(h, value), dim
	}
	// colour returns a place in the scale, or −1 for a gap.
	colour := func(x, row int) int {
		switch at, dim := sample(x, row); {
		case math.IsNaN(at):
			return -1
		case dim:
			return len(colours) + step(at, len(t.Palette.Dimmed))
		default:
			return step(at, len(colours))
		}
	}
	for y := range d.h {
		for x := range d.w {
			p := image.Pt(x, y)
			if t.Tints {
				d.shadeHalves(p, colour(x, 2*y), colour(x, 2*y+1))
			} else if at, dim := sample(x, y); h.Smooth {
				d.set(p, sparseShade(t, h, at, p), pen{fg: t.Palette.Roles[look.Frame]})
			} else if dim {
				d.set(p, shadeAt(t, h, at/3), pen{})
			} else {
				d.set(p, shadeAt(t, h, at), pen{})
			}
		}
	}
	if h.Smooth && !t.Tints {
		d.clearAroundPoints(1, 0) // any more would leave no picture of the values
	}
	// Values are written out where they fit, but not over a square matrix, whose pattern matters more.
	if across, down := d.w/h.W, d.h/h.H; across >= 3 && down >= 1 && (!d.chart.Equal || h.W <= 3) && !h.Smooth {
		d.box = image.Pt(across, down)
		d.numbers(across, down)
	}
}

// shadeHalves takes two places in the scale. ntcharts' heat map has no half cells, so it fills only those of one colour.
func (d *drawing) shadeHalves(p image.Point, upper, lower int) {
	colour := func(at int) color.Color {
		if at < 0 {
			return nil
		}
		return d.ColorScale[at]
	}
	if upper == lower && upper >= 0 {
		d.shade(p, upper)
	} else {
		d.halves(p, colour(upper), colour(lower))
	}
}

// halves colours the two halves of a cell.
func (d *drawing) halves(p image.Point, upper, lower color.Color) {
	switch upper {
	case lower:
		d.set(p, 0, pen{bg: lower})
	case nil:
		d.set(p, lowerHalf, pen{fg: lower})
	default:
		d.set(p, upperHalf, pen{fg: upper, bg: lower})
	}
}

// numbers writes each value into its cells.
func (d *drawing) numbers(across, down int) {
	h, decimals := d.chart.Heat, min(across/6, 1)
	if across >= 9 && max(h.Max, -h.Min) < 2 { // one decimal would write 0.75 as 0.8
		decimals = 2
	}
	for i, v := range h.Values {
		if math.IsNaN(v) {
			continue
		}
		text := strconv.FormatFloat(v, 'f', decimals, 64)
		var ink color.Color
		if d.theme.Tints {
			ink = d.theme.Palette.OnLow
			if share(h, v) > 0.5 {
				ink = d.theme.Palette.OnHigh
			}
		}
		d.write(image.Pt(i%h.W*across+(across-len(text)+1)/2, i/h.W*down+(down-1)/2), text, ink)
	}
}

// markBox marks a numbered value without hiding the number.
func (d *drawing) markBox(p image.Point, mark figure.Mark, r rune, ink color.Color) {
	corner := image.Pt(p.X/d.box.X*d.box.X, p.Y/d.box.Y*d.box.Y+(d.box.Y-1)/2)
	if mark != figure.Cursor {
		d.put(corner, r, ink)
		return
	}
	for x := range d.box.X {
		p := corner.Add(image.Pt(x, 0))
		d.set(p, d.at(p).glyph, pen{bold: true, reverse: true})
	}
}

// scaleLabel writes v with up to three digits, or with fewer where the columns are too few.
func scaleLabel(v float64, columns int) string {
	label := strconv.FormatFloat(v, 'g', 3, 64)
	for digits := 2; digits > 0 && len(label) > columns; digits-- {
		label = strconv.FormatFloat(v, 'g', digits, 64)
	}
	return label
}

// ScaleWidth is the columns that the key to a smooth heat map takes from what Inner returns.
const ScaleWidth = 9

func scaleWidth(t *look.Theme, h *figure.Heat) int {
	if h.Smooth {
		return ScaleWidth
	}
	low, high := ends(h)
	return 3 + max(len(scaleLabel(low, math.MaxInt)), len(scaleLabel(high, math.MaxInt)), min(look.Width(t.Text(h.Label)), 4))
}

// scale draws the colour scale beside a heat map.
func scale(t *look.Theme, h *figure.Heat, width, height int) []string {
	c, muted := newLineChart(t, image.Pt(width, height), false), t.Palette.Roles[look.Muted]
	defer c.release()
	c.clear()
	c.useScale(Ramp(t, h))
	for y := range height {
		p, place := image.Pt(1, y), 1-float64(y)/float64(max(height-1, 1))
		if t.Tints {
			c.shade(p, step(place, len(c.ColorScale)))
		} else {
			c.set(p, shadeAt(t, h, place), pen{})
		}
	}
	low, high := ends(h)
	if look.Width(t.Text(h.Label)) <= 4 {
		c.write(image.Pt(3, height/2), h.Label, nil)
	}
	c.write(image.Pt(3, 0), scaleLabel(high, width-3), muted)
	c.write(image.Pt(3, height-1), scaleLabel(low, width-3), muted)
	return c.lines(nil)
}
