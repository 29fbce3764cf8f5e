package figure

import (
	"image/color"
)

// rgb is an opaque colour, written 0xRRGGBB.
type rgb uint32

const (
	white     rgb = 0xFFFFFF
	black     rgb = 0x1A1A1A
	yellow    rgb = 0xF0E442
	darkAmber rgb = 0xC4B500
)

// RGBA implements color.Color.
func (c rgb) RGBA() (r, g, b, a uint32) { return c.bytes().RGBA() }

func (c rgb) bytes() color.RGBA {
	return color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xFF}
}

func (c rgb) translucent(opacity float64) color.Color {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: uint8(0xFF * opacity)}
}

func toRGB(c color.Color) rgb {
	r, g, b, _ := c.RGBA()
	return rgb(r>>8<<16 | g>>8<<8 | b>>8)
}

// toward returns the colour a share t of the way from c to other.
func (c rgb) toward(other rgb, t float64) rgb {
	var mixed rgb
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(c>>shift&0xFF), float64(other>>shift&0xFF)
		mixed |= rgb(from+t*(to-from)+0.5) << shift
	}
	return mixed
}

// medium is what a figure is drawn on: a page, or a terminal's background.
type medium struct {
	paper, pen rgb
	dpi        int
	scale      ramp // of heat; nil for the page's own scales
	yield      func()
}

func (m medium) giveWay() {
	if m.yield != nil {
		m.yield()
	}
}

func onPaper() medium { return medium{paper: white, pen: black, dpi: 200} }

func (m medium) dark() bool { return m.pen != black }

// pick returns the first value on a light medium, and the second on a dark one.
func (m medium) pick(light, dark float64) float64 {
	if m.dark() {
		return dark
	}
	return light
}

// soft is for frames and small text.
func (m medium) soft() rgb { return m.pen.toward(m.paper, 0.18) }

// colour gives the classes the palette of Okabe and Ito, which colour-blind readers can tell apart.
func (m medium) colour(ink Ink) rgb {
	classes := [...]rgb{0x56B4E9, 0xE69F00, 0x009E73, 0xCC79A7, yellow, 0x0072B2, 0xD55E00, 0x999999}
	if m.dark() {
		classes[5] = 0x7F96FF // their dark blue is lost there
	}
	switch {
	case ink >= 0:
		return classes[int(ink)%len(classes)]
	case ink == Muted:
		return 0x8C8C8C
	case ink == Accent && m.dark():
		return 0xA78BFA
	case ink == Accent:
		return 0x6A3D9A
	case ink == Bad && m.dark():
		return 0xFF6470
	case ink == Bad:
		return 0xC1121F
	}
	return m.pen
}

// stroke is the colour for lines, where pure yellow would vanish on white.
func (m medium) stroke(ink Ink) rgb {
	if c := m.colour(ink); c != yellow || m.dark() {
		return c
	}
	return darkAmber
}

// writing is the colour for text, which needs more contrast than a line.
func (m medium) writing(ink Ink) rgb { return m.stroke(ink).toward(m.pen, 0.3) }

// ramp is a colour scale through evenly spaced stops.
type ramp []rgb

// sequential follows viridis.
func sequential() ramp {
	return ramp{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725}
}

func diverging() ramp { return ramp{0x084B83, 0x56A4D9, 0xF1F1F1, 0xF0A050, 0xA63A00} }

// signs diverges in hues that the first two classes do not have.
func signs() ramp { return ramp{0x9A2C74, 0xDD8CBF, 0xF1F1F1, 0x6FC296, 0x12704A} }

// at returns the colour at t, clamped to the range 0 to 1.
func (r ramp) at(t float64) rgb {
	t = max(0, min(t, 1)) * float64(len(r)-1)
	k := min(int(t), len(r)-2)
	return r[k].toward(r[k+1], t-float64(k))
}
