package figure

import (
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"kernellab/internal/figure/surface"
)

// drawSpace draws a chart's scene as an image, and over it its series as lines and marks.
func (p *panel) drawSpace(c draw.Canvas) {
	const samples = 2 // each way in a pixel, to smooth the edges
	w, h := p.pixels(c.Size())
	var raster surface.Raster
	raster.Draw(p.Space, samples*w, samples*h)
	colours := p.spaceColours()
	p.drawRaster(c, c.Rectangle, w, h, func(x, y int) rgb {
		at := func(dx, dy int) rgb { return colours.of(raster.At(samples*x+dx, samples*y+dy)) }
		return at(0, 0).toward(at(1, 0), 0.5).toward(at(0, 1).toward(at(1, 1), 0.5), 0.5)
	})

	flat := *p
	flat.Series = slices.Concat([]Series{Curves(Plain, p.Space.Mesh.Wires(8, 24)...), PlaneOutline(p.Space)}, p.Series)
	flat.Chart = flat.Project(&raster)
	flat.drawLine(c, flat.Series[0], draw.LineStyle{Color: black.translucent(0.2), Width: 0.35})
	flat.drawLine(c, flat.Series[1], draw.LineStyle{Color: p.colour(Accent), Width: 0.7})
	for _, s := range flat.Series[2:] {
		flat.drawSeries(c, s)
	}
	flat.drawLabels(c)
}

// sceneColours holds a colour for each side and light, bare and seen through the plane.
type sceneColours struct {
	bare, veiled [2][256]rgb
	plane, paper rgb
}

func (m medium) spaceColours() *sceneColours {
	const veil = 0.2
	tint := m.colour(Accent).toward(m.paper, 0.2)
	colours := &sceneColours{plane: m.paper.toward(tint, veil), paper: m.paper}
	for side := range colours.bare {
		own := m.colour(Ink(side))
		shades := ramp{own.toward(black, 0.42), own.toward(white, 0.18), own.toward(white, 0.78)}
		if m.dark() { // the points must stay brighter than the surface
			shades = ramp{own.toward(black, 0.8), own.toward(black, 0.52), own.toward(black, 0.22)}
		}
		for light := range 256 {
			colours.bare[side][light] = shades.at(float64(light) / 255)
			colours.veiled[side][light] = colours.bare[side][light].toward(tint, veil)
		}
	}
	return colours
}

func (s *sceneColours) of(p surface.Pixel) rgb {
	switch {
	case p.Surface && p.Plane:
		return s.veiled[p.Side][p.Light]
	case p.Surface:
		return s.bare[p.Side][p.Light]
	case p.Plane:
		return s.plane
	}
	return s.paper
}
