package sidebar

import (
	"math"
	"slices"

	"kernellab/tui/internal/look"
)

// weight says which rows of the left column go first when room is short.
type weight int

const (
	spare weight = iota
	minor
	useful
	needed
	pinned
)

type row struct {
	text    string
	weight  weight
	focused bool
	// summary is one line that stands for all the rows that have it, since some of them would read as the whole.
	summary string
}

type section struct {
	title, remark string
	rows          []row
}

// arrange gives each section a box where there is room. Otherwise they share
// their edges, and the rows that matter least, farthest from the cursor, go.
func (b drawing) arrange(sections []section, w, h int) []string {
	t := b.Theme
	height := func() int {
		sections = slices.DeleteFunc(sections, func(c section) bool { return len(c.rows) == 0 })
		total := 1
		for _, c := range sections {
			total += 1 + len(c.rows)
		}
		return total
	}
	for height() > h {
		dropRow(sections)
	}
	shared := height()+len(sections)-1 > h
	left, notes := h-height(), b.notes()
	if !shared {
		left -= len(sections) - 1
	}
	if len(sections) == 0 || !shared && left >= len(notes)+2 && notes != nil {
		c := section{title: "Notes"}
		if len(sections) == 0 {
			left = h
		}
		for _, line := range t.Block(notes, b.SideWidth, left-2) {
			c.rows = append(c.rows, row{text: line})
		}
		sections, left = append(sections, c), 0
	}

	var lines []string
	for i, c := range sections {
		role, ends, texts := look.Frame, "╭╮", make([]string, len(c.rows))
		for at, r := range c.rows {
			if texts[at] = r.text; r.focused {
				role = look.Accent
			}
		}
		last := i == len(sections)-1
		if last {
			texts = append(texts, make([]string, left)...)
		}
		if shared && i > 0 {
			ends = "├┤"
		}
		lines = append(append(lines, t.Rule(role, ends, c.title, c.remark, w)), t.Sides(role, texts, w, len(texts))...)
		if last || !shared {
			lines = append(lines, t.Rule(role, "╰╯", "", "", w))
		}
	}
	return lines
}

func dropRow(sections []section) {
	type place struct{ section, row int }
	var places []place
	cursor := 0
	for i, c := range sections {
		for j, r := range c.rows {
			if r.focused {
				cursor = len(places)
			}
			places = append(places, place{i, j})
		}
	}
	weigh := func(at int) float64 {
		return float64(sections[places[at].section].rows[places[at].row].weight) - math.Abs(float64(at-cursor))/1000
	}
	least := 0
	for at := range places {
		if weigh(at) < weigh(least) {
			least = at
		}
	}
	c := &sections[places[least].section]
	dropped := c.rows[places[least].row]
	c.rows = slices.Delete(c.rows, places[least].row, places[least].row+1)
	sameText := func(r row) bool { return r.summary != "" && r.summary == dropped.summary }
	if at := slices.IndexFunc(c.rows, sameText); at >= 0 {
		c.rows[at] = row{text: dropped.summary, weight: dropped.weight}
		c.rows = slices.DeleteFunc(c.rows, sameText)
	}
}

// notes explains the focused control.
func (b drawing) notes() []string {
	if b.focus.help == "" {
		return nil
	}
	return b.Theme.Wrap(look.Muted, b.focus.help, b.SideWidth)
}
