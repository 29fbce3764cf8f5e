package plot

import (
	"image"
	"slices"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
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

// regions has the heat map colour each cell as its middle, and dots the margins.
func (d *drawing) regions(index rasterIndex) {
	r, palette := d.chart.Regions, &d.theme.Palette
	margins := !d.theme.ASCII && d.w*d.h >= crowded
	d.useScale(palette.Regions)
	for y := range d.h {
		for x := range d.w {
			p := image.Pt(x, y)
			class, beyond := int(r.Class[index.middle(p)]), r.Beyond[index.middle(p)]
			tint, dots := palette.Region(class, beyond), rune(runes.BrailleBlockOffset)
			if margins {
				dots = edgeDots(r.Beyond, index, p, true)
			}
			switch {
			case !d.theme.Tints && dots != runes.BrailleBlockOffset:
				d.set(p, dots, pen{fg: palette.Class(class).Faint})
			case !d.theme.Tints:
				d.set(p, d.pattern(p, class, beyond), pen{fg: palette.Roles[look.Muted]})
			case dots != runes.BrailleBlockOffset:
				d.set(p, dots, pen{fg: palette.Class(class).Faint, bg: d.ColorScale[tint]})
			case palette.Dither && !beyond:
				d.set(p, lightShade, pen{fg: palette.Class(class).Beyond, bg: d.ColorScale[tint]})
			default:
				d.shade(p, tint)
			}
		}
	}
	if !d.theme.Tints {
		d.clearAroundPoints(2, 1)
	}
}

// pattern returns what shows a class's region at p where there are no tints. It is thinner inside the margin.
func (d *drawing) pattern(p image.Point, class int, beyond bool) rune {
	if d.chart.NoPattern || !beyond && (p.Y%2 == 1 || (p.X+2*p.Y)%8 != 0) || beyond && (p.X+2*p.Y)%4 != 0 {
		return 0
	}
	return rune(".:`,;~^"[class%7])
}

// clearAroundPoints keeps a pattern some cells away from the points, since both are only characters.
func (d *drawing) clearAroundPoints(columns, rows int) {
	for _, s := range d.chart.Series {
		for i, x := range s.X {
			at, ok := Cell(d.chart, d.size(), x, s.Y[i])
			for dy := -rows; dy <= rows && ok && s.Mark != figure.NoMark; dy++ {
				for dx := -columns; dx <= columns; dx++ {
					if p := at.Add(image.Pt(dx, dy)); !runes.IsBraillePattern(d.at(p).glyph) {
						d.put(p, 0, nil)
					}
				}
			}
		}
	}
}

// boundary draws where the class changes.
func (d *drawing) boundary(index rasterIndex) {
	classes := d.chart.Regions.Class
	for y := range d.h {
		for x := range d.w {
			p := image.Pt(x, y)
			switch dots := edgeDots(classes, index, p, false); {
			case dots == runes.BrailleBlockOffset:
			case !d.theme.ASCII:
				d.braille(p, dots, nil)
			case arms(classes, index, p) != runes.LineSegments{}:
				d.put(p, lineInASCII(arms(classes, index, p)), nil)
			}
		}
	}
}

// arms returns the sides of a cell whose two corners differ. Neighbours share their corners, so the line has no gaps.
func arms(classes []uint8, index rasterIndex, cell image.Point) runes.LineSegments {
	top, bottom := classes[index.rows[cell.Y*DotsDown]:], classes[index.rows[(cell.Y+1)*DotsDown]:]
	left, right := index.columns[cell.X*DotsAcross], index.columns[(cell.X+1)*DotsAcross]
	return runes.LineSegments{
		Up: top[left] != top[right], Down: bottom[left] != bottom[right], Left: top[left] != bottom[left], Right: top[right] != bottom[right],
	}
}

// quieten gives a cell past the margin its class's lighter tint, on which any ink can be read.
func (d *drawing) quieten(p image.Point) {
	if tint := slices.Index(d.theme.Palette.Regions, d.at(p).bg); d.chart.Regions != nil && tint >= 0 {
		d.shade(p, d.theme.Palette.Region(tint/2, false))
	}
}
