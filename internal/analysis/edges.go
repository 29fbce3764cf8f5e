package analysis

import (
	"math"

	"kernellab/engine"
)

// Edge is an end of the grid toward which the score still improves.
type Edge struct {
	Param   string
	Largest bool
}

// Edges returns the ends at which the best cell lies and beats its inner neighbour, if valid values lie beyond them.
func (t *Tuning) Edges() (edges []Edge) {
	row, column := engine.Best(t.Cells)
	best := t.Cells[row][column]
	if best.ScoreName.OnTraining() || best.C != t.Chosen.C || best.Kernel.String() != t.Chosen.Kernel.String() {
		return nil // the search went on from the grid
	}
	along := func(spec engine.ParamSpec, value float64, line []engine.Cell, at int) {
		const rounding = 1e-9
		beats := func(c engine.Cell) bool {
			differs := math.Abs(best.Score-c.Score) > rounding*math.Abs(best.Score)
			return c.Err == nil && differs && (c.Dropped || best.ScoreName.Better(best.Score, c.Score))
		}
		switch last := len(line) - 1; {
		case last == 0 || spec.Discrete:
		case at == 0 && value > spec.Min && beats(line[1]):
			edges = append(edges, Edge{spec.Name, false})
		case at == last && value < spec.Max && beats(line[last-1]):
			edges = append(edges, Edge{spec.Name, true})
		}
	}
	if params := best.Kernel.Params(); len(params) > 0 {
		var kernels []engine.Cell
		for _, cells := range t.Cells {
			kernels = append(kernels, cells[column])
		}
		along(best.Kernel.ParamSpecs()[0], params[0].Value, kernels, row)
	}
	along(t.Adopted.MainParam(), best.C, t.Cells[row], column)
	return edges
}
