// Package cell has the typed cell that every reader gives, and reads numbers, dates and names as people write them.
package cell

import "strings"

// Cell is one value of a record.
type Cell struct {
	Form  Form
	Value float64 // a number, or a date in days since 1970
	Text  string  // as written, but trimmed
}

// Form is what a cell holds and, for a number, what it shows of the file's decimal mark.
type Form uint8

// The forms.
const (
	Gap        Form = iota
	Word            // any text
	Date            // as a format declares it; text that spells a date is a Word until its whole column is known
	Exact           // a number that shows no decimal mark: 1234, or one that a format stores as a number
	Point           // 1.5 or 1,234.5 or 1,234,567
	Comma           // 1,5 or 1.234,5 or 1.234.567
	MaybePoint      // 1.234, a thousand times more where the comma is the decimal mark
	MaybeComma      // 1,234, a thousand times more where the point is
	Forms           // how many there are
)

// Numeric reports whether the form is that of a number.
func (f Form) Numeric() bool { return f >= Exact }

// Record is a row of cells, and the line on which it starts.
type Record struct {
	Line  int
	Cells []Cell
}

// Filled counts the cells that hold any text.
func (r Record) Filled() int {
	n := 0
	for _, c := range r.Cells {
		if c.Text != "" {
			n++
		}
	}
	return n
}

// Width returns the number of cells up to the last one that holds any text.
func (r Record) Width() int {
	n := len(r.Cells)
	for n > 0 && r.Cells[n-1].Text == "" {
		n--
	}
	return n
}

// Texts returns the cells as they are written.
func (r Record) Texts() []string {
	texts := make([]string, len(r.Cells))
	for j, c := range r.Cells {
		texts[j] = strings.Clone(c.Text)
	}
	return texts
}
