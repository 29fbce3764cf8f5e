package plot

import (
	"image"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/tui/internal/look"
)

// rasterIndex finds the value of a raster that lies under a dot: it is at rows[y] + columns[x].
// Each list ends with its last entry again, so that every dot has a next one.
type rasterIndex struct{ columns, rows []int }

func (d *drawing) indexRaster(w, h int) rasterIndex {
	across, down := d.w*DotsAcross, d.h*DotsDown
	index := rasterIndex{make([]int, across+1), make([]int, down+1)}
	for x := range index.columns {
		index.columns[x] = (2*min(x, across-1) + 1) * w / (2 * across)
	}
	for y := range index.rows {
		index.rows[y] = (2*min(y, down-1) + 1) * h / (2 * down) * w
	}
	return index
}

func (index rasterIndex) middle(cell image.Point) int {
	return index.rows[cell.Y*DotsDown+DotsDown/2] + index.columns[cell.X*DotsAcross+1]
}

// dotNumber returns braille's number, from zero, of the dot at a place in a cell.
func dotNumber(x, y int) int { return [DotsDown][DotsAcross]int{{0, 3}, {1, 4}, {2, 5}, {6, 7}}[y][x] }

// edgeDots returns a cell's dots at which the raster's value differs from the next one across or down.
func edgeDots[T comparable](raster []T, index rasterIndex, cell image.Point, sparse bool) rune {
	columns, rows := index.columns[cell.X*DotsAcross:], index.rows[cell.Y*DotsDown:]
	if uniform(raster, columns[:DotsAcross+1], rows[:DotsDown+1]) {
		return runes.BrailleBlockOffset
	}
	var dots runes.PatternDots
	for y := range DotsDown {
		row, below := raster[rows[y]:], raster[rows[y+1]:]
		for x := range DotsAcross {
			here := row[columns[x]]
			across, down := here != row[columns[x+1]], here != below[columns[x]]
			if across && (!sparse || y%2 == 0) || down && (!sparse || !across && x%2 == 0) {
				dots[dotNumber(x, y)] = true
			}
		}
	}
	return runes.BraillePatternFromPatternDots(dots)
}

// uniform reports whether a raster has one value in the given columns of the given rows, as in most cells it has.
func uniform[T comparable](raster []T, columns, rows []int) bool {
	left, middle, right := columns[0], columns[1], columns[2]
	first := raster[rows[0]+left]
	for _, row := range rows {
		if raster[row+left] != first || raster[row+middle] != first || raster[row+right] != first {
			return false
		}
	}
	return true
}

// regions colours each cell as its middle, and dots the margins.
func (d *drawing) regions(index rasterIndex) {
	r := d.chart.Regions
	margins := !d.theme.ASCII && d.w*d.h >= crowded
	for y := range d.h {
		for x := range d.w {
			p := image.Pt(x, y)
			class := int(r.Class[index.middle(p)])
			glyph, with := d.regionCell(p, class, r.Beyond[index.middle(p)])
			if margins {
				if dots := edgeDots(r.Beyond, index, p, true); dots != runes.BrailleBlockOffset {
					glyph, with.fg = dots, d.theme.Palette.Class(class).Faint
				}
			}
			d.set(p, glyph, with)
		}
	}
}

// regionCell returns what shows a class's region at p: a tint, or else a sparse pattern of characters.
func (d *drawing) regionCell(p image.Point, class int, beyond bool) (rune, pen) {
	palette := &d.theme.Palette
	shades := &palette.Classes[class%len(palette.Classes)]
	switch {
	case d.theme.Tints && beyond:
		return 0, pen{bg: shades.Beyond}
	case d.theme.Tints && palette.Dither:
		return lightShade, pen{fg: shades.Beyond, bg: shades.Near}
	case d.theme.Tints:
		return 0, pen{bg: shades.Near}
	case d.chart.NoPattern:
	case beyond && (p.X+p.Y)%2 == 0, (p.X+2*p.Y)%4 == 0 && p.Y%2 == 0:
		return filling(class), pen{fg: palette.Roles[look.Muted]}
	}
	return 0, pen{}
}

func (d *drawing) boundary(index rasterIndex) {
	for y := range d.h {
		for x := range d.w {
			p := image.Pt(x, y)
			d.dots(p, edgeDots(d.chart.Regions.Class, index, p, false), false, nil)
		}
	}
}
