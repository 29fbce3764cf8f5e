package engine

import (
	"cmp"
	"context"
	"errors"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// Choice is the answer of a search: what to fit, and the score that it got.
type Choice struct {
	Kernel  Kernel
	Options Options
	Cell    Cell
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
	stages := []func(context.Context, datasets.Set, Cell) (Cell, error){g.findPeriods, g.searchFurther}
	switch {
	case !g.Options.Machine.CanBeScored(data):
		stages = nil
	case g.score().OnTraining():
		stages[1] = g.climb
	case g.Options.Machine.Solution().HasStd:
		stages = append(stages, g.tryLikeliest, g.findAmplitude)
	}
	for at := 0; at < len(stages) && err == nil; at++ {
		best, err = stages[at](sched.Stage(ctx, ratio(at, len(stages)), ratio(at+1, len(stages))), data, best)
	}
	if err != nil {
		return Choice{}, err
	}
	o := g.Options.withFirstParam(best.C)
	if best.Amplitude != 0 {
		o = o.with(amplitudeName, best.Amplitude)
	}
	return Choice{best.Kernel, o, best}, nil
}

func better(a, b Cell) Cell {
	if b.Err == nil && (a.Err != nil || b.merit() > a.merit()) {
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
		found, err := g.bestAlong(ctx, data, k, i)
		if err != nil {
			return best, err
		}
		if found.Err != nil {
			continue
		}
		k = found.Kernel
		again, err := g.bestAlong(ctx, data, k, 0)
		if err != nil {
			return best, err
		}
		best = better(better(best, found), again)
	}
	return best, nil
}

func (g Grid) searchFurther(ctx context.Context, data datasets.Set, best Cell) (Cell, error) {
	further := best.Kernel.furtherParams()
	for at, i := range further {
		found, err := g.bestAlong(sched.Stage(ctx, ratio(at, len(further)), ratio(at+1, len(further))), data, best.Kernel, i)
		if err != nil {
			return best, err
		}
		best = better(best, found)
	}
	return best, nil
}

// tryLikeliest also scores the peak of the likelihood, where a series is to be forecast. That finds what
// no grid can in a kernel of several parts, and it often forecasts well, but only the folds can tell.
func (g Grid) tryLikeliest(ctx context.Context, data datasets.Set, best Cell) (Cell, error) {
	if data.Folding(g.Folds.Folding) != datasets.Forward {
		return best, nil
	}
	likeliest := g
	likeliest.Score = Likelihood
	cells, err := Tune(ctx, data, likeliest)
	var peak Choice
	if err == nil {
		peak, err = likeliest.Choose(ctx, data, cells)
	}
	if err != nil {
		return best, unlessKernelFault(err)
	}
	g.Kernels, g.Values = []Kernel{peak.Kernel}, []float64{peak.Cell.C}
	found, err := g.bestCell(ctx, data)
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
