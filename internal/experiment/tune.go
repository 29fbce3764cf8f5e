package experiment

import (
	"context"
	"math"
	"strconv"

	"kernellab/engine"
)

// Grid returns the search around e, and its data: C against the kernel's first parameter,
// or C alone for a kernel that has none. The grid does not depend on that parameter or on e's C.
func (b *Bench) Grid(ctx context.Context, e Experiment, folds int) (engine.Grid, *Data, error) {
	k, d, err := b.labelled(ctx, e)
	if err != nil {
		return engine.Grid{}, nil, err
	}
	g := engine.Grid{
		Cs:      halfDecades(0.03, 10),
		Folds:   engine.Folds{K: folds, Seed: e.Seed, Scaling: d.Scaling},
		Options: engine.Options{Balanced: e.Balanced, MaxIterations: sweepSteps(d.Train.Len())},
	}
	if len(k.Params()) == 0 {
		g.Kernels = []engine.Kernel{k}
		return g, d, nil
	}
	values := []float64{1, 2, 3, 4, 5, 6, 7, 8}
	if k.Params()[0].Name == "gamma" {
		usual, _ := engine.ParseKernel("rbf")
		if usual, err = usual.Resolve(d.Train.X); err != nil {
			return g, d, err
		}
		values = halfDecades(usual.Params()[0].Value/100, 10)
	}
	for _, v := range values {
		if k, err = k.WithParam(0, v); err != nil {
			return g, d, err
		}
		g.Kernels = append(g.Kernels, k)
	}
	return g, d, nil
}

// sweepSteps caps each fit of a sweep, so that a hopeless corner does not take most of its time.
func sweepSteps(points int) int { return 100 * max(points, 1000) }

// halfDecades returns n values of the ladder …, 0.1, 0.3, 1, 3, …, from the one nearest to first.
func halfDecades(first float64, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		rung := int(math.Round(2*math.Log10(first))) + i
		values[i], _ = strconv.ParseFloat([]string{"1e", "3e"}[rung&1]+strconv.Itoa(rung>>1), 64)
	}
	return values
}
