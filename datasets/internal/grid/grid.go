// Package grid gathers a reader's records into typed columns, whatever the file's format.
package grid

import (
	"fmt"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/source"
)

// Grid is a table's records, column by column. Records that hold no data have no row, but keep their place.
type Grid struct {
	Header  []string // as written, one for each column; nil without a header
	Columns []*Column
	Records
	Short     []int // the rows with fewer cells than the table
	LabelLast bool  // the format takes the last column as its label
	Syntax    Syntax
	Sheets    []string   // of its workbook
	Cells     [][]string // of every record as written, if the options ask for that

	Decimal, Dates  string // the mark and the order that the file shows; empty if it shows none
	Notes, Warnings []*advice.Message

	options *source.Options
}

// Syntax is what another program must know to read the same file.
type Syntax struct {
	Delimiter string // empty for a text on each line; a space stands for any run of blanks
	Quote     string // empty for the usual one
	Encoding  string // where a byte-order mark gives another than UTF-8
	Sheet     string // of a workbook
	Breaks    int    // the line breaks inside the header's names
}

// Records says where a file's records are.
type Records struct {
	Lines   []int // of every record
	Numbers []int // for each row, the index of its record
	// Faults lists the lines of the records that have no row, by what is wrong with them. Blank ones are under "".
	Faults map[string][]int
}

// AddRow counts a record that has a row.
func (r *Records) AddRow(line int) {
	r.Numbers, r.Lines = append(r.Numbers, len(r.Lines)), append(r.Lines, line)
}

// Rows returns the number of rows.
func (r *Records) Rows() int { return len(r.Numbers) }

// Line returns the line of row i.
func (r *Records) Line(i int) int { return r.Lines[r.Numbers[i]] }

// New returns a grid without rows.
func New(header []string, width int, o *source.Options) *Grid {
	g := &Grid{Header: header, options: o, Records: Records{Faults: map[string][]int{}}}
	for j, name := range columnNames(header, width) {
		c := &Column{Name: name, sampler: sampler{wanted: o.Sample}}
		// Columns that start with different room grow at different rows, so reading never pauses for long.
		c.forms, c.values = make([]cell.Form, 0, 8+j%8), make([]float64, 0, 8+j%8)
		if header != nil {
			c.Heading = header[j]
		}
		g.Columns = append(g.Columns, c)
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

// Add appends a record. It fails once the table passes a limit.
func (g *Grid) Add(r cell.Record) error {
	switch width := r.Width(); {
	case width == 0:
		return g.Skip(r, "")
	case width > len(g.Columns):
		return g.Skip(r, fmt.Sprintf("with more fields than the table's %d", len(g.Columns)))
	case len(r.Cells) < len(g.Columns):
		g.Short = append(g.Short, g.Rows())
	}
	for j, c := range g.Columns {
		if j < len(r.Cells) {
			c.Add(r.Cells[j])
		} else {
			c.Add(cell.Cell{})
		}
	}
	g.AddRow(r.Line)
	return g.count(r)
}

// Skip appends a record that has no row, for a fault such as "of totals".
func (g *Grid) Skip(r cell.Record, fault string) error {
	g.Lines, g.Faults[fault] = append(g.Lines, r.Line), append(g.Faults[fault], r.Line)
	return g.count(r)
}

func (g *Grid) count(r cell.Record) error {
	if g.options.KeepCells {
		g.Cells = append(g.Cells, r.Texts())
	}
	if err := g.options.Limits.Check(r.Line, len(g.Lines), 0); err != nil {
		return err
	}
	return g.options.Limits.Check(r.Line, g.Rows(), len(g.Columns))
}

// Holds reports whether some cell of the column is this word.
func (c *Column) Holds(text string) bool {
	return slices.ContainsFunc(c.words, func(w word) bool { return w.text == text })
}
