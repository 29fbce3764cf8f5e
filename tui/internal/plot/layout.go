package plot

import (
	"image"
	"math"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// Places returns where charts go in an area. Only their Place fields matter, so a pane
// can learn a chart's size before it computes what the chart shows.
func Places(charts []figure.Chart, area image.Point) []image.Rectangle {
	columns := figure.Columns(charts)
	if columns == nil {
		return Grid(len(charts), area)
	}
	var places []image.Rectangle
	part := func(share float64, whole int) int { return int(math.Round(share * float64(whole))) }
	left, across := 0, 0.0
	for _, column := range columns {
		across += column.Width
		right := max(part(across, area.X+1)-1, left) // a blank column follows
		top, down := 0, 0.0
		for _, height := range column.Heights {
			down += height
			bottom := part(down, area.Y)
			places = append(places, image.Rect(left, top, right, bottom))
			top = bottom
		}
		left = right + 1
	}
	return places
}

// Grid returns where n charts go in an area: one or two in a row, more in two rows.
func Grid(n int, area image.Point) []image.Rectangle {
	columns, rows, gap := min(n, 2), (n+1)/2, 0
	if area.Y >= 18 {
		gap = 1
	}
	size := image.Pt((area.X-(columns-1))/columns, (area.Y-gap*(rows-1))/rows)
	places := make([]image.Rectangle, n)
	for i := range places {
		corner := image.Pt(i%columns*(size.X+1), i/columns*(size.Y+gap))
		places[i] = image.Rectangle{corner, corner.Add(size)}
	}
	return places
}

// DrawAll draws charts in their places.
func DrawAll(t *look.Theme, charts []figure.Chart, area image.Point) Picture {
	all := Picture{Lines: make([]string, max(area.Y, 0))}
	used := make([]int, len(all.Lines))
	for i, place := range Places(charts, area) {
		p := Draw(t, charts[i], place.Size())
		for row, line := range p.Lines {
			row += place.Min.Y
			all.Lines[row] += look.Spaces(place.Min.X-used[row]) + line
			used[row] = place.Max.X
		}
		p.Parts[0].Area = p.Parts[0].Area.Add(place.Min)
		all.Parts = append(all.Parts, p.Parts[0])
	}
	return all
}
