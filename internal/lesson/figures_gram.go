package lesson

import (
	"context"
	"fmt"
	"math"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// gramFigures are those of the panes that work on K without a machine: Gram, MMD and Approximate.
func gramFigures() []figure {
	return []figure{
		{name: "entry", label: "k(x, z)", measure: entry},
		{name: "mmd2", label: "MMD²", measure: ofMMD(func(m *analysis.MMD) float64 { return m.MMD2 })},
		{name: "p_value", label: "p-value", measure: ofMMD(func(m *analysis.MMD) float64 { return m.PValue })},
		{name: "approx_error", label: "error in K", share: true, measure: approxError},
	}
}

func entry(ctx context.Context, s subject) (reading, error) {
	k, d, err := s.workspace.Resolve(ctx, s.Source, s.Kernel)
	if err != nil {
		return reading{}, err
	}
	var x, z int
	if _, err := fmt.Sscanf(s.settings["pair"], "%d,%d", &x, &z); err != nil || min(x, z) < 1 || max(x, z) > d.Train.Len() {
		return reading{}, fmt.Errorf("the setting pair must name two rows from 1 to %d, such as 1,2", d.Train.Len())
	}
	values, err := engine.GramOf(ctx, k, d.Train.Data().Subset([]int{x - 1, z - 1}))
	if err != nil {
		return reading{}, err
	}
	return decimal(values.At(0, 1)), nil
}

func ofMMD(pick func(*analysis.MMD) float64) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		const usualShuffles = 999
		r := analysis.MMDRequest{Source: s.Source, Kernel: s.Kernel, Shuffled: s.settings["labels"] == "shuffled"}
		r.Permutations = int(s.number("permutations", usualShuffles))
		for side, name := range []string{"first", "second"} {
			if class := s.settings[name]; class != "auto" {
				r.Classes[side] = class
			}
		}
		m, err := s.workspace.MMD(ctx, r)
		if err != nil {
			return reading{}, err
		}
		return reading{pick(m), format.Brief(pick(m))}, nil
	}
}

// approxError is about the pane's features if the step gives their number, and otherwise about the experiment's own.
func approxError(ctx context.Context, s subject) (reading, error) {
	if size := s.number("size", math.NaN()); size >= 1 {
		s.Approx = experiment.Approx{Method: engine.Nystrom, Size: int(size)}
		if method := engine.Method(s.settings["method"]); method.IsRandom() && method.Suits(experiment.Kernel(s.Kernel)) {
			s.Approx.Method = method
		}
	}
	if !s.Approximate() {
		return reading{}, fmt.Errorf("this figure needs the setting size, or --approx %s", engine.Nystrom)
	}
	measured, err := s.workspace.ApproxError(ctx, s.Experiment)
	return reading{measured.Relative, measured.Percent()}, err
}
