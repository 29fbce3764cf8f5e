package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/tui/internal/wording"
)

// fault is why a point of the curve is worse than the best.
type fault string

const (
	underfit fault = "underfit"
	overfit  fault = "overfit"
)

// zone is a run of points with one fault, at one end of the curve.
type zone struct {
	fault    fault
	from, to float64
	upper    bool // it is at the end of the larger values
}

// faults judges each point of the curve. Where even the best is not clearly above the baseline, none is at fault.
func (r *result) faults() []fault {
	faults, best := make([]fault, len(r.Curve)), r.Curve[0]
	if r.Grid.Score.OnTraining() {
		return faults
	}
	for _, p := range r.Curve {
		if r.Grid.Score.Better(p.Validated, best.Validated) || math.IsNaN(best.Validated) {
			best = p
		}
	}
	top := best.Validated
	if r.Rating(engine.Cell{Score: top, Spread: best.Spread}).Shortfall() != "" {
		return faults
	}
	if r.Grid.Score.IsError() {
		return r.errorFaults(best)
	}
	// A difference within the sampling error of the folds is no sign of either.
	margin := max(0.02, 1.5*math.Sqrt(top*(1-top)/float64(r.Rows)))
	if overFolds := 1.5 * best.Spread / math.Sqrt(float64(r.Grid.Folds.K)); overFolds > margin {
		margin = overFolds
	}
	for i, p := range r.Curve {
		switch worse := p.Validated < top-margin; {
		case worse && p.Train < top:
			faults[i] = underfit // it misses even its own training rows
		case worse && p.Train > best.Train && p.Train > p.Validated+0.04, worse && p.Train == 1:
			faults[i] = overfit
		}
	}
	return faults
}

// errorFaults is faults for a score that is an error.
func (r *result) errorFaults(best analysis.CurvePoint) []fault {
	faults := make([]fault, len(r.Curve))
	margin := max(0.15*best.Validated, 0.02*r.Baseline, 1.5*best.Spread/math.Sqrt(float64(r.Grid.Folds.K)))
	for i, p := range r.Curve {
		switch worse := p.Validated > best.Validated+margin; {
		case worse && p.Train < best.Train && p.Train < 0.8*p.Validated, worse && p.Train < p.Validated/2:
			faults[i] = overfit
		case worse && p.Train > best.Validated:
			faults[i] = underfit
		}
	}
	return faults
}

// zones returns only runs that reach an end of the curve, so that "γ ≤ 0.1 underfits" holds for every such γ.
func (r *result) zones() (zones []zone) {
	faults, last := r.faults(), len(r.Curve)-1
	run := func() int { return slices.IndexFunc(faults, func(f fault) bool { return f != faults[0] }) }
	if n := run(); n > 0 && faults[0] != "" {
		zones = append(zones, zone{faults[0], r.Curve[0].X, r.Curve[n-1].X, false})
	}
	slices.Reverse(faults)
	if n := run(); n > 0 && faults[0] != "" {
		zones = append(zones, zone{faults[0], r.Curve[last+1-n].X, r.Curve[last].X, true})
	}
	return zones
}

func (z zone) describe(parameter string, score engine.Score) string {
	text := fmt.Sprintf("%s ≤ %s %ss", parameter, format.Brief(z.to), z.fault)
	if z.upper {
		text = fmt.Sprintf("%s ≥ %s %ss", parameter, format.Brief(z.from), z.fault)
	}
	switch {
	case z.fault != overfit:
	case score.IsError():
		text += " (the error stays low only on the training points)"
	default:
		text += " (train stays high, validation falls)"
	}
	return text
}

func (r *result) notice() (note string, warning bool) {
	best := r.best()
	if math.IsNaN(best.Score) {
		return "The grid fills in as the folds finish.", false
	}
	rating := r.Rating(best)
	note = fmt.Sprintf("Best: %s, at %s.", r.describe(best), rating)
	if r.Gap != nil {
		note += " Part of the grid failed: " + wording.Clause(r.Gap) + "."
	} else if r.Grid.Quick && r.Choice == nil || slices.ContainsFunc(r.Cells, func(column []engine.Cell) bool { return column == nil }) {
		return note, false // a better cell may yet come
	}
	if r.Grid.Quick {
		note += " Empty cells were dropped untried."
	}
	if aside := r.aside(); aside != "" {
		return note + " " + aside, false
	}
	if d := analysis.TuningFault(r.Experiment, rating, r.Counts); d != nil {
		return note + " " + wording.Error(d), true
	}
	var faults []string
	for _, z := range r.zones() {
		faults = append(faults, z.describe(r.parameter().Short, r.Grid.Score))
	}
	switch {
	case faults == nil || r.Gap != nil:
	case len(r.Grid.Kernels) > 1:
		note += fmt.Sprintf(" At your %s = %s, %s.", r.mainName(), format.Brief(r.Experiment.MainValue()), strings.Join(faults, " and "))
	default:
		note += " " + strings.Join(faults, " and ") + "."
	}
	return note, false
}

// aside explains a score that has no baseline to beat.
func (r *result) aside() string {
	switch {
	case r.Grid.Score.OnTraining() && r.Choice == nil:
		return "The search now climbs over every named parameter."
	case r.Grid.Score.OnTraining():
		return "That is the peak over λ and all the kernel's parameters. Δ is a cell less the best cell."
	}
	return ""
}
