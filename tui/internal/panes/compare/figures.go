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
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

// measure is the figure that stands beside a machine's scores.
type measure struct{ name, label, column string }

const supportName = "support"

func measureOf(e experiment.Experiment) measure {
	switch {
	case e.Machine.HasDual():
		return measure{supportName, "support", "support_vectors"}
	case e.Machine.HasStd():
		return measure{analysis.LogLikelihood, "likelihood", analysis.LogLikelihood}
	}
	return measure{analysis.EffectiveDimension, "eff. dim.", analysis.EffectiveDimension}
}

func (m measure) value(e *entry) float64 {
	if m.name == supportName {
		return float64(len(e.fit.Rows))
	}
	return e.facts.Of(m.name)
}

func (m measure) text(e *entry) string {
	switch {
	case m.name == supportName:
		return format.Count(len(e.fit.Rows))
	case e.facts == nil:
		return "…"
	case m.name == analysis.LogLikelihood:
		return format.Score(engine.Likelihood, m.value(e))
	}
	return format.Brief(m.value(e))
}

// name writes a precomputed matrix as K within a formula, so that the part that differs stays in sight.
func (e *entry) name() string {
	if e.kernel.Name() != "" {
		return format.Kernel(e.kernel)
	}
	return strings.ReplaceAll(format.Kernel(e.kernel), "precomputed", "K")
}

func (e *entry) title() string {
	exp := e.fit.Experiment
	title := "Four kernels, one set, " + format.Params(exp.Machine, exp.Params.Get)
	switch {
	case e.frame.Plane != nil:
		return title
	case exp.Regresses():
		return "Four kernels, " + format.Params(exp.Machine, exp.Params.Get) + "; f against true"
	case !exp.Classifies():
		return title + "; f, sorted"
	case len(e.frame.Data.Train.Classes) == 2:
		return title + "; f(x) across"
	}
	return title + "; by votes"
}

// beats compares the scores on unseen points, and on a tie prefers fewer support vectors.
func (e *entry) beats(other *entry) bool {
	a, b := e.score.Sought, other.score.Sought
	return a.Name.Better(a.Value, b.Value) || a.Value == b.Value && len(e.fit.Rows) < len(other.fit.Rows)
}

// alike reports whether two scores are within two points, or two errors within a twentieth of each other.
func alike(best, worst analysis.Rating) bool {
	if best.Name == engine.RMSE {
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
	reason := fmt.Sprintf("Slot %d failed: the features reach %s, and their powers are too large to compute with.", failed+1, format.Brief(largest))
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
		return fmt.Sprintf("On unseen points %s has the smallest error, an RMSE of %s, and %s has the largest, %s. The mean alone has %s.",
			format.Kernel(best.kernel), good.Figure(), format.Kernel(worst.kernel), bad.Figure(), format.Brief(good.Baseline))
	case !exp.Classifies() && (good.Name == engine.Accuracy || analysis.Background(best.score.Set.X) == ""):
		return fmt.Sprintf("%s keeps the most unseen points inside its region, %s, and %s the fewest, %s.",
			format.Kernel(best.kernel), good.Figure(), format.Kernel(worst.kernel), bad.Figure())
	case !exp.Classifies():
		return fmt.Sprintf("%s is best at telling unseen points from random ones, with %s %s. %s gets %s.",
			format.Kernel(best.kernel), format.ScoreName(good.Name), good.Figure(), format.Kernel(worst.kernel), bad.Figure())
	}
	return fmt.Sprintf("On unseen points %s does best, %s from %d support vectors, while %s needs %d and gets %s.",
		format.Kernel(best.kernel), good.Figure(), len(best.fit.Rows), format.Kernel(worst.kernel), len(worst.fit.Rows), bad.Figure())
}

func (r *result) table() figure.Table {
	exp := r.usable().fit.Experiment
	score, size := exp.Judged(), measureOf(exp)
	if exp.Classifies() {
		score = engine.Accuracy
	}
	t := figure.Table{Header: []string{"kernel", "train_" + string(score), "held_out_" + string(score), size.column}}
	for _, e := range r.entries {
		numbers := [3]float64{math.NaN(), math.NaN(), math.NaN()}
		if e.err == nil {
			numbers = [3]float64{e.fit.TrainScore().Of(score).Value, e.score.Of(score).Value, size.value(&e)}
		}
		t.Rows = append(t.Rows, pane.Row(e.kernel.String(), numbers[:]...))
	}
	return t
}
