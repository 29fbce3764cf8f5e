package analysis

import (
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

// Sweep is Tune for a viewer: it passes each state to show, the curve first and then the grid
// a column at a time. Each piece is cached, so an interrupted sweep loses little.
func (w *Workspace) Sweep(ctx context.Context, e experiment.Experiment, folds int, show func(*Sweep)) (*Sweep, error) {
	g, d, err := w.Grid(ctx, e, Search{Folds: folds})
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

	var mu sync.Mutex
	done, work := 0, len(places)+len(g.Values)*len(g.Kernels)
	err = sched.Parallel(sched.WithProgress(ctx, nil), len(places)+len(g.Kernels), func(own context.Context, task int) (err error) {
		var point CurvePoint
		var column []engine.Cell
		i := task - len(places)
		if i < 0 {
			point, err = w.validatePoint(own, places[task], g, d)
		} else {
			column, err = w.validateColumn(own, e, g, i, d)
		}
		if stopped := sched.Checkpoint(own); stopped != nil {
			return stopped
		}
		mu.Lock()
		defer mu.Unlock()
		out.Curve, out.Cells = slices.Clone(out.Curve), slices.Clone(out.Cells)
		switch {
		case err != nil:
			out.Gap = err // an overflow at one end of the sweep leaves a gap
		case i < 0:
			point.X = out.Curve[task].X
			out.Curve[task], out.Baseline = point, point.baseline
		default:
			out.Cells[i] = column
		}
		done += max(len(column), 1)
		sched.Report(ctx, float64(done)/float64(work))
		if out.Gap == nil {
			show(new(out))
		}
		return nil
	})
	if err == nil && !slices.ContainsFunc(out.Cells, func(column []engine.Cell) bool { return column != nil }) {
		err = out.Gap
	}
	if err != nil {
		return &out, err
	}
	out.Choice, err = w.choose(ctx, &out, d)
	return &out, err
}

// NestedSweep is Nested for the search that Sweep makes, and is cached.
func (w *Workspace) NestedSweep(ctx context.Context, e experiment.Experiment, folds int) (*Score, error) {
	type key sweepKey
	return Cached(ctx, w, e.Source, key{experiment: e, folds: folds}, func() (*Score, error) {
		return w.Nested(ctx, e, Search{Folds: folds}, false)
	})
}

// choose goes on from the grid to the parameters that it leaves out.
func (w *Workspace) choose(ctx context.Context, s *Sweep, d *Data) (*engine.Cell, error) {
	type key sweepKey
	e := s.Experiment
	return Cached(ctx, w, e.Source, key{experiment: e, folds: s.Grid.Folds.K}, func() (*engine.Cell, error) {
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
	column     bool
}

func (w *Workspace) validatePoint(ctx context.Context, e experiment.Experiment, g engine.Grid, d *Data) (CurvePoint, error) {
	return Cached(ctx, w, e.Source, sweepKey{e, g.Folds.K, false}, func() (CurvePoint, error) {
		g.Kernels, g.Values = []engine.Kernel{experiment.Kernel(e.Kernel)}, []float64{e.MainValue()}
		cells, err := engine.Tune(ctx, d.Raw, g)
		if err != nil {
			return CurvePoint{}, err
		}
		if g.Score.OnTraining() {
			return CurvePoint{Train: math.NaN(), Validated: cells[0][0].Score, Spread: math.NaN(), baseline: math.NaN()}, nil
		}
		o := e.Options()
		o.MaxIterations = g.Options.MaxIterations
		fit, err := w.FitWith(ctx, e, o)
		if err != nil {
			return CurvePoint{}, err
		}
		return CurvePoint{Train: fit.Trained, Validated: cells[0][0].Score, Spread: cells[0][0].Spread, baseline: cells[0][0].Baseline}, nil
	})
}

func (w *Workspace) validateColumn(ctx context.Context, e experiment.Experiment, g engine.Grid, i int, d *Data) ([]engine.Cell, error) {
	g.Kernels = g.Kernels[i : i+1]
	e = e.WithMainValue(g.Values[0]) // a column is the same whatever the experiment's own value
	e.Kernel = g.Kernels[0].String()
	return Cached(ctx, w, e.Source, sweepKey{e, g.Folds.K, true}, func() ([]engine.Cell, error) {
		cells, err := engine.Tune(ctx, d.Raw, g)
		if err != nil {
			return nil, err
		}
		return cells[0], nil
	})
}
