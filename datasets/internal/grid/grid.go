// Package grid holds a file's cells, whatever its format, until each column's role is known.
package grid

import (
	"fmt"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
)

// Grid is a table's data rows, column by column.
type Grid struct {
	Header  []string // as written, one for each column; nil without a header
	width   int      // the number of fields in a row
	Columns []*Column
	Lines   []int  // of each row
	misfits []int  // the rows with more fields than the table; their cells are missing
	short   []int  // the rows with fewer
	total   int    // the last row, if it is a spreadsheet's total; else −1
	Decimal string // the mark that the file shows; empty if it shows none, or both

	Notes, Warnings []*advice.Message
}

// New returns a grid without rows.
func New(header []string, width int, na *cell.MissingWords) *Grid {
	g := &Grid{Header: header, width: width, total: -1}
	for j, name := range columnNames(header, width) {
		// Columns that start with different room grow at different rows, so reading never pauses for long.
		room := 8 + j%8
		g.Columns = append(g.Columns, &Column{Name: name, na: na, Forms: make([]cell.Form, 0, room), Values: make([]float64, 0, room)})
		if header != nil {
			g.Columns[j].Heading = header[j]
		}
	}
	return g
}

// columnNames gives every column a printable name of its own.
func columnNames(header []string, width int) []string {
	names, uses := make([]string, width), map[string]int{}
	for j := range names {
		name := fmt.Sprintf("column %d", j+1)
		if header != nil && header[j] != "" {
			name = cell.Clean(header[j])
		}
		for names[j] = name; uses[names[j]] > 0; names[j] = fmt.Sprintf("%s (%d)", name, uses[name]) {
			uses[name]++
		}
		uses[names[j]]++
	}
	return names
}

// Names returns the name of each column.
func (g *Grid) Names() []string {
	names := make([]string, len(g.Columns))
	for j, c := range g.Columns {
		names[j] = c.Name
	}
	return names
}

// Add appends a row of trimmed fields.
func (g *Grid) Add(line int, fields []string) {
	if cell.FilledWidth(fields) > g.width {
		g.misfits, fields = append(g.misfits, len(g.Lines)), nil
	} else if len(fields) < g.width {
		g.short = append(g.short, len(g.Lines))
	}
	for j, c := range g.Columns {
		if j < len(fields) {
			c.Add(fields[j])
		} else {
			c.Add("")
		}
	}
	g.Lines = append(g.Lines, line)
}

// FindTotal marks a last row that begins with a word such as "Total", found nowhere above it.
func (g *Grid) FindTotal() {
	c, last := g.Columns[0], len(g.Lines)-1
	if last < 3 || !slices.Contains([]string{"total", "totals", "grandtotal", "sum", "mean", "average"}, cell.Fold(strings.TrimSuffix(c.Text(last), ":"))) {
		return
	}
	for i := range last {
		if c.Level(i) == c.Level(last) {
			return
		}
	}
	g.total = last
}
