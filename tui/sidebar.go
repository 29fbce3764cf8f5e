package tui

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"kernellab/engine"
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
}

type section struct {
	title, remark string
	rows          []row
}

// sidebar draws the left column.
type sidebar struct {
	scene
	focus control
}

func (l *lab) sidebar(s scene, p picture, w, h int) []string {
	b := sidebar{scene: s}
	if _, listing := s.pane.(lessonsPane); l.mode == "" && !listing {
		b.focus, _ = l.control(0)
	}
	own := section{title: title(s.pane), rows: b.controls(paneControls(s), needed)}
	sections := []section{{title: "Data", rows: b.controls(dataControls(s), useful)}, b.kernelSection(), b.fitSection(), own}
	if p.panel != nil {
		panel := section{title: p.panel.Title}
		for _, line := range p.panel.Lines {
			panel.rows = append(panel.rows, row{line, pinned, true})
		}
		sections = []section{sections[1], sections[2], panel}
	} else if l.opener != nil {
		sections = []section{own}
	}
	if l.jobs.slot(summarySlot).job != nil && l.opener == nil {
		sections[slices.IndexFunc(sections, func(c section) bool { return c.title == "Fit" })].remark = s.theme.Paint(look.Muted, "…")
	}
	return b.arrange(sections, w, h)
}

func (b sidebar) row(label, value string, w weight) row {
	return row{text: b.fact(label, value), weight: w}
}

func (b sidebar) controls(controls []control, w weight) []row {
	var rows []row
	for _, c := range controls {
		t, r := b.theme, b.row(c.label, c.value, w)
		if c.minor {
			r.weight = spare
		} else if c.name == "data" {
			r.weight = needed
		}
		if c.name != b.focus.name {
			rows = append(rows, r)
			continue
		}
		value := "‹ " + t.Clip(c.value, b.sideWidth-5-min(look.Width(t.Text(c.label)), b.sideWidth/2)) + " ›"
		rows = append(rows, row{t.Spread(t.Paint(look.Accent, c.label), t.Paint(look.Accent, value), b.sideWidth), pinned, true})
	}
	return rows
}

// slider returns a track for the focused control among these, or else for the first that has one.
func (b sidebar) slider(controls []control) []row {
	role, at := look.Accent, slices.IndexFunc(controls, func(c control) bool { return c.name == b.focus.name && c.slider != nil })
	if at < 0 {
		role, at = look.Muted, slices.IndexFunc(controls, func(c control) bool { return c.slider != nil })
	}
	if at < 0 {
		return nil
	}
	return []row{{text: b.theme.Bar(role, *controls[at].slider, b.sideWidth), weight: spare}}
}

func (b sidebar) kernelSection() section {
	t, k, controls := b.theme, b.kernel(), kernelControls(b.scene)
	rows := b.controls(controls, needed)
	if params := k.Params(); k.Name() == "rbf" && params[0].Value > 0 {
		gamma := params[0].Value
		rows = append(rows, b.row("width 1/γ", brief(1/gamma), minor), b.row(map[bool]string{false: "σ = 1/√(2γ)", true: "σ"}[t.ASCII], brief(1/math.Sqrt(2*gamma)), spare))
	}
	rows = append(rows, b.slider(controls)...)
	formula := t.Hang("k = ", look.Plain, k.Formula(), b.sideWidth)
	if look.Width(t.Text(k.Formula())) <= b.sideWidth && len(formula) > 1 {
		formula = []string{t.Text(k.Formula())}
	}
	for i, line := range formula[:min(len(formula), 3)] {
		if i == 2 && len(formula) > 3 {
			line = t.Clip(line+" "+formula[3], b.sideWidth)
		}
		rows = append(rows, row{text: line, weight: useful})
	}
	return section{title: "Kernel", rows: append(rows, row{text: b.verdict(k), weight: needed})}
}

func (b sidebar) verdict(k engine.Kernel) string {
	t := b.theme
	if _, proved := k.Proof(); proved {
		if d := b.data(); d != nil {
			if size := k.Dimension(d.Train.X.Dim); size.Infinite || size.Finite != nil {
				return t.Paint(look.Good, "✓ proved · dim. "+dimension(size))
			}
		}
		return t.Paint(look.Good, "✓ proved valid")
	}
	if b.summary == nil || b.summary.exp.Kernel != b.exp.Kernel {
		return ""
	}
	switch b.summary.verdict {
	case engine.Refuted:
		return t.Paint(look.Bad, "✗ refuted: not PSD")
	case engine.Unrefuted:
		return t.Paint(look.Warn, "? no counterexample")
	}
	return t.Paint(look.Bad, "✗ not finite")
}

func (b sidebar) fitSection() section {
	t, controls := b.theme, fitControls(b.scene)
	rows := slices.Concat(b.controls(controls[:1], needed), b.slider(controls), b.controls(controls[1:], useful))
	s := cmp.Or(b.summary, &summary{})
	if s.fit == nil {
		if s.unfitted != nil {
			rows = append(rows, row{text: t.Paint(look.Muted, "not fitted"), weight: needed})
		}
		return section{title: "Fit", rows: rows}
	}
	method, accuracy, baseline := "held out", "…", "…"
	if s.score != nil {
		method, accuracy, baseline = s.score.Method(), percent(s.score.Accuracy), percent(s.score.Baseline)
	}
	rows = append(rows,
		b.row("train", percent(s.fit.Accuracy()), needed),
		b.row(method, accuracy, needed),
		b.row("majority", baseline, minor),
		b.row("support", fmt.Sprintf("%d / %d", len(s.fit.Rows), s.data.Train.Len()), needed),
		b.row("at bound", fmt.Sprint(s.fit.Bounded), spare))
	if s.fit.Verdict == engine.Refuted {
		rows = append(rows, row{text: t.Paint(look.Warn, "! not convex"), weight: needed})
	}
	if !s.fit.Converged && s.diagnoses != nil {
		rows = append(rows, row{text: t.Paint(look.Warn, "! not converged"), weight: needed})
	}
	return section{title: "Fit", rows: rows}
}

// arrange gives each section a box where there is room. Otherwise they share
// their edges, and the rows that matter least, farthest from the cursor, go.
func (b sidebar) arrange(sections []section, w, h int) []string {
	t := b.theme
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
		for _, line := range t.Block(notes, b.sideWidth, left-2) {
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
	c.rows = slices.Delete(c.rows, places[least].row, places[least].row+1)
}

// notes explains the focused control.
func (b sidebar) notes() []string {
	if b.focus.help == "" {
		return nil
	}
	return b.theme.Wrap(look.Muted, b.focus.help, b.sideWidth)
}
