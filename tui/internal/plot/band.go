package plot

import (
	"image"
	"image/color"
	"math"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// band fills, in each column, the half cells whose middles lie between the two curves.
func (d *drawing) band(b figure.Band) {
	for i := 1; i < b.Len(); i++ {
		low0, low1 := d.scaled(b.X[i-1], b.Low[i-1]), d.scaled(b.X[i], b.Low[i])
		high0, high1 := d.scaled(b.X[i-1], b.High[i-1]), d.scaled(b.X[i], b.High[i])
		if !finite(low0.X + low1.X + high0.X + high1.X) {
			continue
		}
		for x := math.Ceil(max(low0.X, 0) - 0.5); x+0.5 < min(low1.X, float64(d.w)); x++ {
			t := (x + 0.5 - low0.X) / (low1.X - low0.X)
			d.bandColumn(int(x), low0.Y+t*(low1.Y-low0.Y), high0.Y+t*(high1.Y-high0.Y), b.Ink)
		}
	}
}

func (d *drawing) bandColumn(x int, low, high float64, ink figure.Ink) {
	tint := bandTint(d.theme, ink)
	inside := func(height float64) bool { return height >= min(low, high) && height <= max(low, high) }
	for y := range d.h {
		p, middle := image.Pt(x, y), float64(d.h-y)-0.5
		switch upper, lower := inside(middle+0.25), inside(middle-0.25); {
		case !d.theme.Tints:
			if inside(middle) {
				d.put(p, bandGlyph(d.theme), d.theme.Palette.Roles[look.Frame])
			}
		case upper && lower:
			d.set(p, 0, pen{bg: tint})
		case upper:
			d.set(p, upperHalf, pen{fg: tint, bg: d.background(p)})
		case lower:
			d.set(p, lowerHalf, pen{fg: tint, bg: d.background(p)})
		}
	}
}

func bandTint(t *look.Theme, ink figure.Ink) color.Color {
	switch {
	case ink >= 0:
		return t.Palette.Class(int(ink)).Beyond
	case ink == figure.Accent:
		return t.Palette.AccentTint
	}
	return t.Palette.GreyTint
}

func bandGlyph(t *look.Theme) rune {
	if t.ASCII {
		return ':'
	}
	return lightShade
}
