package figure

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Place says how a chart shares the room with the others. Charts stand in columns, from left to right.
// If every chart has the zero Place, they form a grid, two to a row.
type Place struct {
	Below  bool    // under the chart before it, in that one's column
	Width  float64 // of the column that it starts, against the other columns'; zero is 1
	Height float64 // against the other charts of its column; zero is 1
}

// Column is charts that stand one above another.
type Column struct {
	Width   float64   // its share of the whole width
	First   int       // the index of its top chart
	Heights []float64 // each chart's share of the whole height
}

// Columns returns the columns that the charts' places ask for, or nil for a grid.
func Columns(charts []Chart) []Column {
	if !slices.ContainsFunc(charts, func(c Chart) bool { return c.Place != Place{} }) {
		return nil
	}
	var columns []Column
	total := 0.0
	for i, c := range charts {
		if i == 0 || !c.Place.Below {
			columns = append(columns, Column{Width: cmp.Or(c.Place.Width, 1), First: i})
			total += cmp.Or(c.Place.Width, 1)
		}
		last := &columns[len(columns)-1]
		last.Heights = append(last.Heights, cmp.Or(c.Place.Height, 1))
	}
	for i, column := range columns {
		columns[i].Width /= total
		floats.Scale(1/floats.Sum(column.Heights), column.Heights)
	}
	return columns
}
