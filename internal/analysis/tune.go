package analysis

import (
	"cmp"
	"context"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/sched"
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
	g.Score, g.Folds = e.Sought(), d.folds(cmp.Or(folds, d.DefaultFolds()), e.Seed)
	return g, d, err
}

// Tuning is a finished search.
type Tuning struct {
	Cells   [][]engine.Cell       // by kernel, then by C
	Adopted experiment.Experiment // with the best cell's parameters
	// Best is the cross-validation of Adopted, as a fit makes it: without the search's cap on the solver's steps.
	Best *Score
}

// Tune cross-validates every cell of e's grid, and chooses the best.
func (w *Workspace) Tune(ctx context.Context, e experiment.Experiment, folds int) (*Tuning, error) {
	const search = 0.97
	g, d, err := w.Grid(ctx, e, folds)
	if err != nil {
		return nil, err
	}
	t := new(Tuning)
	if t.Cells, err = engine.Tune(sched.Stage(ctx, 0, search), d.Raw, g); err != nil {
		return nil, err
	}
	choice, err := g.Choose(sched.WithProgress(ctx, nil), d.Raw, t.Cells)
	if err != nil {
		return nil, err
	}
	t.Adopted = adopt(e, choice)
	t.Best, err = w.CrossValidate(sched.Stage(ctx, search, 1), t.Adopted, g.Folds.K, t.Adopted.Options())
	return t, err
}

func adopt(e experiment.Experiment, choice engine.Choice) experiment.Experiment {
	e.Kernel = choice.Kernel.String()
	for _, spec := range e.Machine.Params() {
		for _, p := range choice.Options.Params {
			if p.Name == spec.Name {
				e.Params = e.Params.With(spec, p.Value)
			}
		}
	}
	return e
}

// Nested scores the whole search: each fold is predicted by the best cell of a search on the other folds.
func (w *Workspace) Nested(ctx context.Context, e experiment.Experiment, folds int) (*Score, error) {
	g, d, err := w.Grid(ctx, e, folds)
	if err != nil {
		return nil, err
	}
	v, err := engine.Nested(ctx, d.Raw, g)
	if err != nil {
		return nil, err
	}
	return newValidatedScore(e, d, v), nil
}

// sweepSteps caps each fit of a sweep, so that a hopeless corner does not take most of its time.
func sweepSteps(points int) int { return 100 * max(points, 1000) }
