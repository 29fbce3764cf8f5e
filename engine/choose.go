package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// Choice is the answer of a search: what to fit, and the score that it got.
type Choice struct {
	Kernel  Kernel
	Options Options
	Cell    Cell
}

// Search is [Tune], and then [Grid.Choose].
func (g Grid) Search(ctx context.Context, data datasets.Set) ([][]Cell, Choice, error) {
	share := 1 / float64(1+len(g.stages(data, g.Start)))
	cells, err := Tune(sched.Stage(ctx, 0, share), data, g)
	if err != nil {
		return nil, Choice{}, err
	}
	choice, err := g.Choose(sched.Stage(ctx, share, 1), data, cells)
	return cells, choice, err
}

// Choose takes the [Best] of the cells that [Tune] gave for g on the same data. It then searches what a grid
// leaves out, one parameter at a time: a period, the first of each further named kernel, and a formula's own.
// The likelihood is cheaper, so it is maximised over all of the kernel's parameters, λ and the amplitude together.
func (g Grid) Choose(ctx context.Context, data datasets.Set, cells [][]Cell) (Choice, error) {
	kernel, c := Best(cells)
	if len(cells) == 0 || len(cells[kernel]) == 0 {
		return Choice{}, errors.New("there is no cell to choose")
	}
	best, err := cells[kernel][c], cells[kernel][c].Err
	watch := g.Watch
	g.Watch, g.Options.trial = nil, true // the later grids are not the watcher's
	stages := g.stages(data, best.Kernel)
	for at := 0; at < len(stages) && err == nil; at++ {
		best, err = stages[at](sched.Stage(ctx, ratio(at, len(stages)), ratio(at+1, len(stages))), data, best)
		if watch != nil && err == nil {
			watch(cells, best)
		}
	}
	if err != nil {
		return Choice{}, err
	}
	return g.Adopt(best), nil
}

// Adopt returns what to fit for a cell.
func (g Grid) Adopt(c Cell) Choice {
	o := g.Options.withFirstParam(c.C)
	o.trial = false
	if c.Amplitude != 0 {
		o = o.with(amplitudeName, c.Amplitude)
	}
	return Choice{c.Kernel, o, c}
}

// stage is a part of a search, which returns the best cell after it.
type stage func(ctx context.Context, data datasets.Set, best Cell) (Cell, error)

// stages lists what follows the grid, for a kernel like k.
func (g Grid) stages(data datasets.Set, k Kernel) (stages []stage) {
	if !g.Options.Machine.CanBeScored(data) {
		return nil
	}
	if slices.ContainsFunc(k.ParamSpecs(), func(s ParamSpec) bool { return s.found }) {
		stages = append(stages, g.findPeriods)
	}
	if g.score().OnTraining() {
		return append(stages, g.climb)
	}
	for _, i := range k.furtherParams() {
		stages = append(stages, func(ctx context.Context, data datasets.Set, best Cell) (Cell, error) {
			found, err := g.bestAlong(ctx, data, best.Kernel, i)
			return better(best, found), err
		})
	}
	if !g.Options.Machine.Solution().HasStd {
		return stages
	}
	if data.Folding(g.Folds.Folding) == datasets.Forward {
		stages = append(stages, g.tryLikeliest)
	}
	return append(stages, g.findAmplitude)
}

func (c Cell) beats(other Cell) bool {
	return c.Err == nil && (other.Err != nil || c.rank() > other.rank())
}

func better(a, b Cell) Cell {
	if b.beats(a) {
		return b
	}
	return a
}

// findPeriods tries the periods that the target shows. The grid's own cells mean little at a wrong
// period, so this starts from the kernel as it was given, and then searches the grid's parameter again.
func (g Grid) findPeriods(ctx context.Context, data datasets.Set, best Cell) (Cell, error) {
	k := cmp.Or(g.Start, best.Kernel)
	for i, spec := range k.ParamSpecs() {
		if !spec.found {
			continue
		}
		found, err := g.bestAlong(sched.Stage(ctx, 0, 0.5), data, k, i)
		if err != nil {
			return best, err
		}
		if found.Err != nil {
			continue
		}
		k = found.Kernel
		again, err := g.bestAlong(sched.Stage(ctx, 0.5, 1), data, k, 0)
		if err != nil {
			return best, err
		}
		best = better(better(best, found), again)
	}
	return best, nil
}

// tryLikeliest also scores the peak of the likelihood, where a series is to be forecast. That finds what
// no grid can in a kernel of several parts, and it often forecasts well, but only the folds can tell.
func (g Grid) tryLikeliest(ctx context.Context, data datasets.Set, best Cell) (Cell, error) {
	likeliest := g
	likeliest.Score = Likelihood
	_, peak, err := likeliest.Search(sched.Stage(ctx, 0, 0.9), data)
	if err != nil {
		return best, unlessKernelFault(err)
	}
	g.Kernels, g.Values = []Kernel{peak.Kernel}, []float64{peak.Cell.C}
	found, err := g.bestCell(sched.Stage(ctx, 0.9, 1), data)
	return better(best, found), err
}

func (g Grid) findAmplitude(ctx context.Context, data datasets.Set, best Cell) (Cell, error) {
	err := g.withLikelihood(ctx, data, func(s likelihoodSearch) error {
		cell, err := s.cell(ctx, best.Kernel, best.C)
		best.Amplitude = cell.Amplitude
		return err
	})
	return best, err
}

// bestAlong searches parameter i of k against the machine's first.
func (g Grid) bestAlong(ctx context.Context, data datasets.Set, k Kernel, i int) (Cell, error) {
	err := g.withScaled(ctx, data, func(scaled datasets.Set, scaler datasets.Scaler) error {
		x, err := objectsOf(scaled.X)
		if err != nil {
			return err
		}
		spec := k.ParamSpecs()[i]
		values := spec.search(searchSpace{x, scaled.Target, scaler.Divisor})
		if spec.found {
			values = append(values, k.Params()[i].Value)
		}
		g.Kernels = k.withEach(i, values)
		return nil
	})
	if err != nil {
		return Cell{}, err
	}
	return g.bestCell(ctx, data)
}

// bestCell holds its error where that lies with the kernels.
func (g Grid) bestCell(ctx context.Context, data datasets.Set) (Cell, error) {
	cells, err := Tune(ctx, data, g)
	if err != nil {
		return Cell{Err: err}, unlessKernelFault(err)
	}
	kernel, c := Best(cells)
	return cells[kernel][c], nil
}

func unlessKernelFault(err error) error {
	if isKernelFault(err) {
		return nil
	}
	return err
}
