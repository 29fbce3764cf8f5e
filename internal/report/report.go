// Package report gives the account of a result: named figures, lines in words, warnings with remedies, a picture and a table.
// A report does not know who prints it. The commands write it as text or JSON, and the lab as a sheet.
package report

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/figure"
)

// Report is the account of one result.
type Report struct {
	Lines    []Line
	Notes    []*advice.Message // the choices that were made
	Warnings []*advice.Message // what looks wrong
	// Body, unless it is nil, writes text for another program to read. The lines then only comment on it.
	Body func(w io.Writer) error

	fields []field
	// The figure and the table are made only for [Report.Export]. Where one is nil, noPicture may say why.
	picture   func(context.Context) (figure.Figure, error)
	table     func() figure.Table
	cells     int // about how many the table has, where that grows with the data
	noPicture error
	// The lines of the notes end before notesEnd, and those of the result before resultEnd.
	notesEnd, resultEnd int
}

// Line is a statement, a heading or a table. The zero value is a blank line.
type Line struct {
	Label   string          // empty where the line goes on from the one above
	Text    *advice.Message // what is said under the label
	Heading string
	Table   *Table
}

// Table has its first few columns flush left, and the rest, which are numbers, flush right.
type Table struct {
	Rows [][]string
	Left int
	// Most, unless it is zero, is how many rows below the header are enough where the reader cannot scroll.
	Most int
}

// Figure is a number with its name.
type Figure struct {
	Name  string // for JSON and lessons
	Label string // in a narrow column
	Long  string // a clearer label for where there is room, or empty
	Value float64
	Text  string // the value as it is written; "…" while it is being worked out
	// Spread follows Text where there is room.
	Spread string
	Detail int // from 0 to 3: the higher, the sooner it goes where room is short
}

// Say adds a statement. The arguments may be settings and messages, as for [advice.Newf].
func (r *Report) Say(label, format string, args ...any) {
	r.Lines = append(r.Lines, Line{Label: label, Text: advice.Newf(format, args...)})
}

// Gap adds a blank line.
func (r *Report) Gap() { r.Lines = append(r.Lines, Line{}) }

// Print adds a line that stands by itself.
func (r *Report) Print(text string) { r.Lines = append(r.Lines, Line{Heading: text}) }

// Table starts a new part, with a heading unless that is empty.
func (r *Report) Table(heading string, t Table) {
	r.Gap()
	r.Lines = append(r.Lines, Line{Heading: heading, Table: &t})
}

// Warn adds those of the messages that are not nil.
func (r *Report) Warn(messages ...*advice.Message) {
	for _, m := range messages {
		if m != nil {
			r.Warnings = append(r.Warnings, m)
		}
	}
}

// Text writes the lines. Whatever is in them is made harmless to a terminal.
func (r *Report) Text(style advice.Style) string {
	var page strings.Builder
	write := func(text string) { page.WriteString(strings.TrimRight(plain.Line(text), " ") + "\n") }
	for _, line := range r.Lines {
		switch {
		case line.Text != nil:
			write(fmt.Sprintf("%-18s", line.Label) + advice.Say(line.Text, style))
		case line.Heading != "" || line.Table == nil:
			write(line.Heading)
		}
		if line.Table != nil {
			line.Table.write(write)
		}
	}
	return page.String()
}

func (t *Table) write(line func(string)) {
	shown := len(t.Rows)
	if t.Most > 0 {
		shown = min(shown, t.Most+1)
	}
	safe := make([][]string, shown)
	for i, row := range t.Rows[:shown] {
		for _, cell := range row {
			safe[i] = append(safe[i], plain.Line(cell))
		}
	}
	columns := format.Measure(safe, t.Left, 2)
	for _, row := range safe {
		line("  " + columns.Row(row))
	}
	if more := len(t.Rows) - shown; more > 0 {
		line(fmt.Sprintf("  and %d more, which --json lists", more))
	}
}

// percent always has a decimal, so that a column of them lines up.
func percent(share float64) string {
	if math.IsNaN(share) {
		return "-"
	}
	return format.Percentage(share) + "%"
}

// Note adds a choice to those at the head of the report.
func (r *Report) Note(m *advice.Message) {
	r.Notes = append(r.Notes, m)
	r.Lines = slices.Insert(r.Lines, r.notesEnd, Line{Text: m})
	r.notesEnd++
	r.resultEnd++
}

// Insert adds a statement to the result, ahead of the tables and the advice that follow it.
func (r *Report) Insert(label, text string) {
	r.Lines = slices.Insert(r.Lines, r.resultEnd, Line{Label: label, Text: advice.Text(text)})
	r.resultEnd++
}
