package tune

import (
	"cmp"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/figure"
)

// mainName is the symbol of the machine's first parameter, such as C.
func (r *result) mainName() string { return r.Experiment.MainParam().Short }

// plotted is a score as the curve shows it.
func (r *result) plotted(score float64) float64 {
	if r.Grid.Score.IsShare() {
		return 100 * score
	}
	return score
}

// scoreAxis returns the range that the curve's values need. Scores that are hopeless lie outside it.
func (r *result) scoreAxis() figure.Axis {
	var known []float64
	for _, p := range r.Curve {
		known = append(known, r.plotted(p.Train), r.plotted(p.Validated))
	}
	known = slices.DeleteFunc(known, math.IsNaN)
	slices.Sort(known)
	switch {
	case r.Grid.Score.IsShare():
		return figure.Axis{Label: "%", Min: slices.Min(append(known, 90)), Max: 100}
	case r.Grid.Score.IsError():
		highest := max(r.Baseline, min(slices.Max(append(known, 0)), 1.5*r.Baseline))
		return figure.Axis{Label: r.Grid.Score.Title(), Max: cmp.Or(highest, 1)}
	case len(known) == 0:
		return figure.Axis{Label: "logL", Min: -100}
	}
	top, middle := known[len(known)-1], known[len(known)/2]
	return figure.Axis{Label: "logL", Min: min(max(known[0], top-3*(top-middle)), top-10), Max: top}
}

// newHeat returns an empty map, and what it shows for a score. That is brighter where the score is better, and has two digits.
func (r *result) newHeat() (*figure.Heat, func(score float64) float64) {
	w, h := len(r.Grid.Kernels), len(r.Grid.Values)
	heat := &figure.Heat{W: w, H: h, Values: make([]float64, w*h), Min: 100, Label: "%", Sequential: true}
	switch {
	case r.Grid.Score.IsError():
		heat.Label = "R² %"
		if r.Grid.Score != engine.RMSE || r.Folding == datasets.Forward {
			heat.Label = "gain %" // over the baseline, of the squared error
		}
		return heat, func(rmse float64) float64 { return 100 * max(1-rmse*rmse/(r.Baseline*r.Baseline), 0) }
	case r.Grid.Score.OnTraining():
		const farthest = 99
		top := r.cell(engine.Best(r.Cells)).Score
		heat.Label = "Δ"
		return heat, func(v float64) float64 { return max(math.Round(v-top), -farthest) + 0 }
	}
	return heat, r.plotted
}
