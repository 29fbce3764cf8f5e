package analysis

import (
	"context"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Search is what a command adds to the search of an experiment.
type Search struct {
	Folds       int  // zero for the default
	Probability bool // the model is to have probabilities, which then choose its classes
	Breadth     Breadth
	// OnePart scores the cells on one fold of the rows outside a held-out part, whose score is then the honest one.
	OnePart bool
	// Watch, unless it is nil, sees the search so far: its Cells, Adopted and Chosen. Its calls come one at a time.
	Watch func(*Tuning)
}

// Breadth says how many of a grid's cells a search fits. The empty one is full up to MostFullRows, and quick above.
type Breadth string

// The breadths.
const (
	QuickGrid Breadth = "quick" // hopeless cells are dropped early
	FullGrid  Breadth = "full"
)

// MostFullRows is the size up to which all the cells take only seconds, and one fold is too small to judge any.
const MostFullRows = 600

// Grid returns the search around e, and its data: the machine's first parameter against the kernel's,
// or alone for a kernel that has none. The cells do not depend on the values that e gives these two.
func (w *Workspace) Grid(ctx context.Context, e experiment.Experiment, s Search) (engine.Grid, *Data, error) {
	k, d, err := w.labelled(ctx, e)
	if err != nil {
		return engine.Grid{}, nil, err
	}
	o := e.Options()
	o.MaxIterations, o.Probability = sweepSteps(d.Train.Len()), s.Probability
	g, err := engine.NewGrid(k, d.Raw.WithData(d.Train.X), o)
	g.Score, g.Folds = d.Seeking(e).Sought(), d.Folds(e, s.Folds)
	g.Folds.Single = false
	g.Quick = s.Breadth == QuickGrid || s.Breadth == "" && d.Train.Len() > MostFullRows
	return g, d, err
}

// Seeking returns e with the score that a search on d should seek, unless one was chosen.
func (d *Data) Seeking(e experiment.Experiment) experiment.Experiment {
	switch {
	case e.Score != "":
	case e.Sought().OnTraining() && d.Raw.Folding(e.Folding) == datasets.Forward:
		e.Score = e.Judged() // the likeliest model fills gaps well, but may forecast nothing
	case e.Machine.Task() == engine.Novelty && e.Machine.CanBeScored(d.Raw):
		e.Score = engine.AUC // outliers are rare, so accuracy would favour finding none
	}
	return e
}

// Tuning is a finished search.
type Tuning struct {
	Cells   [][]engine.Cell       // by kernel, then by C
	Adopted experiment.Experiment // with the best cell's parameters
	Chosen  engine.Cell           // which may lie off the grid
	// Best is the cross-validation of Adopted, as a fit makes it: without the search's cap on the solver's steps.
	Best *Score
	// Sample is the rows that a search on one part saw, or else zero. Best is then Nested too.
	Sample int
	Growth *Growth // for a table that is too large for an exact fit

	// The rest is nil unless it was asked for.
	Nested    *Score      // of the whole search
	Final     *Assessment // of Adopted, fitted to every row
	Roughness *Roughness
}

// Tune searches e's grid, and chooses the best cell.
func (w *Workspace) Tune(ctx context.Context, e experiment.Experiment, s Search) (*Tuning, error) {
	const searching = 0.8
	g, d, err := w.Grid(ctx, e, s)
	if err != nil {
		return nil, err
	}
	if s.OnePart || d.IsTooLarge(e) {
		return w.tuneLarge(ctx, e, s)
	}
	t, err := search(sched.Stage(ctx, 0, searching), d.Seeking(e), g, d.Raw, s.Watch)
	if err != nil {
		return nil, err
	}
	o := t.Adopted.Options()
	o.Probability = s.Probability
	t.Best, err = w.CrossValidate(sched.Stage(ctx, searching, 1), t.Adopted, g.Folds, o)
	return t, err
}

func search(ctx context.Context, e experiment.Experiment, g engine.Grid, data datasets.Set, watch func(*Tuning)) (*Tuning, error) {
	tuning := func(cells [][]engine.Cell, best engine.Cell) *Tuning {
		adopted := e.WithParams(g.Adopt(best).Options.Params...)
		adopted.Kernel = best.Kernel.String()
		return &Tuning{Cells: cells, Adopted: adopted, Chosen: best}
	}
	if watch != nil {
		g.Watch = func(cells [][]engine.Cell, best engine.Cell) { watch(tuning(cells, best)) }
	}
	cells, choice, err := g.Search(ctx, data)
	if err != nil {
		return nil, err
	}
	return tuning(cells, choice.Cell), nil
}

// Nested scores the whole search: each fold is predicted by the best cell of a search on the other folds.
// With single, only one fold is.
func (w *Workspace) Nested(ctx context.Context, e experiment.Experiment, s Search, single bool) (*Score, error) {
	g, d, err := w.Grid(ctx, e, s)
	if err != nil {
		return nil, err
	}
	g.Folds.Single = single
	v, err := engine.Nested(ctx, d.Raw, g)
	if err != nil {
		return nil, err
	}
	return newValidatedScore(d.Seeking(e), d, v), nil
}

// NestsOnce reports whether repeating a search for each fold would take too long to do unasked.
func (d *Data) NestsOnce(s Search) bool {
	const mostRows, mostValues, mostFolds = 1000, 200_000, 10
	return d.Train.Len() > mostRows || d.Train.X.Bytes()/8 > mostValues || s.Folds > mostFolds
}

// sweepSteps caps each fit of a sweep, so that a hopeless corner does not take most of its time.
func sweepSteps(points int) int { return 100 * max(points, 1000) }
