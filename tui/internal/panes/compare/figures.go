package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/internal/report"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

// size is the figure that stands beside a machine's scores.
func (e *entry) size() report.Figure {
	figures := report.Solution(e.fit, e.facts)
	if figures == nil || figures[0].Name == "support" {
		kept := float64(len(e.fit.Rows))
		name, label := "support_vectors", "support"
		if !e.fit.Experiment.Machine.Solution().HasSupport {
			name, label = "points", "points"
		}
		return report.Figure{Name: name, Label: label, Value: kept, Text: format.Whole.Text(kept)}
	}
	return figures[0]
}

// name writes a precomputed matrix as K within a formula, so that the part that differs stays in sight.
func (e *entry) name() string {
	if e.kernel.Name() != "" {
		return e.kernel.Brief()
	}
	return strings.ReplaceAll(e.kernel.Brief(), "precomputed", "K")
}

func (e *entry) title() string {
	exp := e.fit.Experiment
	title := "Four kernels, one set, " + exp.ParamsText()
	switch {
	case e.frame.Plane != nil:
		return title
	case exp.Regresses():
		return "Four kernels, " + exp.ParamsText() + "; f against true"
	case !exp.Classifies():
		return title + "; f, sorted"
	case len(e.frame.Data.Train.Classes) == 2:
		return title + "; f(x) across"
	}
	return title + "; by each pair's f"
}

// beats compares the scores on unseen points, and on a tie prefers fewer support vectors.
func (e *entry) beats(other *entry) bool {
	a, b := e.score.Sought, other.score.Sought
	return a.Name.Better(a.Value, b.Value) || a.Value == b.Value && len(e.fit.Rows) < len(other.fit.Rows)
}

// alike reports whether two scores are within two points, or two errors within a twentieth of each other.
func alike(best, worst analysis.Rating) bool {
	if best.Name.IsError() {
		return worst.Value <= 1.05*best.Value
	}
	return best.Value-worst.Value < 0.02
}

// scalingOffer explains a slot that failed on dense features which are far from zero. It is nil otherwise.
func (r *result) scalingOffer() *pane.Inapplicable {
	const large = 100
	d := r.usable().fit.Data
	failed := slices.IndexFunc(r.entries[:], func(e entry) bool { return e.err != nil && e.kernel.Name() == "poly" })
	if failed < 0 || d.Scaling != datasets.NoScaling || !d.Train.IsDense() {
		return nil
	}
	largest := floats.Norm(d.Train.Points().Values, math.Inf(1))
	if largest < large {
		return nil
	}
	reason := fmt.Sprintf("Slot %d failed: the features reach %s, and their powers are too large to compute with.",
		failed+1, format.Brief(largest))
	return pane.ToFlags(reason, "scale the features", "--scale", string(datasets.Standard))
}

func (r *result) notice() string {
	var best, worst *entry
	for i := range r.entries {
		e := &r.entries[i]
		if e.err != nil {
			return fmt.Sprintf("Slot %d failed: %s.", i+1, wording.Clause(e.err))
		}
		if e.score == nil {
			return "Testing the four models…"
		}
		if best == nil || e.beats(best) {
			best = e
		}
		if worst == nil || e.score.Sought.Name.Better(worst.score.Sought.Value, e.score.Sought.Value) {
			worst = e
		}
	}
	good, bad := best.score.Sought, worst.score.Sought
	switch exp := best.fit.Experiment; {
	case alike(good, bad):
		return fmt.Sprintf("All four do about as well on unseen points, from %s to %s, so choose the simplest.", bad.Figure(), good.Figure())
	case exp.Regresses():
		return fmt.Sprintf("On unseen points %s has the smallest error, an %s of %s, and %s has the largest, %s. The %s alone has %s.",
			best.kernel.Brief(), good.Name.Title(), good.Figure(), worst.kernel.Brief(), bad.Figure(),
			good.BaselineName(), format.Brief(good.Baseline))
	case !exp.Machine.CanBeScored(best.score.Set):
		return fmt.Sprintf("%s keeps the most unseen points inside its region, %s, and %s the fewest, %s.",
			best.kernel.Brief(), good.Figure(), worst.kernel.Brief(), bad.Figure())
	case !exp.Classifies() || !exp.Machine.Solution().HasSupport:
		return fmt.Sprintf("On unseen points %s does best, with %s %s. %s gets %s.",
			best.kernel.Brief(), good.Name.Title(), good.Figure(), worst.kernel.Brief(), bad.Figure())
	}
	return fmt.Sprintf("On unseen points %s does best, %s from %d support vectors, while %s needs %d and gets %s.",
		best.kernel.Brief(), good.Figure(), len(best.fit.Rows), worst.kernel.Brief(), len(worst.fit.Rows), bad.Figure())
}

func (r *result) table() figure.Table {
	exp := r.usable().fit.Experiment
	score := exp.Judged()
	if exp.Classifies() {
		score = engine.Accuracy
	}
	t := figure.Table{Header: []string{"kernel", "train_" + string(score), "held_out_" + string(score), r.usable().size().Name}}
	for _, e := range r.entries {
		numbers := [3]float64{math.NaN(), math.NaN(), math.NaN()}
		if e.err == nil {
			numbers = [3]float64{e.fit.TrainScore().Of(score).Value, e.score.Of(score).Value, e.size().Value}
		}
		t.Rows = append(t.Rows, pane.Row(e.kernel.String(), numbers[:]...))
	}
	return t
}
