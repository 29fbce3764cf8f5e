package analysis

import (
	"context"

	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Grid returns the search around e, and its data: the machine's first parameter against the kernel's,
// or alone for a kernel that has none. The cells do not depend on the values that e gives these two.
// Zero folds stands for the default.
func (w *Workspace) Grid(ctx context.Context, e experiment.Experiment, folds int) (engine.Grid, *Data, error) {
	k, d, err := w.labelled(ctx, e)
	if err != nil {
		return engine.Grid{}, nil, err
	}
	o := e.Options()
	o.MaxIterations = sweepSteps(d.Train.Len())
	g, err := engine.NewGrid(k, d.Train, o)
	g.Score, g.Folds = e.Sought(), d.Folds(e, folds)
	return g, d, err
}

// ScaledToTarget returns e with its machine's further parameters, such as the SVR's ε, at a size that suits the target.
// It leaves those that are not at their defaults.
func (w *Workspace) ScaledToTarget(ctx context.Context, e experiment.Experiment) (experiment.Experiment, error) {
	k, d, err := w.labelled(ctx, e)
	if err != nil || len(e.Machine.Params()) == 1 {
		return e, err
	}
	o := engine.Options{Machine: e.Machine}
	for _, spec := range e.Machine.Params() {
		if value := e.Params.Get(spec); value != spec.Default {
			o.Params = append(o.Params, engine.Param{Name: spec.Name, Value: value})
		}
	}
	g, err := engine.NewGrid(k, d.Train, o)
	return withParams(e, g.Options.Params), err
}

// Tuning is a finished search.
type Tuning struct {
	Cells   [][]engine.Cell       // by kernel, then by C
	Adopted experiment.Experiment // with the best cell's parameters
	Chosen  engine.Cell           // which may lie off the grid
	// Best is the cross-validation of Adopted, as a fit makes it: without the search's cap on the solver's steps.
	Best *Score

	// The rest is nil unless it was asked for.
	Nested    *Score      // of the whole search
	Final     *Assessment // of Adopted, fitted to every row
	Roughness *Roughness
}

// Tune cross-validates every cell of e's grid, and chooses the best.
func (w *Workspace) Tune(ctx context.Context, e experiment.Experiment, folds int) (*Tuning, error) {
	const grid, search = 0.7, 0.97
	g, d, err := w.Grid(ctx, e, folds)
	if err != nil {
		return nil, err
	}
	t := new(Tuning)
	if t.Cells, err = engine.Tune(sched.Stage(ctx, 0, grid), d.Raw, g); err != nil {
		return nil, err
	}
	choice, err := g.Choose(sched.Stage(ctx, grid, search), d.Raw, t.Cells)
	if err != nil {
		return nil, err
	}
	t.Adopted, t.Chosen = adopt(e, choice), choice.Cell
	t.Best, err = w.CrossValidate(sched.Stage(ctx, search, 1), t.Adopted, g.Folds, t.Adopted.Options())
	return t, err
}

func adopt(e experiment.Experiment, choice engine.Choice) experiment.Experiment {
	e.Kernel = choice.Kernel.String()
	return withParams(e, choice.Options.Params)
}

func withParams(e experiment.Experiment, params []engine.Param) experiment.Experiment {
	for _, spec := range e.Machine.Params() {
		for _, p := range params {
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
