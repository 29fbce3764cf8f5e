package look

import (
	"slices"
	"strings"

	"kernellab/engine"
)

// Marked is one line of printable text, with a style for each character.
type Marked struct {
	characters []rune
	styles     []int // an index into paints
	paints     []func(string) string
}

// Marked returns s without any mark.
func (t *Theme) Marked(s string) *Marked {
	characters := []rune(s)
	return &Marked{characters, make([]int, len(characters)), []func(string) string{t.Painter(Muted)}}
}

// Painter returns a way to paint in a role's style.
func (t *Theme) Painter(role Role) func(string) string {
	return func(s string) string { return t.Paint(role, s) }
}

// Mark paints some spans, over any earlier mark.
func (m *Marked) Mark(spans []engine.Span, paint func(string) string) {
	m.paints = append(m.paints, paint)
	for _, span := range spans {
		for at := span.From; at < min(span.To, len(m.styles)); at++ {
			m.styles[at] = len(m.paints) - 1
		}
	}
}

// Lines returns exactly so many lines, the first after a lead. Of a longer text it shows a part with the last mark that was made.
func (m *Marked) Lines(t *Theme, lead string, width, rows int) []string {
	room, dots := max(width-Width(lead), 4), t.Paint(Muted, "…")
	lines, at := make([]string, rows), 0
	if latest := slices.Index(m.styles, len(m.paints)-1); latest > room*rows*2/3 && len(m.characters) > room*rows {
		at = min(latest-room/2, len(m.characters)-room*rows+Width(dots))
	}
	for row := range lines {
		start := ""
		if row == 0 && at > 0 {
			start = dots
		}
		end := m.fitting(t, at, room-Width(start))
		rest := ""
		if row == rows-1 && end < len(m.characters) {
			end, rest = m.fitting(t, at, room-Width(start+dots)), dots
		}
		lines[row] = lead + start + m.painted(at, end) + rest
		lead, at = Spaces(Width(lead)), end
	}
	return lines
}

// fitting returns the end of the characters that fit in some columns.
func (m *Marked) fitting(t *Theme, from, columns int) int {
	for at := from; at < len(m.characters); at++ {
		columns -= Width(t.Text(string(m.characters[at])))
		if columns < 0 {
			return at
		}
	}
	return len(m.characters)
}

func (m *Marked) painted(from, to int) string {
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
