package sidebar

import (
	"cmp"
	"slices"

	"kernellab/tui/internal/pane"
)

// columnControls choose a table's group, and a column to leave out. Only a lesson's step shows them: elsewhere the preview does that.
func (b *Sidebar) columnControls(s pane.Scene) []control {
	const none = "none"
	e, d := s.Experiment, s.Data()
	if b.host.Selection() == nil || e.Builtin().Generated {
		return nil
	}
	names := []string{none}
	if d != nil {
		names = slices.Concat(names, d.Columns)
	}
	column := func(name, label, value, help string) control {
		c := b.flagControl(name, label, help)
		setFlag := c.set
		c.value, c.typed = cmp.Or(value, none), value
		c.set = func(text string) error {
			if text == none && name == "exclude" { // no group has to be said, or the reader would look for one
				text = ""
			}
			return setFlag(text)
		}
		c.step = func(direction int) error { return c.set(pane.Cycle(names, c.value, direction)) }
		return c
	}
	return []control{
		column("exclude", "leave out", e.Read.Exclude, "A column that the model must not use."),
		column("group", "group by", e.Read.Group, "Rows with the same value in this column stay within one fold."),
	}
}
