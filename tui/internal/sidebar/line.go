package sidebar

import (
	"cmp"
	"slices"

	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// Line returns the sidebar as one line of at most w columns, for a window that has no room for the column.
func (b *Sidebar) Line(s pane.Scene, p pane.Picture, w int) string {
	d := b.drawing(s, p)
	var pieces []string
	cursor := 0
	for i, c := range d.set.all() {
		if c.name == d.focus.name {
			cursor = i
		}
		pieces = append(pieces, d.inlineControl(c, w/2))
	}
	facts := d.fitFacts()
	if !d.scope.NoKernel {
		kernel := []fact{newFact("formula", "k =", d.Kernel().Formula(), useful), newFact("verdict", "", d.verdict(d.Kernel()), needed)}
		facts = slices.Concat(d.conversions(), d.selected(kernel), facts)
	}
	inFull := slices.Clone(pieces)
	for _, f := range facts {
		pieces, inFull = append(pieces, d.inlineFact(f.Label, f.Value)), append(inFull, d.inlineFact(cmp.Or(f.full, f.Label), f.Value))
	}
	for _, wording := range [][]string{inFull, pieces} {
		for _, gap := range []string{"    ", "   ", "  "} {
			if lines := s.Theme.Flow(wording, gap, w); len(lines) == 1 {
				return lines[0]
			}
		}
	}
	// The line scrolls, so that the cursor stays on it.
	first := 0
	for first < cursor && len(s.Theme.Flow(pieces[first:cursor+1], "  ", w)) > 1 {
		first++
	}
	return s.Theme.Flow(pieces[first:], "  ", w)[0]
}

// Focused returns the control under the cursor, in at most about w columns.
func (b *Sidebar) Focused(s pane.Scene, w int) string {
	d := b.drawing(s, pane.Picture{})
	if d.focus.name == "" {
		return ""
	}
	return d.inlineControl(d.focus, w)
}

func (b drawing) inlineFact(label, value string) string {
	if label == "" {
		return value
	}
	return b.Inline(label, value)
}

func (b drawing) inlineControl(c control, w int) string {
	value := b.Theme.Clip(c.value, w)
	if c.name == b.focus.name {
		return b.Theme.Paint(look.Accent, c.label+" ‹ "+value+" ›")
	}
	return b.Inline(c.label, value)
}
