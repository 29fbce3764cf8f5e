// Package marked draws a text with some of its pieces marked.
package marked

import (
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/tui/internal/look"
)

// Text is one line of printable text, with a style for each character.
type Text struct {
	characters []rune
	styles     []int // an index into paints
	paints     []func(string) string
}

// New returns s without any mark.
func New(t *look.Theme, s string) *Text {
	characters := []rune(s)
	return &Text{characters, make([]int, len(characters)), []func(string) string{Role(t, look.Muted)}}
}

// Role returns a way to paint in a role's style.
func Role(t *look.Theme, role look.Role) func(string) string {
	return func(s string) string { return t.Paint(role, s) }
}

// Mark paints some spans, over any earlier mark.
func (m *Text) Mark(spans []engine.Span, paint func(string) string) {
	m.paints = append(m.paints, paint)
	for _, span := range spans {
		for at := span.From; at < min(span.To, len(m.styles)); at++ {
			m.styles[at] = len(m.paints) - 1
		}
	}
}

// Lines returns exactly so many lines, the first after a lead. Of a longer text it shows a part with the last mark that was made.
func (m *Text) Lines(t *look.Theme, lead string, width, rows int) []string {
	room, dots := max(width-look.Width(lead), 4), t.Paint(look.Muted, "…")
	lines, at := make([]string, rows), 0
	if latest := slices.Index(m.styles, len(m.paints)-1); latest > room*rows*2/3 && len(m.characters) > room*rows {
		at = min(latest-room/2, len(m.characters)-room*rows+look.Width(dots))
	}
	for row := range lines {
		start := ""
		if row == 0 && at > 0 {
			start = dots
		}
		end := m.fitting(t, at, room-look.Width(start))
		rest := ""
		if row == rows-1 && end < len(m.characters) {
			end, rest = m.fitting(t, at, room-look.Width(start+dots)), dots
		}
		lines[row] = lead + start + m.painted(at, end) + rest
		lead, at = look.Spaces(look.Width(lead)), end
	}
	return lines
}

// fitting returns the end of the characters that fit in some columns.
func (m *Text) fitting(t *look.Theme, from, columns int) int {
	for at := from; at < len(m.characters); at++ {
		columns -= look.Width(t.Text(string(m.characters[at])))
		if columns < 0 {
			return at
		}
	}
	return len(m.characters)
}

func (m *Text) painted(from, to int) string {
	var line strings.Builder
	for at := from + 1; at <= to; at++ {
		if at == to || m.styles[at] != m.styles[from] {
			line.WriteString(m.paints[m.styles[from]](string(m.characters[from:at])))
			from = at
		}
	}
	return line.String()
}

// Quote writes a piece so that its spaces can be seen.
func Quote(piece string) string { return "“" + piece + "”" }
