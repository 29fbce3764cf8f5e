package sidebar

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/format"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// drawing is the sidebar in one frame.
type drawing struct {
	pane.Scene
	focus control
}

// Draw returns the column's lines. A panel takes the place of the data's and the pane's controls.
func (b *Sidebar) Draw(s pane.Scene, panel *look.Box, fitting bool, size image.Point) []string {
	d, info, controls := drawing{Scene: s}, b.host.Pane().About(), b.controls(s)
	if s.Mode == "" && info.Kind != pane.Menu {
		d.focus, _ = controls.near(b.Focus, 0)
	}
	own := section{title: info.Title, rows: d.controls(controls.own, needed)}
	if info.Kind == pane.Dialog {
		return d.arrange([]section{own}, size.X, size.Y)
	}
	kernel, fit := d.kernelSection(controls.kernel), d.fitSection(controls.fit)
	if fitting {
		fit.remark = s.Theme.Paint(look.Muted, "…")
	}
	if panel == nil {
		return d.arrange([]section{{title: "Data", rows: d.controls(controls.data, useful)}, kernel, fit, own}, size.X, size.Y)
	}
	own = section{title: panel.Title}
	for _, line := range panel.Lines {
		own.rows = append(own.rows, row{line, pinned, true})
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
		} else if c.name == "data" {
			r.weight = needed
		}
		if c.name != b.focus.name {
			rows = append(rows, r)
			continue
		}
		value := "‹ " + t.Clip(c.value, b.SideWidth-5-min(look.Width(t.Text(c.label)), b.SideWidth/2)) + " ›"
		rows = append(rows, row{t.Spread(t.Paint(look.Accent, c.label), t.Paint(look.Accent, value), b.SideWidth), pinned, true})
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

func (b drawing) kernelSection(controls []control) section {
	t, k := b.Theme, b.Kernel()
	rows := b.controls(controls, needed)
	for i, c := range k.Conversions() {
		label := c.Label
		if t.ASCII {
			label, _, _ = strings.Cut(label, " = ") // its formula is too long in ASCII
		}
		rows = append(rows, b.row(label, format.Brief(c.Value), max(minor-weight(i), spare)))
	}
	rows = append(rows, b.slider(controls)...)
	formula := t.Hang("k = ", look.Plain, k.Formula(), b.SideWidth)
	if look.Width(t.Text(k.Formula())) <= b.SideWidth && len(formula) > 1 {
		formula = []string{t.Text(k.Formula())}
	}
	for i, line := range formula[:min(len(formula), 3)] {
		if i == 2 && len(formula) > 3 {
			line = t.Clip(line+" "+formula[3], b.SideWidth)
		}
		rows = append(rows, row{text: line, weight: useful})
	}
	return section{title: "Kernel", rows: append(rows, row{text: b.verdict(k), weight: needed})}
}

func (b drawing) verdict(k engine.Kernel) string {
	t := b.Theme
	if _, proved := k.Proof(); proved {
		if d := b.Data(); d != nil {
			if size := k.Dimension(d.Train.X.Dim); size.Infinite || size.Finite != nil {
				return t.Paint(look.Good, "✓ proved · dim. "+format.Dimension(size))
			}
		}
		return t.Paint(look.Good, "✓ proved valid")
	}
	if b.Summary == nil || b.Summary.Experiment.Kernel != b.Experiment.Kernel {
		return ""
	}
	switch b.Summary.Verdict {
	case engine.Refuted:
		return t.Paint(look.Bad, "✗ refuted: not PSD")
	case engine.Unrefuted:
		return t.Paint(look.Warn, "? no counterexample")
	}
	return t.Paint(look.Bad, "✗ not finite")
}

func (b drawing) fitSection(controls []control) section {
	t := b.Theme
	rows := slices.Concat(b.controls(controls[:1], needed), b.slider(controls), b.controls(controls[1:], useful))
	s := cmp.Or(b.Summary, &analysis.Summary{})
	if s.Fit == nil {
		if s.Unfitted != nil {
			rows = append(rows, row{text: t.Paint(look.Muted, "not fitted"), weight: needed})
		}
		return section{title: "Fit", rows: rows}
	}
	method, accuracy, baseline := "held out", "…", "…"
	if s.Score != nil {
		method, accuracy, baseline = s.Score.Method(), format.Percent(s.Score.Accuracy), format.Percent(s.Score.Baseline)
	}
	rows = append(rows,
		b.row("train", format.Percent(s.Fit.Accuracy()), needed),
		b.row(method, accuracy, needed),
		b.row("majority", baseline, minor),
		b.row("support", fmt.Sprintf("%d / %d", len(s.Fit.Rows), s.Data.Train.Len()), needed),
		b.row("at bound", fmt.Sprint(s.Fit.Bounded), spare))
	if s.Fit.Verdict == engine.Refuted {
		rows = append(rows, row{text: t.Paint(look.Warn, "! not convex"), weight: needed})
	}
	if !s.Fit.Converged && s.Finished {
		rows = append(rows, row{text: t.Paint(look.Warn, "! not converged"), weight: needed})
	}
	return section{title: "Fit", rows: rows}
}
