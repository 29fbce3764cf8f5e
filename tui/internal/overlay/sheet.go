package overlay

import (
	"slices"

	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// Sheet is an open sheet, and how far it is scrolled.
type Sheet struct {
	pane.Sheet
	scroll int
}

// Bindings returns the sheet's keys, on a screen of so many rows.
func (s *Sheet) Bindings(rows int, closeSheet func()) []keys.Binding {
	return append(slices.Clone(s.Keys),
		keys.Pair("up down k j", "↑↓", "scroll", "", func(direction int) { s.scroll += direction }),
		keys.Pair("pgup pgdown b space", "space", "page", "", func(direction int) { s.scroll += direction * (rows - 5) }),
		keys.On("esc enter ? g w y z", "close", "", closeSheet))
}

// Draw returns h lines of w columns.
func (s *Sheet) Draw(t *look.Theme, w, h int) []string {
	box := look.Box{Role: look.Accent, Title: s.Title}
	box.Lines, box.Footer = t.Scrolled(s.Lines(t, min(w-4, 110)), &s.scroll, h-2, "↓")
	return t.Box(box, w, h)
}
