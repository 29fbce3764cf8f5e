package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"kernellab/datasets"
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
}

func (c Cell) merit() float64 { return c.ScoreName.merit(c.Score) }

// Tune cross-validates every cell of the grid on unscaled data, and returns the cells by kernel, then by C.
// A cell is what [Validate] gives for it alone. Tune fails only if no cell can be fitted.
func Tune(ctx context.Context, data datasets.Set, g Grid) ([][]Cell, error) {
	if len(g.Kernels) == 0 || len(g.Values) == 0 || !slices.IsSorted(g.Values) {
		return nil, errors.New("a grid needs a kernel, and values of C in ascending order")
	}
	g.Options.MaxIterations = cmp.Or(g.Options.MaxIterations, max(100_000, 100*data.Len()))
	g.Options.Trace = nil
	cells, score := make([][]Cell, len(g.Kernels)), g.score()
	var err error
	if score.OnTraining() {
		err = g.withLikelihood(ctx, data, func(s likelihoodSearch) error { return s.fill(ctx, g, cells) })
	} else {
		kept := ownPairs
		if score == Accuracy || score == BalancedAccuracy {
			kept = noPairs
		}
		err = crossValidate(ctx, data, g, kept, func(kernel, at int, v *Validation, fault error) {
			cell := Cell{Kernel: g.Kernels[kernel], C: g.Values[at], Err: fault, ScoreName: score}
			cells[kernel] = append(cells[kernel], cell.with(v))
		})
	}
	if err != nil {
		return cells, err
	}
	kernel, c := Best(cells)
	return cells, cells[kernel][c].Err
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

// Best returns the place of the cell with the best score, skipping kernels that have none yet. Among
// equals it takes the one with the best neighbours, which lies inside a plateau and
// not on its edge; then the earliest kernel and the smallest C.
func Best(cells [][]Cell) (kernel, c int) {
	var best []float64
	for i, row := range cells {
		for j, cell := range row {
			around := 0.0
			for _, step := range [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
				if a, b := i+step[0], j+step[1]; a >= 0 && a < len(cells) && b >= 0 && b < len(cells[a]) {
					around += cells[a][b].merit()
				}
			}
			// Twelve digits, so that the order of a sum never settles a tie.
			rank := []float64{significant(cell.merit(), 12), significant(around, 12)}
			if cell.Err == nil && slices.Compare(rank, best) > 0 {
				best, kernel, c = rank, i, j
			}
		}
	}
	return kernel, c
}
