package tui

import (
	"fmt"
	"slices"

	"kernellab/tui/internal/look"
)

// sheet is a page of text that covers the lab until it is closed.
type sheet struct {
	title  string
	lines  func(l *lab, w int) []string
	keys   []binding
	scroll int
}

func (s *sheet) bindings() []binding {
	return append(slices.Clone(s.keys),
		pair("up down k j", "↑↓", "scroll", "", func(_ *lab, direction int) { s.scroll += direction }),
		pair("pgup pgdown b space", "space", "page", "", func(l *lab, direction int) { s.scroll += direction * (l.size.Y - 5) }),
		on("esc enter ? g w y z", "close", "", func(l *lab) { l.sheet = nil }))
}

func (s *sheet) draw(l *lab, w, h int) []string {
	box := look.Box{Role: look.Accent, Title: s.title}
	box.Lines, box.Footer = scrolled(l.theme, s.lines(l, min(w-4, 110)), &s.scroll, h-2, "↓")
	return l.theme.Box(box, w, h)
}

// scrolled keeps scroll within the lines, and returns those from there on, with a hint if more follow.
func scrolled(t *look.Theme, lines []string, scroll *int, rows int, key string) ([]string, string) {
	*scroll = max(min(*scroll, len(lines)-rows), 0)
	if more := len(lines) - *scroll - rows; more > 0 {
		return lines[*scroll:], t.Paint(look.Warn, fmt.Sprintf("%s: %s more", key, plural(more, "line")))
	}
	return lines[*scroll:], ""
}
