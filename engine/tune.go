package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// Cell is the cross-validation of one kernel at one value of the machine's first parameter.
type Cell struct {
	Kernel    Kernel
	C         float64
	Accuracy  float64 // over every row, each predicted by the model that did not see it; zero for regression
	Converged bool    // in every fold
	// Err is why this cell could not be fitted, such as an overflow. Its scores are then zero.
	Err error

	ScoreName Score
	Score     float64 // over every row, like Accuracy
	Spread    float64 // the standard deviation of the score over the folds; zero where no fold has one
	Amplitude float64 // the best one for a Gaussian process; zero where it is not known
	Baseline  float64 // the score of answers that ignore the features

	Folds int // that the score comes from; 1 for the likelihood, and 0 for a cell that was not tried, whose score is NaN
	// Dropped says that a quick search gave the cell up, or never tried it. Its score is then rough, or from some folds only.
	Dropped bool
}

func (c Cell) merit() float64 { return c.ScoreName.merit(c.Score) }

// rank has twelve digits, so that the order of a sum never settles a tie.
func (c Cell) rank() float64 { return significant(c.merit(), 12) }

// Tune cross-validates the cells of the grid on unscaled data, and returns them by kernel, then by C.
// Unless the grid is Quick, a cell is what [Validate] gives for it alone. Tune fails only if no cell can be fitted.
func Tune(ctx context.Context, data datasets.Set, g Grid) ([][]Cell, error) {
	if len(g.Kernels) == 0 || len(g.Values) == 0 || !slices.IsSorted(g.Values) {
		return nil, errors.New("a grid needs a kernel, and values of C in ascending order")
	}
	g.Options.MaxIterations = cmp.Or(g.Options.MaxIterations, max(100_000, 100*data.Len()))
	g.Options.Trace, g.Options.trial = nil, true
	search := g.validateCells
	if g.score().OnTraining() {
		search = g.likelyCells
	}
	cells, err := search(ctx, data)
	if err != nil {
		return nil, err
	}
	sched.Report(ctx, 1)
	kernel, c := Best(cells)
	return cells, cells[kernel][c].Err
}

func (g Grid) validateCells(ctx context.Context, data datasets.Set) ([][]Cell, error) {
	r, err := newRace(data, g)
	if err != nil {
		return nil, err
	}
	err = r.run(ctx)
	return r.cells(), err
}

// untried returns the cells before any is fitted.
func (g Grid) untried() [][]Cell {
	cells, unknown := make([][]Cell, len(g.Kernels)), math.NaN()
	for i, k := range g.Kernels {
		for _, c := range g.Values {
			cell := Cell{Kernel: k, C: c, ScoreName: g.score(), Score: unknown, Accuracy: unknown, Converged: true, Dropped: true}
			cells[i] = append(cells[i], cell)
		}
	}
	return cells
}

// show passes cells that nothing will change to the watcher, once one has a score.
func (g Grid) show(cells [][]Cell) {
	if g.Watch == nil {
		return
	}
	if kernel, c := Best(cells); !cells[kernel][c].Dropped && cells[kernel][c].Err == nil {
		g.Watch(cells, cells[kernel][c])
	}
}

// with fills in the scores of a cell that could be fitted.
func (c Cell) with(v *Validation) Cell {
	if c.Err != nil {
		return c
	}
	score := v.Score(c.ScoreName)
	if !finite(score) {
		c.Err = unsuitableError(fmt.Sprintf("the score %s has no finite value here", c.ScoreName))
		return c
	}
	c.Accuracy, c.Converged, c.Score, c.Baseline = v.Accuracy(v.Y), v.Converged, score, v.Baseline(c.ScoreName)
	if spread := v.Spread(c.ScoreName); finite(spread) {
		c.Spread = spread
	}
	return c
}

// Best returns the place of the cell with the best score, skipping dropped cells and kernels that have none yet.
// Among equals it takes the one with the best neighbours, which lies inside a plateau and
// not on its edge; then the earliest kernel and the smallest C. If no cell has a score, it takes one that failed.
func Best(cells [][]Cell) (kernel, c int) {
	var best []float64
	for i, row := range cells {
		for j, cell := range row {
			around := 0.0
			for _, step := range [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
				a, b := i+step[0], j+step[1]
				if a >= 0 && a < len(cells) && b >= 0 && b < len(cells[a]) && !cells[a][b].Dropped {
					around += cells[a][b].merit()
				}
			}
			rank := []float64{cell.rank(), significant(around, 12)}
			if cell.Err != nil {
				rank = []float64{math.Inf(-1)}
			}
			if !cell.Dropped && slices.Compare(rank, best) > 0 {
				best, kernel, c = rank, i, j
			}
		}
	}
	return kernel, c
}
