package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Sweep is a grid search as far as it has come, with a curve of training against validated score.
type Sweep struct {
	Grid       engine.Grid
	Experiment experiment.Experiment // whose machine's first parameter the curve is at
	Rows       int
	Counts     []int // of each class
	Folding    datasets.Folding
	Baseline   float64         // of the grid's score; zero until known
	Cells      [][]engine.Cell // by kernel; nil until known
	Curve      []CurvePoint    // against the kernel's parameter, or against C for a kernel that has none
	Gap        error           // why part of the grid is empty
	// Choice is the search's answer, once the grid is full. It may lie off the grid.
	Choice *engine.Cell
}

// CurvePoint is the score at one value of a parameter. It is NaN until known.
type CurvePoint struct{ X, Train, Validated, Spread, baseline float64 }

// Sweep is Tune for a viewer: it passes each state to show, the curve first and then the grid. A full grid comes
// a column at a time. Each piece is cached, so an interrupted sweep loses little.
func (w *Workspace) Sweep(ctx context.Context, e experiment.Experiment, s Search, show func(*Sweep)) (*Sweep, error) {
	g, d, err := w.Grid(ctx, e, s)
	if err != nil {
		return nil, err
	}
	e = d.Seeking(e).WithParams(d.Params(e)[0]) // the curve needs a value
	g.Folds.K = max(min(g.Folds.K, d.Raw.MaxFolds(e.Folding)), 2)
	if err := d.CheckFolds(g.Folds); err != nil {
		return nil, err
	}
	out := Sweep{Grid: g, Experiment: e, Rows: d.Train.Len(), Cells: make([][]engine.Cell, len(g.Kernels))}
	out.Counts, out.Folding = d.Raw.Counts(), d.Raw.Folding(e.Folding)
	places := out.layOutCurve()
	show(new(out)) // the empty axes, for data on which even one point takes a while

	width := 1 // of a piece of the grid, in columns
	if g.Quick {
		width = len(g.Kernels)
	}
	var mu sync.Mutex
	update := func(change func()) {
		mu.Lock()
		defer mu.Unlock()
		out.Curve, out.Cells = slices.Clone(out.Curve), slices.Clone(out.Cells)
		change()
		if out.Gap == nil {
			show(new(out))
		}
	}
	const curve, grid = 0.25, 0.9
	err = sched.InParts(sched.Stage(ctx, 0, curve), len(places), func(own context.Context, i int) error {
		point, fault := w.validatePoint(own, places[i], g, d)
		if err := sched.Checkpoint(own); err != nil {
			return err
		}
		update(func() {
			if fault != nil {
				out.Gap = fault // an overflow at one end of the sweep leaves a gap
				return
			}
			point.X = out.Curve[i].X
			out.Curve[i], out.Baseline = point, point.baseline
		})
		return nil
	})
	if err != nil {
		return &out, err
	}
	err = sched.InParts(sched.Stage(ctx, curve, grid), len(g.Kernels)/width, func(own context.Context, i int) error {
		piece := g
		piece.Kernels = g.Kernels[i*width:][:width]
		if g.Quick {
			piece.Watch = func(cells [][]engine.Cell, _ engine.Cell) { update(func() { out.Cells = cells }) }
		}
		columns, fault := w.validateColumns(own, e, piece, d)
		if err := sched.Checkpoint(own); err != nil {
			return err
		}
		update(func() {
			out.Gap = cmp.Or(fault, out.Gap)
			copy(out.Cells[i*width:], columns)
		})
		return nil
	})
	if err == nil && !slices.ContainsFunc(out.Cells, func(column []engine.Cell) bool { return column != nil }) {
		err = out.Gap
	}
	if err != nil {
		return &out, err
	}
	out.Choice, err = w.choose(sched.Stage(ctx, grid, 1), &out, d)
	return &out, err
}

// NestedSweep is Nested for the search that Sweep makes, and is cached.
func (w *Workspace) NestedSweep(ctx context.Context, e experiment.Experiment, s Search) (*Score, error) {
	type key struct {
		sweepKey
		breadth Breadth
	}
	return Cached(ctx, w, e.Source, key{sweepKey{experiment: e, folds: s.Folds}, s.Breadth}, func() (*Score, error) {
		return w.Nested(ctx, e, s, false)
	})
}

// choose goes on from the grid to the parameters that it leaves out.
func (w *Workspace) choose(ctx context.Context, s *Sweep, d *Data) (*engine.Cell, error) {
	type key sweepKey
	e := s.Experiment
	return Cached(ctx, w, e.Source, key{e, s.Grid.Folds.K, s.Grid.Quick}, func() (*engine.Cell, error) {
		choice, err := s.Grid.Choose(ctx, d.Raw, s.Cells)
		if err != nil {
			return nil, err
		}
		return &choice.Cell, nil
	})
}

// Rating returns a cell's score.
func (s *Sweep) Rating(c engine.Cell) Rating {
	return Rating{s.Grid.Score, c.Score, c.Spread, s.Baseline, s.Folding}
}

// layOutCurve gives the curve its empty points, and returns the experiment at each.
func (s *Sweep) layOutCurve() (places []experiment.Experiment) {
	add := func(e experiment.Experiment, k engine.Kernel, x float64) {
		e.Kernel = k.String()
		places = append(places, e)
		s.Curve = append(s.Curve, CurvePoint{x, math.NaN(), math.NaN(), math.NaN(), 0})
	}
	if len(s.Grid.Kernels) == 1 {
		for _, c := range s.Grid.Values {
			add(s.Experiment.WithMainValue(c), s.Grid.Kernels[0], c)
		}
		return places
	}
	for _, k := range s.Grid.Kernels {
		add(s.Experiment, k, k.Params()[0].Value)
	}
	return places
}

type sweepKey struct {
	experiment experiment.Experiment
	folds      int
	quick      bool
}

func (w *Workspace) validatePoint(ctx context.Context, e experiment.Experiment, g engine.Grid, d *Data) (CurvePoint, error) {
	return Cached(ctx, w, e.Source, sweepKey{e, g.Folds.K, false}, func() (CurvePoint, error) {
		g.Kernels, g.Values, g.Quick = []engine.Kernel{experiment.Kernel(e.Kernel)}, []float64{e.MainValue()}, false
		cells, err := engine.Tune(sched.Stage(ctx, 0, 0.8), d.Raw, g)
		if err != nil {
			return CurvePoint{}, err
		}
		if g.Score.OnTraining() {
			return CurvePoint{Train: math.NaN(), Validated: cells[0][0].Score, Spread: math.NaN(), baseline: math.NaN()}, nil
		}
		o := e.Options()
		o.MaxIterations = g.Options.MaxIterations
		fit, err := w.FitWith(sched.Stage(ctx, 0.8, 1), e, o)
		if err != nil {
			return CurvePoint{}, err
		}
		return CurvePoint{Train: fit.Trained, Validated: cells[0][0].Score, Spread: cells[0][0].Spread, baseline: cells[0][0].Baseline}, nil
	})
}

// validateColumns takes a grid of one kernel, or a whole quick one.
func (w *Workspace) validateColumns(ctx context.Context, e experiment.Experiment, g engine.Grid, d *Data) ([][]engine.Cell, error) {
	type key sweepKey
	e = e.WithMainValue(g.Values[0]) // the cells are the same whatever the experiment's own value
	e.Kernel = g.Kernels[0].String()
	return Cached(ctx, w, e.Source, key{e, g.Folds.K, g.Quick}, func() ([][]engine.Cell, error) { return engine.Tune(ctx, d.Raw, g) })
}
