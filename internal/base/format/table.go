package format

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Columns is the layout of a table: the first Left columns are flush left, and the rest, which are numbers, flush right.
type Columns struct {
	Widths    []int
	Left, Gap int
}

// Measure returns columns wide enough for every row. No row is longer than the first.
func Measure(rows [][]string, left, gap int) Columns {
	c := Columns{make([]int, len(rows[0])), left, gap}
	for _, row := range rows {
		for i, cell := range row {
			c.Widths[i] = max(c.Widths[i], ansi.StringWidth(cell))
		}
	}
	return c
}

// Row lays out one row.
func (c Columns) Row(cells []string) string {
	padded := make([]string, len(cells))
	for i, cell := range cells {
		padding := strings.Repeat(" ", max(c.Widths[i]-ansi.StringWidth(cell), 0))
		if i < c.Left {
			padded[i] = cell + padding
		} else {
			padded[i] = padding + cell
		}
	}
	return strings.Join(padded, strings.Repeat(" ", c.Gap))
}
