package plot

import (
	"image"
	"math"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure/surface"
	"kernellab/tui/internal/look"
)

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
	case outline != runes.PatternDots{} && d.theme.ASCII:
		d.put(p, slant(runes.BraillePatternFromPatternDots(outline)), shades.Ink)
	case outline != runes.PatternDots{}:
		d.braille(p, runes.BraillePatternFromPatternDots(outline), shades.Ink)
	case upper.Surface:
		d.set(p, shading(d.theme, upper), pen{fg: shades.Faint})
	case upper.Plane && lower.Plane && d.theme.ASCII && (p.X+p.Y)%2 == 0:
		d.set(p, '.', pen{fg: d.theme.Palette.Roles[look.Accent]})
	}
}

// shading returns a character that is heavier where the surface has less light. In ASCII each side has its own,
// which is unlike the marks of the points.
func shading(t *look.Theme, p surface.Pixel) rune {
	ramp := []rune("⠌⠌⠂⠂  ")
	if t.ASCII {
		ramp = []rune([...]string{";;;::::", "```````"}[p.Side])
	}
	return ramp[int(p.Light)*len(ramp)/(math.MaxUint8+1)]
}

// slant returns the ASCII character for a piece of an outline.
func slant(pattern rune) rune {
	var rows, sum int
	for y, mask := range [DotsDown]rune{0x09, 0x12, 0x24, 0xc0} {
		if pattern&mask != 0 {
			rows++
			sum += y
		}
	}
	if rows > 2 {
		return '|'
	}
	return rune(`"'--.._`[2*sum/rows])
}
