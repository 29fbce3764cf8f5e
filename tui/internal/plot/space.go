package plot

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
	"kernellab/internal/surface"
	"kernellab/tui/internal/look"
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
	// A tinted plane needs no outline, unless it is seen so nearly edge-on that it covers few cells.
	if !d.theme.Tints || planeCells < d.w/2 {
		d.chart.Series = slices.Concat([]figure.Series{figure.PlaneOutline(scene)}, d.chart.Series)
	}
	d.chart = d.chart.Project(&d.raster)
}

// halfCell returns what most of the four pixels of a half cell show, in their mean light.
func (d *drawing) halfCell(x, halfRow int) surface.Pixel {
	var covered, plane, veiled, side, light int
	for k := range 4 {
		p := d.raster.At(2*x+k%2, 2*halfRow+k/2)
		if p.Plane {
			plane++
		}
		if !p.Surface {
			continue
		}
		covered++
		side += int(p.Side)
		light += int(p.Light)
		if p.Plane {
			veiled++
		}
	}
	if covered < 2 {
		return surface.Pixel{Plane: plane >= 2}
	}
	return surface.Pixel{Surface: true, Plane: 2*veiled > covered, Side: uint8(2 * side / (covered + 1)), Light: uint8(light / covered)}
}

func (d *drawing) pixelColour(p surface.Pixel) color.Color {
	palette := &d.theme.Palette
	ramp := palette.Sides[p.Side].Bare
	switch {
	case !p.Surface && p.Plane:
		return palette.AccentTint
	case !p.Surface:
		return nil
	case p.Plane:
		ramp = palette.Sides[p.Side].Veiled
	}
	return ramp[int(p.Light)*len(ramp)/(math.MaxUint8+1)]
}

// sketchCell draws a cell without tints: the surface's outline, or else its shading in characters.
func (d *drawing) sketchCell(p image.Point, upper, lower surface.Pixel) {
	var outline runes.PatternDots
	shown := upper
	for y := range DotsDown {
		for x := range DotsAcross {
			if across, down := p.X*DotsAcross+x, p.Y*DotsDown+y; d.raster.Outline(across, down) {
				outline[dotNumber(x, y)] = true
				shown = d.raster.At(across, down)
			}
		}
	}
	shades := d.theme.Palette.Class(int(shown.Side))
	d.set(p, 0, pen{})
	switch {
	case outline != runes.PatternDots{}:
		d.dots(p, runes.BraillePatternFromPatternDots(outline), false, shades.Ink)
	case upper.Surface:
		d.set(p, shading(d.theme, upper), pen{fg: shades.Faint})
	case upper.Plane && lower.Plane && (p.X+2*p.Y)%4 == 0:
		d.set(p, '.', pen{fg: d.theme.Palette.Roles[look.Accent]})
	}
}

// shading returns a character that is heavier where the surface has less light.
func shading(t *look.Theme, p surface.Pixel) rune {
	ramp := []rune("⡪⠌⠂ ")
	if t.ASCII {
		ramp = []rune("::.  ")
	}
	return ramp[int(p.Light)*len(ramp)/(math.MaxUint8+1)]
}
