package sidebar

import (
	"image"
	"slices"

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

// Draw returns the column's lines. A picture's panel takes the place of the data's and the pane's controls.
func (b *Sidebar) Draw(s pane.Scene, p pane.Picture, fitting bool, size image.Point) []string {
	d, info := b.drawing(s, p), b.host.Pane().About()
	own := section{title: info.Title, rows: d.controls(d.set.own, needed)}
	if info.Kind == pane.Dialog {
		return d.arrange([]section{own}, size.X, size.Y)
	}
	kernel, fit := d.kernelSection(), d.fitSection()
	if fitting && p.Facts == nil {
		fit.remark = s.Theme.Paint(look.Muted, "…")
	}
	if d.scope.NoMachine {
		own.rows, fit.rows = append(own.rows, fit.rows...), nil
	}
	if p.Panel == nil {
		return d.arrange([]section{{title: "Data", rows: d.controls(d.set.data, useful)}, kernel, fit, own}, size.X, size.Y)
	}
	own = section{title: p.Panel.Title}
	for _, line := range p.Panel.Lines {
		own.rows = append(own.rows, row{text: line, weight: pinned, focused: true})
	}
	return d.arrange([]section{kernel, fit, own}, size.X, size.Y)
}

func (b drawing) row(label, value string, w weight) row {
	return row{text: b.Fact(label, value), weight: w}
}

func (b drawing) controls(controls []control, w weight) []row {
	var rows []row
	for _, c := range controls {
		t, r := b.Theme, b.row(c.label, c.value, w)
		if c.minor {
			r.weight = spare
		} else if c.name == "data" || c.name == "score" {
			r.weight = needed
		}
		if c.name != b.focus.name {
			rows = append(rows, r)
			continue
		}
		value := "‹ " + t.Clip(c.value, b.SideWidth-5-min(look.Width(t.Text(c.label)), b.SideWidth/2)) + " ›"
		rows = append(rows, row{text: t.Spread(t.Paint(look.Accent, c.label), t.Paint(look.Accent, value), b.SideWidth), weight: pinned, focused: true})
	}
	return rows
}

// slider returns a track for the focused control among these, or else for the first that has one.
func (b drawing) slider(controls []control) []row {
	role, at := look.Accent, slices.IndexFunc(controls, func(c control) bool { return c.name == b.focus.name && c.slider != nil })
	if at < 0 {
		role, at = look.Muted, slices.IndexFunc(controls, func(c control) bool { return c.slider != nil })
	}
	if at < 0 {
		return nil
	}
	return []row{{text: b.Theme.Bar(role, *controls[at].slider, b.SideWidth), weight: spare}}
}

func (b drawing) facts(facts []fact) (rows []row) {
	for _, f := range facts {
		if f.full != "" && look.Width(f.full+f.Value) < b.SideWidth {
			f.Label = f.full
		}
		if f.Label == "" {
			rows = append(rows, row{text: f.Value, weight: f.weight})
		} else {
			rows = append(rows, b.row(f.Label, f.Value, f.weight))
		}
	}
	return rows
}

func (b drawing) kernelSection() section {
	if b.scope.NoKernel {
		return section{}
	}
	rows := slices.Concat(b.controls(b.set.kernel, needed), b.facts(b.conversions()), b.slider(b.set.kernel))
	if b.only.has("formula") {
		rows = append(rows, b.formula()...)
	}
	if b.only.has("verdict") {
		rows = append(rows, row{text: b.verdict(b.Kernel()), weight: needed})
	}
	return section{title: "Kernel", rows: rows}
}

func (b drawing) formula() (rows []row) {
	const most = 3
	t, text := b.Theme, b.Kernel().Formula()
	lines := t.Hang("k = ", look.Plain, text, b.SideWidth)
	if look.Width(t.Text(text)) <= b.SideWidth && len(lines) > 1 {
		lines = []string{t.Text(text)}
	}
	// Many controls in a short column would push out some of the lines, and the rest would read as the whole.
	if len(lines) > 1 && len(b.set.kernel) > 3 && !b.Spaced() {
		lines = []string{t.Clip("k = "+text, b.SideWidth)}
	}
	if len(lines) > most {
		lines = append(lines[:most-1], t.Clip(lines[most-1]+" "+lines[most], b.SideWidth))
	}
	for _, line := range lines {
		rows = append(rows, row{text: line, weight: useful, summary: t.Clip("k = "+text, b.SideWidth)})
	}
	return rows
}

func (b drawing) fitSection() section {
	controls := b.set.fit
	main := slices.IndexFunc(controls, func(c control) bool { return c.slider != nil }) + 1
	rows := slices.Concat(b.controls(controls[:main], needed), b.slider(controls), b.controls(controls[main:], useful), b.facts(b.fitFacts()))
	return section{title: "Fit", rows: rows}
}
