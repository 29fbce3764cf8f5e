package plot

import (
	"image"
	"image/color"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/tui/internal/look"
)

// source returns the place in the raster of each dot across and down.
func (d *drawing) source() (columns, rows []int) {
	r := d.chart.Regions
	columns, rows = make([]int, d.w*DotsAcross), make([]int, d.h*DotsDown)
	for x := range columns {
		columns[x] = (2*x + 1) * r.W / (2 * len(columns))
	}
	for y := range rows {
		rows[y] = (2*y + 1) * r.H / (2 * len(rows)) * r.W
	}
	return columns, rows
}

// edges sets a dot wherever a raster's value differs from the next one across or down.
func edges[T comparable](d *drawing, raster []T, sparse bool) *runes.PatternDotsGrid {
	grid := d.newGrid()
	columns, rows := d.source()
	for y, start := range rows {
		row, below := raster[start:], raster[rows[min(y+1, len(rows)-1)]:]
		for x, column := range columns {
			across, down := row[column] != row[columns[min(x+1, len(columns)-1)]], row[column] != below[column]
			if across && (!sparse || y%2 == 0) || down && (!sparse || !across && x%2 == 0) {
				grid.Set(x, y)
			}
		}
	}
	return grid
}

// regions colours each cell as its middle, and dots the margins.
func (d *drawing) regions() {
	r := d.chart.Regions
	columns, rows := d.source()
	middle := func(p image.Point) int { return rows[p.Y*DotsDown+DotsDown/2] + columns[p.X*DotsAcross+1] }
	classes := d.theme.Palette.Classes
	shades := func(p image.Point) *look.Shades { return &classes[int(r.Class[middle(p)])%len(classes)] }
	for y := range d.h {
		for x := range d.w {
			p := image.Pt(x, y)
			switch at, beyond := d.at(p), r.Beyond[middle(p)]; {
			case d.theme.Tints && beyond:
				at.bg = shades(p).Beyond
			case d.theme.Tints:
				if at.bg = shades(p).Near; d.theme.Palette.Dither {
					at.r, at.fg = '░', shades(p).Beyond
				}
			case beyond && (x+y)%2 == 0, (x+2*y)%4 == 0 && y%2 == 0:
				d.put(p, filling(int(r.Class[middle(p)])), d.theme.Palette.Roles[look.Muted])
			}
		}
	}
	if !d.theme.ASCII && d.w*d.h >= crowded {
		d.stamp(edges(d, r.Beyond, true), true, func(p image.Point) color.Color { return shades(p).Faint })
	}
}

func (d *drawing) boundary() {
	d.stamp(edges(d, d.chart.Regions.Class, false), false, func(image.Point) color.Color { return nil })
}
