package sidebar

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/report"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// fact is a figure of the kernel or the fit. Without a label, its value is a whole, painted line.
type fact struct {
	pane.Fact
	weight weight
	full   string // a clearer label, for where there is room
}

func newFact(name, label, value string, w weight) fact {
	return fact{Fact: pane.Fact{Name: name, Label: label, Value: value}, weight: w}
}

func (b drawing) selected(facts []fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool { return !b.only.has(f.Name) })
}

func (b drawing) conversions() (facts []fact) {
	for i, c := range b.Kernel().Conversions() {
		label := c.Label
		if b.Theme.ASCII {
			label, _, _ = strings.Cut(label, " = ") // its formula is too long in ASCII
		}
		facts = append(facts, newFact(c.Name, label, format.Brief(c.Value), max(minor-weight(i), spare)))
	}
	return b.selected(facts)
}

// fitFacts describes the model that is drawn.
func (b drawing) fitFacts() (facts []fact) {
	for _, f := range b.picture.Facts {
		if b.only.has(f.Name) || b.only.has(panesFacts) {
			facts = append(facts, fact{Fact: f, weight: needed})
		}
	}
	if b.picture.Facts != nil || b.scope.NoMachine || b.scope.NoKernel || b.scope.NoData {
		return facts
	}
	return b.selected(b.summaryFacts(cmp.Or(b.Summary, &analysis.Summary{})))
}

func (b drawing) summaryFacts(s *analysis.Summary) []fact {
	t := b.Theme
	if s.Fit == nil {
		if s.Unfitted == nil {
			return nil
		}
		return []fact{newFact("train", "", t.Paint(look.Muted, "not fitted"), needed)}
	}
	var facts []fact
	for _, f := range slices.Concat(report.Scores(s.Fit, s.Score), report.Solution(s.Fit, s.Facts)) {
		if s.Unfitted != nil && math.IsNaN(f.Value) {
			f.Text = "–" // there are too few points to test on, so it will not come
		}
		if b.Folded && f.Name == "held_out" && s.Score != nil && f.Long == "" {
			f.Label = s.Score.Sought.Name.Title() // the section's title says where it was measured
		}
		if !b.Folded || f.Name == "held_out" {
			facts = append(facts, b.figure(f))
		}
	}
	if s.Fit.Verdict == engine.Refuted {
		facts = append(facts, newFact("train", "", t.Paint(look.Warn, "! not convex"), needed))
	}
	if !s.Fit.Converged && s.Finished {
		facts = append(facts, newFact("train", "", t.Paint(look.Warn, "! not converged"), needed))
	}
	return facts
}

func (b drawing) figure(f report.Figure) fact {
	shown := fact{Fact: pane.Fact{Name: f.Name, Label: f.Label, Value: f.Text},
		weight: []weight{needed, useful, minor, spare}[f.Detail], full: f.Long}
	if whole := b.Theme.Text(f.Text + f.Spread); len(f.Label)+look.Width(whole) < b.SideWidth && f.Spread != "" {
		shown.Value = whole
	}
	return shown
}

func (b drawing) verdict(k engine.Kernel) string {
	t := b.Theme
	if _, proved := k.Proof(); proved {
		if d := b.Data(); d != nil {
			if size := k.Dimension(d.Train.Dim()); size.Infinite || size.Finite != nil {
				return t.Paint(look.Good, "✓ proved · dim. "+size.Brief())
			}
		}
		return t.Paint(look.Good, "✓ proved valid")
	}
	if b.Summary == nil || b.Summary.Experiment.Kernel != b.Experiment.Kernel {
		return ""
	}
	switch b.Summary.Verdict {
	case engine.Refuted:
		return t.Paint(look.Bad, "✗ refuted: no kernel")
	case engine.Unrefuted:
		return t.Paint(look.Warn, "? no counterexample")
	}
	return t.Paint(look.Bad, "✗ not finite")
}
