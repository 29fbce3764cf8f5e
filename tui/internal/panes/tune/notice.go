package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/format"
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
	for _, p := range r.Curve {
		if p.Validated > best.Validated || math.IsNaN(best.Validated) {
			best = p
		}
	}
	top := best.Validated
	if r.Rating(engine.Cell{Score: top, Spread: best.Spread}).Shortfall() != "" {
		return faults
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

func (z zone) describe(parameter string) string {
	text := fmt.Sprintf("%s ≤ %s %ss", parameter, format.Brief(z.to), z.fault)
	if z.upper {
		text = fmt.Sprintf("%s ≥ %s %ss", parameter, format.Brief(z.from), z.fault)
	}
	if z.fault == overfit {
		text += " (train stays high, validation falls)"
	}
	return text
}

func (r *result) notice() (note string, warning bool) {
	best := r.cell(engine.Best(r.Cells))
	if math.IsNaN(best.Score) {
		return "The grid fills in as the folds finish.", false
	}
	rating := r.Rating(best)
	note = fmt.Sprintf("Best: %s with C = %s, at %s.", format.Kernel(best.Kernel), format.Brief(best.C), rating)
	if r.Gap != nil {
		note += " Part of the grid failed: " + wording.Clause(r.Gap) + "."
	} else if slices.ContainsFunc(r.Cells, func(column []engine.Cell) bool { return column == nil }) {
		return note, false // a better cell may yet come
	}
	if d := analysis.TuningFault(r.Experiment, rating, r.Counts); d.Problem != "" {
		return note + " " + wording.Diagnosis(d), true
	}
	var faults []string
	for _, z := range r.zones() {
		faults = append(faults, z.describe(r.parameter().Short))
	}
	switch {
	case faults == nil || r.Gap != nil:
	case len(r.Grid.Kernels) > 1:
		note += fmt.Sprintf(" At your C = %s, %s.", format.Brief(r.Experiment.MainValue()), strings.Join(faults, " and "))
	default:
		note += " " + strings.Join(faults, " and ") + "."
	}
	return note, false
}
