package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// Gram is the Gram matrix of some of a source's points, in an order that shows its structure.
type Gram struct {
	Data *Data
	Rows []int // sorted by class
	K    *mat.Dense
	// These two describe the similarities k(x, z)/√(k(x, x)·k(z, z)) between different points.
	OffDiagonal float64 // the mean weight of a row's other entries against its own
	Least       float64
	// Within and Between are the mean k within a class and between classes.
	Within, Between float64
}

// Gram returns the matrix of at most so many points, evenly spread over the classes.
func (w *Workspace) Gram(ctx context.Context, s experiment.Source, kernel string, most int) (*Gram, error) {
	type key struct {
		gramKey
		most int
	}
	return Cached(ctx, w, s, key{gramKey{source: s, kernel: kernel}, most}, func() (*Gram, error) {
		k, d, err := w.Resolve(ctx, s, kernel)
		if err != nil {
			return nil, err
		}
		sorted := slices.Concat(d.Train.SortedRows()...)
		g := &Gram{Data: d, Rows: make([]int, min(len(sorted), most))}
		for i := range g.Rows {
			g.Rows[i] = sorted[i*len(sorted)/len(g.Rows)]
		}
		if d.Train.IsDense() {
			g.orderByNearest(g.coordinateDistance, nil)
		}
		if g.K, err = engine.GramOf(ctx, k, d.Train.Data().Subset(g.Rows)); err != nil {
			return nil, err
		}
		if !d.Train.IsDense() {
			g.orderByNearest(g.featureDistance, g.swapValues)
		}
		g.measure()
		return g, nil
	})
}

// Class returns the class of a row of K.
func (g *Gram) Class(at int) int {
	if g.Data.Train.Y == nil {
		return 0
	}
	return g.Data.Train.Y[g.Rows[at]]
}

// orderByNearest orders each class so that every point is followed by its nearest, which turns speckle into bands.
// Its functions take places in Rows, and swapped may be nil.
func (g *Gram) orderByNearest(distance func(a, b int) float64, swapped func(a, b int)) {
	for at := range g.Rows {
		nearest, least, starts := at, math.Inf(1), at == 0 || g.Class(at) != g.Class(at-1)
		for next := at; next < len(g.Rows) && g.Class(next) == g.Class(at); next++ {
			d := 0.0
			if !starts {
				d = distance(at-1, next)
			} else if g.Data.Train.IsDense() {
				d = g.Data.Train.Points().Row(g.Rows[next])[0] // a walk that starts at one end need not jump back
			}
			if d < least {
				nearest, least = next, d
			}
		}
		g.Rows[at], g.Rows[nearest] = g.Rows[nearest], g.Rows[at]
		if swapped != nil {
			swapped(at, nearest)
		}
	}
}

// coordinateDistance takes a few coordinates, which are enough for an order however many there are.
func (g *Gram) coordinateDistance(a, b int) float64 {
	x := g.Data.Train.Points()
	return floats.Distance(x.Row(g.Rows[a])[:min(x.Dim, 64)], x.Row(g.Rows[b])[:min(x.Dim, 64)], 1)
}

func (g *Gram) featureDistance(a, b int) float64 { return g.K.At(a, a) + g.K.At(b, b) - 2*g.K.At(a, b) }

func (g *Gram) swapValues(a, b int) {
	first, second := g.K.RawRowView(a), g.K.RawRowView(b)
	for j := range first {
		first[j], second[j] = second[j], first[j]
	}
	for i := range g.Rows {
		row := g.K.RawRowView(i)
		row[a], row[b] = row[b], row[a]
	}
}

func (g *Gram) measure() {
	var sums, counts [2]float64
	g.Least = math.Inf(1)
	for i := range g.Rows {
		for j, v := range g.K.RawRowView(i) {
			if i == j {
				continue
			}
			across := 0
			if g.Class(i) != g.Class(j) {
				across = 1
			}
			sums[across], counts[across] = sums[across]+v, counts[across]+1
			if v == 0 {
				g.Least = min(g.Least, 0) // also for a text without pieces, whose own value is zero
				continue
			}
			similarity := v / math.Sqrt(g.K.At(i, i)) / math.Sqrt(g.K.At(j, j))
			g.OffDiagonal, g.Least = g.OffDiagonal+math.Abs(similarity), min(g.Least, similarity)
		}
	}
	g.OffDiagonal /= float64(len(g.Rows))
	g.Within, g.Between = sums[0]/counts[0], sums[1]/counts[1]
}
