package sidebar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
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

func (f fact) inFull(label string) fact {
	f.full = label
	return f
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
	facts := slices.Concat(b.scoreFacts(s), machineFacts(s))
	if s.Fit.Verdict == engine.Refuted {
		facts = append(facts, newFact("train", "", t.Paint(look.Warn, "! not convex"), needed))
	}
	if !s.Fit.Converged && s.Finished {
		facts = append(facts, newFact("train", "", t.Paint(look.Warn, "! not converged"), needed))
	}
	return facts
}

func (b drawing) scoreFacts(s *analysis.Summary) []fact {
	if s.Experiment.Machine.Task() == engine.Novelty {
		return outlierFacts(s)
	}
	name, method, score, baseline, r2 := s.Experiment.Judged(), "held out", "…", "…", "…"
	if s.Score != nil {
		r := s.Score.Sought
		method, score, baseline = s.Score.Method(), format.Score(name, r.Value), format.Score(name, r.Baseline)
		r2 = format.R2(s.Score.R2())
		if whole := b.Theme.Text(r.String()); len(method)+look.Width(whole) < b.SideWidth {
			score = whole
		}
	}
	facts := []fact{
		newFact("train", "train", format.Score(name, s.Fit.Trained), needed),
		newFact("held_out", method, score, needed),
		newFact("majority", format.BaselineName(name), baseline, minor),
	}
	if s.Experiment.Regresses() {
		facts[0].Label, facts[2].Label = "train RMSE", "by the mean"
		facts = append(facts, newFact("r2", "R²", r2, useful))
	}
	return facts
}

func outlierFacts(s *analysis.Summary) []fact {
	method, share := "held out", "…"
	if s.Score != nil {
		method, share = s.Score.Method(), format.Percent(s.Score.OutlierShare())
	}
	return []fact{
		newFact("train", "outliers", format.Percent(s.Fit.TrainScore().OutlierShare()), needed),
		newFact("held_out", method, share, needed).inFull("outliers, " + method),
	}
}

func machineFacts(s *analysis.Summary) []fact {
	own := func(name, label string, write func(float64) string) fact {
		if s.Facts == nil {
			return newFact(name, label, "…", needed)
		}
		return newFact(name, label, write(s.Facts.Of(name)), needed)
	}
	switch m := s.Experiment.Machine; {
	case m.HasStd():
		write := func(v float64) string { return format.Score(engine.Likelihood, v) }
		return []fact{own(analysis.LogLikelihood, "likelihood", write).inFull("log likelihood")}
	case !m.HasDual():
		return []fact{own(analysis.EffectiveDimension, "eff. dim.", format.Brief)}
	case s.Experiment.Approximate():
		return []fact{newFact("support", "features", fmt.Sprint(s.Fit.Model.ApproxSize()), needed)}
	}
	return []fact{
		newFact("support", "support", fmt.Sprintf("%d / %d", len(s.Fit.Rows), s.Data.Train.Len()), needed),
		newFact("bounded", "at bound", fmt.Sprint(s.Fit.Bounded), spare),
	}
}

func (b drawing) verdict(k engine.Kernel) string {
	t := b.Theme
	if _, proved := k.Proof(); proved {
		if d := b.Data(); d != nil {
			if size := k.Dimension(d.Train.Dim()); size.Infinite || size.Finite != nil {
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
		return t.Paint(look.Bad, "✗ refuted: no kernel")
	case engine.Unrefuted:
		return t.Paint(look.Warn, "? no counterexample")
	}
	return t.Paint(look.Bad, "✗ not finite")
}
