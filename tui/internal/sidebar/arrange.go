package sidebar

import (
	"image"
	"slices"

	"kernellab/tui/internal/look"
)

// weight says which figures go first when room is short.
type weight int

const (
	spare weight = iota
	minor
	useful
	needed
)

type row struct {
	text    string
	weight  weight // of a figure
	focused bool
}

// section is some rows under a title. One without a title goes on from the section before.
type section struct {
	title, remark string
	rows          []row
}

// column is what the left box holds. The controls come first and keep their rows, so that nothing
// shifts under the cursor. The figures get the room that is left, and then the help.
type column struct {
	controls []section
	figures  section
	help     []string
	footer   string
}

// neededRows is what a long list of controls leaves to the figures, with their title, since a card may ask for any of them.
func (s section) neededRows() (count int) {
	for _, r := range s.rows {
		if r.weight == needed {
			count = max(count, 1) + 1
		}
	}
	return count
}

// draw returns the box. first is how far the controls are scrolled, which changes only when the cursor would leave the box.
func (c column) draw(t *look.Theme, size image.Point, first *int) []string {
	var lines []string
	add := func(s section) (cursor int) {
		ends := "├┤"
		if lines == nil {
			ends = "╭╮"
		}
		if len(s.rows) > 0 && (s.title != "" || lines == nil) {
			lines = append(lines, t.Rule(look.Frame, ends, s.title, s.remark, size.X))
		}
		for _, r := range s.rows {
			if r.focused {
				cursor = len(lines)
			}
			lines = append(lines, t.Side(look.Frame, r.text, size.X))
		}
		return cursor
	}
	cursor, room := 0, size.Y-1
	for _, s := range c.controls {
		cursor = max(cursor, add(s))
	}
	if most := room - min(c.figures.neededRows(), room/2); len(lines) > most {
		*first = max(min(*first, cursor-1, len(lines)-most), cursor-most+1, 0)
		lines = append(lines[:1], lines[1+*first:][:most-1]...)
	}
	c.figures.rows = mostWeighty(c.figures.rows, room-len(lines)-1)
	add(c.figures)
	if left := room - len(lines) - 1; left > 0 && c.help != nil && lines != nil {
		if len(c.help) > left {
			c.help[left-1] += " " + c.help[left] // so that it is seen to be cut
		}
		lines = append(lines, t.Rule(look.Frame, "├┤", "", "", size.X))
		lines = append(lines, t.Sides(look.Frame, c.help, size.X, left)...)
	}
	if lines == nil {
		lines = append(lines, t.Rule(look.Frame, "╭╮", "", "", size.X))
	}
	if left := room - len(lines); left > 0 {
		lines = append(lines, slices.Repeat([]string{t.Side(look.Frame, "", size.X)}, left)...)
	}
	return append(lines, t.Rule(look.Frame, "╰╯", "", c.footer, size.X))
}

// mostWeighty leaves out the lightest rows, the last of them first, until so many are left.
func mostWeighty(rows []row, most int) []row {
	for len(rows) > max(most, 0) {
		lightest := 0
		for at, r := range rows {
			if r.weight <= rows[lightest].weight {
				lightest = at
			}
		}
		rows = slices.Delete(rows, lightest, lightest+1)
	}
	return rows
}
