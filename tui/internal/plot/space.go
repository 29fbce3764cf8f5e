package plot

import (
	"image"
	"image/color"
	"math"
	"slices"

	"kernellab/internal/figure"
	"kernellab/internal/figure/surface"
)

// space draws a chart's scene, a pixel to a braille dot, and leaves a flat chart to be drawn over it.
func (d *drawing) space() {
	scene := d.chart.Space
	d.raster.Draw(scene, d.w*DotsAcross, d.h*DotsDown)
	planeCells := 0
	for y := range d.h {
		for x := range d.w {
			p := image.Pt(x, y)
			upper, lower := d.halfCell(x, 2*y), d.halfCell(x, 2*y+1)
			if upper.Plane && lower.Plane {
				planeCells++
			}
			if d.theme.Tints {
				d.halves(p, d.pixelColour(upper), d.pixelColour(lower))
			} else {
				d.sketchCell(p, upper, lower)
			}
		}
	}
	// A filled plane needs no outline, unless it is seen so nearly edge-on that it covers few cells.
	if !d.theme.Tints && !d.theme.ASCII || planeCells < d.w/2 {
		d.chart.Series = slices.Concat([]figure.Series{figure.PlaneOutline(scene)}, d.chart.Series)
	}
	d.chart = d.chart.Project(&d.raster)
}

// halfCell returns what most of the four pixels of a half cell show, in their mean light.
func (d *drawing) halfCell(x, halfRow int) surface.Pixel {
	var covered, plane, veiled, under, side, light int
	rim := false
	for k := range 4 {
		p := d.raster.At(2*x+k%2, 2*halfRow+k/2)
		if p.Plane {
			plane++
		}
		if !p.Surface {
			continue
		}
		covered++
		rim = rim || p.Rim
		if p.Under {
			under++
		}
		side += int(p.Side)
		light += int(p.Light)
		if p.Plane {
			veiled++
		}
	}
	if covered < 2 {
		return surface.Pixel{Plane: plane >= 2}
	}
	p := surface.Pixel{Surface: true, Plane: 2*veiled > covered, Under: 2*under > covered, Side: uint8(2 * side / (covered + 1))}
	// So few pixels need more contrast than light alone gives: a bright rim, and a darker underside.
	light /= covered
	if p.Under {
		light = light * 2 / 3
	} else {
		light = math.MaxUint8/5 + light*2/3
	}
	if rim {
		light = (light + 3*math.MaxUint8) / 4
	}
	p.Light = uint8(light)
	return p
}

func (d *drawing) pixelColour(p surface.Pixel) color.Color {
	palette := &d.theme.Palette
	ramp := palette.Sides[p.Side].Bare
	switch {
	case !p.Surface && p.Plane:
		return palette.Plane
	case !p.Surface:
		return nil
	case p.Plane:
		ramp = palette.Sides[p.Side].Veiled
	}
	return ramp[int(p.Light)*len(ramp)/(math.MaxUint8+1)]
}
