package figure

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (h *Heat) scale() Axis { return Axis{Min: h.Min, Max: h.Max}.Usable() }

// painter returns the colour of each value. On a diverging scale, equal magnitudes are equally strong.
func (m medium) painter(h *Heat) func(v float64) rgb {
	scale, colours := h.scale(), sequential()
	low, high := scale.Min, scale.Max
	if h.Diverges() {
		colours, high = diverging(), max(-low, high)
		low = -high
		if h.OwnColours {
			colours = signs()
		}
	}
	return func(v float64) rgb {
		switch share := (v - low) / (high - low); {
		case math.IsNaN(v):
			return m.paper
		case m.scale != nil:
			return m.scale.at(share)
		case h.Smooth:
			return colours.at(share).toward(m.paper, 0.35)
		default:
			return colours.at(share)
		}
	}
}

func (p *panel) drawHeat(c draw.Canvas) {
	h, paint := p.Heat, p.painter(p.Heat)
	if h.Smooth {
		const n = 400
		p.drawRaster(c, c.Rectangle, n, n, func(x, y int) rgb { return paint(h.At((float64(x)+0.5)/n, (float64(y)+0.5)/n)) })
		return
	}
	rows := h.H
	if h.Lit > 0 {
		rows = min(rows, 60) // a thinner row would be lost
	}
	p.drawRaster(c, c.Rectangle, h.W, rows, func(x, y int) rgb {
		value, dim := h.Block(x, y, h.W, rows)
		if dim {
			return paint(value).toward(p.paper, 0.68)
		}
		return paint(value)
	})
}

func (m medium) pixels(size vg.Point) (w, h int) {
	return max(int(size.X.Dots(float64(m.dpi))+0.5), 1), max(int(size.Y.Dots(float64(m.dpi))+0.5), 1)
}

// drawRaster enlarges the cells itself, since the PNG canvas and SVG viewers would blur them.
func (m medium) drawRaster(c draw.Canvas, area vg.Rectangle, w, h int, cell func(x, y int) rgb) {
	width, height := m.pixels(area.Size())
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		row, last := (2*y+1)*h/(2*height), -1
		if y > 0 && row == (2*y-1)*h/(2*height) {
			copy(img.Pix[y*img.Stride:][:img.Stride], img.Pix[(y-1)*img.Stride:])
			continue
		}
		m.giveWay()
		var colour color.RGBA
		for x := range width {
			if column := (2*x + 1) * w / (2 * width); column != last {
				colour, last = cell(column, row).bytes(), column
			}
			img.SetRGBA(x, y, colour)
		}
	}
	c.DrawImage(area, img)
}

// colourBar is the key to a Heat, at the right of its chart.
type colourBar struct {
	textStyles
	heat       *Heat
	labelWidth vg.Length // of the widest tick label
}

const barWidth vg.Length = 10

func newColourBar(h *Heat, styles textStyles) *colourBar {
	b := &colourBar{textStyles: styles, heat: h}
	for _, tick := range b.ticks(1000) {
		b.labelWidth = max(b.labelWidth, b.small.Width(tick.Label))
	}
	return b
}

func (b *colourBar) ticks(length vg.Length) []plot.Tick {
	return placeTicks(b.heat.scale(), b.small, length, func(string) vg.Length { return b.small.Font.Size })
}

func (b *colourBar) width() vg.Length {
	width := 2*gap + barWidth + gap + b.labelWidth
	if b.heat.Label != "" {
		width += lineHeight(b.label) + gap/2
	}
	return width
}

// draw draws the bar as tall as the data area c, in the room that begins at left.
func (b *colourBar) draw(c draw.Canvas, left vg.Length) {
	const steps = 256
	left += 2 * gap
	area := vg.Rectangle{Min: vg.Point{X: left, Y: c.Min.Y}, Max: vg.Point{X: left + barWidth, Y: c.Max.Y}}
	scale, paint := b.heat.scale(), b.painter(b.heat)
	b.drawRaster(c, area, 1, steps, func(_, y int) rgb { return paint(scale.Max - (scale.Max-scale.Min)*(float64(y)/(steps-1))) })
	c.SetLineStyle(b.frameLine())
	c.Stroke(area.Path())

	style := b.small
	style.YAlign = text.YCenter
	for _, tick := range b.ticks(c.Size().Y) {
		y := c.Y(tick.Value)
		c.StrokeLine2(b.frameLine(), area.Max.X, y, area.Max.X+tickLength, y)
		c.FillText(style, vg.Point{X: area.Max.X + gap, Y: y + 0.8}, tick.Label)
	}
	style = b.label
	style.XAlign, style.Rotation = text.XCenter, math.Pi/2
	c.FillText(style, vg.Point{X: area.Max.X + 2*gap + b.labelWidth, Y: c.Center().Y},
		clip(style, b.heat.Label, max(c.Size().Y, longestLabel)))
}
