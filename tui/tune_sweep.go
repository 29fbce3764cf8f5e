package tui

import (
	"context"
	"math"
	"slices"
	"sync"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/sched"
)

type tuneRequest struct {
	exp   experiment.Experiment // with the swept parameter at 1, so that moving it restarts nothing
	folds int
}

type tuneResult struct {
	answer
	grid  engine.Grid
	c     float64
	gap   error // why part of the grid is empty
	rows  int
	cells [][]engine.Cell // by kernel; nil until known
	curve []curvePoint    // against the parameter at c, or against C for a kernel that has none
}

type curvePoint struct {
	x, train, validated float64
}

func (curvePoint) Bytes() int { return 24 }

type gridColumn []engine.Cell

func (c gridColumn) Bytes() int { return 64 * len(c) }

func (r *tuneResult) clamp(i, j int) (int, int) {
	return min(max(i, 0), len(r.grid.Kernels)-1), min(max(j, 0), len(r.grid.Cs)-1)
}

// cell returns a place of the grid, with an accuracy of NaN until that is known.
func (r *tuneResult) cell(i, j int) engine.Cell {
	if i, j = r.clamp(i, j); r.cells[i] == nil {
		return engine.Cell{Kernel: r.grid.Kernels[i], C: r.grid.Cs[j], Accuracy: math.NaN(), Converged: true}
	}
	return r.cells[i][j]
}

func (tunePane) request(s scene) request {
	e := s.exp
	if k, err := kernelOf(e.Kernel).WithParam(0, 1); err == nil {
		e.Kernel = k.String()
	}
	return tuneRequest{e, int(s.number("folds"))}
}

func (r tuneRequest) run(ctx context.Context, b *experiment.Bench, show func(result)) (result, error) {
	g, d, err := b.Grid(ctx, r.exp, r.folds)
	if err != nil {
		return nil, err
	}
	g.Folds.K = min(r.folds, d.Train.Len())
	out := tuneResult{grid: g, c: r.exp.C, rows: d.Train.Len(), cells: make([][]engine.Cell, len(g.Kernels))}
	var places []experiment.Experiment
	for _, k := range g.Kernels {
		e := r.exp
		e.Kernel = k.String()
		if len(g.Kernels) > 1 {
			places, out.curve = append(places, e), append(out.curve, curvePoint{k.Params()[0].Value, math.NaN(), math.NaN()})
			continue
		}
		for _, e.C = range g.Cs {
			places, out.curve = append(places, e), append(out.curve, curvePoint{e.C, math.NaN(), math.NaN()})
		}
	}

	show(new(out)) // the empty axes, for data on which even one point takes a while

	// The curve comes first, then the grid a column at a time. Each piece is kept, so an interrupted sweep loses little.
	var mu sync.Mutex
	done, work := 0, len(places)+len(g.Cs)*len(g.Kernels)
	err = sched.Parallel(sched.WithProgress(ctx, nil), len(places)+len(g.Kernels), func(own context.Context, task int) (err error) {
		var point curvePoint
		var column gridColumn
		i := task - len(places)
		if i < 0 {
			point, err = validatePoint(own, b, places[task], g, d)
		} else {
			column, err = validateColumn(own, b, r.exp, g, i, d)
		}
		if stopped := sched.Checkpoint(own); stopped != nil {
			return stopped
		}
		mu.Lock()
		defer mu.Unlock()
		out.curve, out.cells = slices.Clone(out.curve), slices.Clone(out.cells)
		switch done += max(len(column), 1); {
		case err != nil:
			out.gap = err // an overflow at one end of the sweep leaves a gap
		case i < 0:
			out.curve[task].train, out.curve[task].validated = point.train, point.validated
		default:
			out.cells[i] = column
		}
		if sched.Report(ctx, float64(done)/float64(work)); out.gap == nil {
			show(new(out))
		}
		return nil
	})
	if err == nil && !slices.ContainsFunc(out.cells, func(column []engine.Cell) bool { return column != nil }) {
		err = out.gap
	}
	return &out, err
}

type tuneKey struct {
	exp   experiment.Experiment
	folds int
}

func validatePoint(ctx context.Context, b *experiment.Bench, e experiment.Experiment, g engine.Grid, d *experiment.Data) (curvePoint, error) {
	return experiment.Cached(ctx, b, e.Source, tuneKey{e, g.Folds.K}, func() (curvePoint, error) {
		g.Kernels, g.Cs = []engine.Kernel{kernelOf(e.Kernel)}, []float64{e.C}
		cells, err := engine.Tune(ctx, d.Raw, g)
		if err != nil {
			return curvePoint{}, err
		}
		o := e.Options()
		o.MaxIterations = g.Options.MaxIterations
		fit, err := b.FitWith(ctx, e, o)
		if err != nil {
			return curvePoint{}, err
		}
		return curvePoint{train: fit.Accuracy(), validated: cells[0][0].Accuracy}, nil
	})
}

func validateColumn(ctx context.Context, b *experiment.Bench, e experiment.Experiment, g engine.Grid, i int, d *experiment.Data) (gridColumn, error) {
	g.Kernels = g.Kernels[i : i+1]
	e.Kernel, e.C = g.Kernels[0].String(), 0
	return experiment.Cached(ctx, b, e.Source, tuneKey{e, g.Folds.K}, func() (gridColumn, error) {
		cells, err := engine.Tune(ctx, d.Raw, g)
		if err != nil {
			return nil, err
		}
		return cells[0], nil
	})
}
