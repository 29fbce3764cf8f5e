package cli

import (
	"fmt"
	"strings"

	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
)

// page is a result as text. Whatever goes into it is made harmless to a terminal.
type page struct{ strings.Builder }

func (p *page) line(text string) { p.WriteString(strings.TrimRight(plain.Line(text), " ") + "\n") }

// field writes a name and its value. An empty name continues the field above.
func (p *page) field(name, layout string, args ...any) {
	p.line(fmt.Sprintf("%-18s", name) + fmt.Sprintf(layout, args...))
}

// heading starts a new part.
func (p *page) heading(text string) {
	p.line("")
	p.line(text)
}

// table aligns its first few columns to the left, and the rest, which are numbers, to the right.
func (p *page) table(left int, rows [][]string) {
	safe := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			safe[i] = append(safe[i], plain.Line(cell))
		}
	}
	columns := format.Measure(safe, left, 2)
	for _, row := range safe {
		p.line("  " + columns.Row(row))
	}
}

func percent(share number) string {
	if !share.known() {
		return "-"
	}
	return format.Percentage(float64(share)) + "%"
}

// plural has no commas between thousands, so that a script can read the number.
func plural(n int, noun string) string { return fmt.Sprint(n, " ", format.Noun(n, noun)) }
