package figure

import (
	"maps"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (m medium) boundaryLine() draw.LineStyle { return draw.LineStyle{Color: m.pen, Width: 1.3} }

func (m medium) marginLine() draw.LineStyle {
	return draw.LineStyle{Color: m.soft(), Width: 0.7, Dashes: []vg.Length{3.5, 2.5}}
}

func (r *Regions) hasMargin() bool { return covers(len(r.Beyond), r.W, r.H) }

// drawRegions tints each class lightly, and more strongly past its margin, then draws the curves between.
func (m medium) drawRegions(c draw.Canvas, r *Regions) {
	const light, strong = 0.1, 0.24
	classes := tiling{r.W, r.H, func(i int) int { return int(r.Class[i]) }}.outlines(c)
	if r.hasMargin() {
		const within = -1
		beyond := tiling{r.W, r.H, func(i int) int {
			if r.Beyond[i] {
				return int(r.Class[i])
			}
			return within
		}}.outlines(c)
		margins := beyond[within].borders
		delete(beyond, within)
		m.tint(c, classes, light)
		m.tint(c, beyond, strong)
		c.StrokeLines(m.marginLine(), margins...)
	} else {
		m.tint(c, classes, strong)
	}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		c.StrokeLines(m.boundaryLine(), classes[class].borders...)
	}
}

func (m medium) tint(c draw.Canvas, areas map[int]outline, strength float64) {
	for _, class := range slices.Sorted(maps.Keys(areas)) {
		c.SetColor(m.paper.toward(m.colour(Ink(class)), strength))
		c.Fill(areas[class].area)
	}
}
