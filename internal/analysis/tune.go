package analysis

import (
	"cmp"
	"context"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// Grid returns the search around e, and its data: C against the kernel's first parameter,
// or C alone for a kernel that has none. The grid does not depend on that parameter or on e's C.
// Zero folds stands for the default.
func (w *Workspace) Grid(ctx context.Context, e experiment.Experiment, folds int) (engine.Grid, *Data, error) {
	k, d, err := w.labelled(ctx, e)
	if err != nil {
		return engine.Grid{}, nil, err
	}
	o := e.Options()
	o.MaxIterations = sweepSteps(d.Train.Len())
	g, err := engine.NewGrid(k, d.Train, o)
	g.Folds = engine.Folds{K: cmp.Or(folds, d.DefaultFolds()), Seed: e.Seed, Scaling: d.Scaling}
	return g, d, err
}

// Tune cross-validates every cell of e's grid, and returns the cells by kernel, then by C.
func (w *Workspace) Tune(ctx context.Context, e experiment.Experiment, folds int) ([][]engine.Cell, error) {
	g, d, err := w.Grid(ctx, e, folds)
	if err != nil {
		return nil, err
	}
	return engine.Tune(ctx, d.Raw, g)
}

// sweepSteps caps each fit of a sweep, so that a hopeless corner does not take most of its time.
func sweepSteps(points int) int { return 100 * max(points, 1000) }
