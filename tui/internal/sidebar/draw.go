package sidebar

import (
	"image"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// drawing is the sidebar in one frame.
type drawing struct {
	pane.Scene
	picture pane.Picture
	scope   pane.Scope
	only    Selection
	set     controlSet
	focus   control
}

func (b *Sidebar) drawing(s pane.Scene, p pane.Picture) drawing {
	d := drawing{Scene: s, picture: p, scope: b.host.Pane().Scope(s), only: b.host.Selection(), set: b.controls(s)}
	if s.Mode == "" && b.host.Pane().About().Kind != pane.Menu {
		d.focus, _ = d.set.near(b.Focus, 0)
	}
	return d
}

// tall is the height from which all the controls leave room for sliders, and for the kernel's figures beside it.
const tall = 30

// Draw returns the column's lines, and the help for the control under the cursor.
// A picture's panel takes the place of the data's and the pane's controls.
func (b *Sidebar) Draw(s pane.Scene, p pane.Picture, fitting bool, footer string, size image.Point) (lines []string, help string) {
	d, info, t := b.drawing(s, p), b.host.Pane().About(), s.Theme
	roomy := size.Y >= tall || s.Folded || s.InStep
	data, own := section{title: "Data", rows: d.controls(d.set.data, false)}, section{title: info.Title, rows: d.controls(d.set.own, false)}
	kernel := section{title: "Kernel", rows: d.controls(d.set.kernel, roomy && len(d.set.kernel) <= 3)}
	machine := section{title: "Machine", rows: d.controls(d.set.fit, roomy && len(d.set.fit) <= 3)}
	c := column{footer: footer, figures: section{title: "Results", rows: d.facts(d.fitFacts())}}
	if fitting && p.Facts == nil {
		c.figures.remark = t.Paint(look.Muted, "…")
	}
	if roomy {
		kernel.rows = append(kernel.rows, d.kernelRows(3)...)
	} else {
		c.figures.rows = append(c.figures.rows, d.kernelRows(1)...)
	}
	if s.Folded {
		data.title, kernel.title, machine.title, own.title = "Experiment", "", "", ""
		if data.rows == nil {
			kernel.title = data.title
		}
		if p.Facts == nil {
			c.figures.title = unseen(s.Summary)
		}
	}
	if s.Folded || s.InStep || info.Kind == pane.Dialog {
		c.help = d.help()
	}
	if info.Kind == pane.Dialog {
		c.figures, kernel = section{}, section{}
	}
	c.controls = []section{data, kernel, machine, own}
	if p.Panel != nil {
		c = d.withPanel(c, size.Y)
	}
	return c.draw(t, size, &b.scrolled), d.focus.helpText()
}

func unseen(s *analysis.Summary) string {
	if s != nil && s.Score != nil && s.Score.Folds > 0 {
		return "Unseen: " + s.Score.Method()
	}
	return "On unseen points"
}

// withPanel puts the picture's panel first, and whole. The arrows are the picture's, so the controls only remind.
func (b drawing) withPanel(c column, height int) column {
	panel := section{title: b.picture.Panel.Title}
	for _, line := range b.picture.Panel.Lines {
		panel.rows = append(panel.rows, row{text: line})
	}
	model := section{title: "Model", rows: b.controls(slices.Concat(b.set.kernel, b.set.fit), false)}
	model.rows = model.rows[:min(len(model.rows), max(height-len(panel.rows)-4-len(c.figures.rows), 0))]
	c.controls = []section{panel, model}
	return c
}

func (b drawing) help() []string {
	if b.focus.help == "" {
		return nil
	}
	return b.Theme.Wrap(look.Muted, b.focus.helpText(), b.SideWidth)
}

// controls returns a row for each control, and if asked, a slider under each that has one.
func (b drawing) controls(controls []control, sliders bool) (rows []row) {
	for _, c := range controls {
		t, role := b.Theme, look.Muted
		if c.name == b.focus.name {
			role = look.Accent
			value := "‹ " + t.Clip(c.value, b.SideWidth-5-min(look.Width(t.Text(c.label)), b.SideWidth/2)) + " ›"
			rows = append(rows, row{text: t.Spread(t.Paint(role, c.label), t.Paint(role, value), b.SideWidth), focused: true})
		} else {
			rows = append(rows, row{text: b.Fact(c.label, c.value)})
		}
		if sliders && c.slider != nil {
			rows = append(rows, row{text: t.Bar(role, *c.slider, b.SideWidth)})
		}
	}
	return rows
}

func (b drawing) facts(facts []fact) (rows []row) {
	for _, f := range facts {
		if f.full != "" && look.Width(f.full+f.Value) < b.SideWidth {
			f.Label = f.full
		}
		if f.Label == "" {
			rows = append(rows, row{text: f.Value, weight: f.weight})
		} else {
			rows = append(rows, row{text: b.Fact(f.Label, f.Value), weight: f.weight})
		}
	}
	return rows
}

// kernelRows describes the kernel, with its formula in at most so many lines. Folded, it tells only bad news.
func (b drawing) kernelRows(formulaLines int) []row {
	if b.scope.NoKernel || b.Folded && (b.Summary == nil || b.Summary.Verdict != engine.Refuted) {
		return nil
	}
	verdict := row{text: b.verdict(b.Kernel()), weight: needed}
	if b.Folded {
		return []row{verdict}
	}
	rows := b.facts(b.conversions())
	if b.only.has("formula") {
		rows = append(rows, b.formula(formulaLines)...)
	}
	if b.only.has("verdict") {
		rows = append(rows, verdict)
	}
	return rows
}

func (b drawing) formula(most int) (rows []row) {
	t, text := b.Theme, b.Kernel().Formula()
	lines := t.Hang("k = ", look.Plain, text, b.SideWidth)
	if look.Width(t.Text(text)) <= b.SideWidth && len(lines) > 1 {
		lines = []string{t.Text(text)}
	}
	if len(lines) > most {
		lines = append(lines[:most-1], t.Clip(lines[most-1]+" "+strings.TrimSpace(lines[most]), b.SideWidth))
	}
	for _, line := range lines {
		rows = append(rows, row{text: line, weight: useful})
	}
	return rows
}
