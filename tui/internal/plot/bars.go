package plot

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// barPart is the part of a bar that stands in one column.
type barPart struct {
	height float64 // in cells, signed
	ink    figure.Ink
}

// bars draws all sets of bars together, since in each column the shorter must stand in front.
func (d *drawing) bars() {
	columns, base := make([][]barPart, d.w), 0
	for _, set := range d.chart.Bars {
		// Bars with gaps between them must all be equally wide, or the rounding would read as data.
		apart := set.Width == 0 || len(d.chart.Bars) == 1 && len(set.X) > 1 && set.Width < 0.9*(set.X[1]-set.X[0])
		for _, bar := range set.Place(d.chart.X, d.chart.Y) {
			base = d.baseRow(bar.Base)
			left, right := d.barColumns(bar, apart)
			for x := left; x < right; x++ {
				columns[x] = append(columns[x], barPart{(bar.End - bar.Base) * float64(d.h), bar.Ink})
			}
		}
	}
	for x, parts := range columns {
		slices.SortStableFunc(parts, func(a, b barPart) int { return cmp.Compare(math.Abs(b.height), math.Abs(a.height)) })
		if own := slices.IndexFunc(parts, func(p barPart) bool { return p.ink == figure.Accent }); own >= 0 {
			parts = parts[own : own+1] // a highlighted bar is never hidden
		}
		for _, part := range parts {
			d.barColumn(x, base, part)
		}
	}
}

// baseRow returns the number of rows above the bars' base. The base lies between two rows,
// and each side that the axis reaches has at least one.
func (d *drawing) baseRow(share float64) int {
	row := int(math.Round((1 - share) * float64(d.h)))
	if share > 0 {
		row = min(row, d.h-1)
	}
	if share < 1 {
		row = max(row, 1)
	}
	return row
}

// barColumns returns a bar's columns, at least one. Bars that stand apart all get the same number.
func (d *drawing) barColumns(bar figure.Bar, apart bool) (left, right int) {
	from, to := bar.Left*float64(d.w), bar.Right*float64(d.w)
	width := int(math.Round(to) - math.Round(from))
	if apart || width == 0 {
		width = max(int(to-from+1e-9), 1)
		from = (from + to - float64(width)) / 2
	}
	left = max(0, min(int(math.Round(from)), d.w-width))
	return left, left + width
}

func (d *drawing) barColumn(x, base int, part barPart) {
	const eighth = 0.125
	row, step := base-1, -1
	if part.height < 0 {
		row, step = base, 1
	}
	if part.height == 0 {
		if p := image.Pt(x, min(row, d.h-1)); part.ink == figure.Accent {
			d.put(p, '_', inkColour(d.theme, part.ink))
		}
		return
	}
	for rest := max(math.Abs(part.height), eighth); rest >= eighth/2; rest-- {
		d.barCell(image.Pt(x, row), min(rest, 1), part)
		row += step
	}
}

// barCell fills a share of a cell, from the side on which the bar's base is.
func (d *drawing) barCell(p image.Point, share float64, part barPart) {
	with := pen{fg: inkColour(d.theme, part.ink), bg: d.background(p)}
	coloured := !d.theme.ASCII && d.theme.Palette.Class(0).Ink != nil
	behind := d.at(p).glyph == runes.FullBlock
	if behind && coloured {
		with.bg = d.at(p).fg
	}
	switch {
	case !coloured && share >= 0.5:
		d.set(p, barGlyph(d.theme, part.ink), with)
	case !coloured && d.at(p).glyph != 0:
	case !coloured && part.height > 0:
		d.set(p, '.', with)
	case !coloured:
		d.set(p, '\'', with)
	case part.height > 0:
		d.set(p, runes.LowerBlockElementFromFloat64(share), with)
	case share < 0.3: // only three blocks hang from the top of a cell
		d.set(p, '▔', with)
	case share < 0.75:
		d.set(p, upperHalf, with)
	default:
		d.set(p, runes.FullBlock, with)
	}
}

// barGlyph fills a bar where colour does not tell the inks apart.
func barGlyph(t *look.Theme, ink figure.Ink) rune {
	classes, highlight := []rune("▒░▚"), runes.FullBlock
	if t.ASCII {
		classes, highlight = []rune("#%=x&"), '@'
	} else if t.Palette.Class(0).Ink != nil {
		return runes.FullBlock
	}
	if ink == figure.Accent {
		return highlight
	}
	return classes[max(int(ink), 0)%len(classes)]
}
