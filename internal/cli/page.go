package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kernellab/internal/plain"
)

// page is a result as text. Whatever goes into it is made harmless to a terminal.
type page struct{ strings.Builder }

func (p *page) line(text string) { p.WriteString(strings.TrimRight(plain.Line(text), " ") + "\n") }

// field writes a name and its value. An empty name continues the field above.
func (p *page) field(name, format string, args ...any) {
	p.line(fmt.Sprintf("%-18s", name) + fmt.Sprintf(format, args...))
}

// heading starts a new part.
func (p *page) heading(text string) {
	p.line("")
	p.line(text)
}

// table aligns its first few columns to the left, and the rest, which are numbers, to the right.
func (p *page) table(left int, rows [][]string) {
	width := func(cell string) int { return ansi.StringWidth(plain.Line(cell)) }
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for j, cell := range row {
			widths[j] = max(widths[j], width(cell))
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			if padding := strings.Repeat(" ", widths[j]-width(cell)); j < left {
				cells[j] = cell + padding
			} else {
				cells[j] = padding + cell
			}
		}
		p.line("  " + strings.Join(cells, "  "))
	}
}

// percent never rounds a mistake away to 100%.
func percent(share number) string {
	switch {
	case !share.known():
		return "-"
	case share < 1:
		share = min(share, 0.999)
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// duration keeps three digits.
func duration(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

// plural counts something whose plural ends in s.
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
