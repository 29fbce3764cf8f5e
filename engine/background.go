package engine

import (
	"math/rand/v2"
	"slices"

	"kernellab/datasets"
)

// A one-class model has no wrong answers to be scored against. So it is scored on telling real rows from a
// background of points spread evenly over their box: a good model holds most rows in a small region.

// boxed is objects that have a box around them.
type boxed interface {
	// background returns n random points from the box, which is made a tenth wider on each side.
	background(n int, seed uint64) datasets.Data
}

// backgroundOf returns nil where the machine needs no background, or the data has none.
func backgroundOf(m Machine, data datasets.Data, n int, seed uint64) datasets.Data {
	x, _ := objectsOf(data)
	if box, ok := x.(boxed); ok && m.Task() == Novelty && data.Len() > 0 {
		return box.background(n, seed)
	}
	return nil
}

func (p densePoints) background(n int, seed uint64) datasets.Data {
	low, high := slices.Clone(p.Row(0)), slices.Clone(p.Row(0))
	for at, v := range p.Values {
		j := at % p.Dim
		low[j], high[j] = min(low[j], v), max(high[j], v)
	}
	rng, points := rand.New(rand.NewPCG(seed, 1)), datasets.Points{Dim: p.Dim, Values: make([]float64, n*p.Dim)}
	for at := range points.Values {
		j := at % p.Dim
		points.Values[at] = low[j] + (high[j]-low[j])*(1.2*rng.Float64()-0.1)
	}
	return points
}

// background is as for dense points while those are few. Beyond that, it moves each non-zero of a random row to a random coordinate.
func (p sparsePoints) background(n int, seed uint64) datasets.Data {
	const denseCells = 1 << 20
	if max(n, p.Len())*p.Dim <= denseCells {
		return densePoints{p.Dense()}.background(n, seed)
	}
	rng, points := rand.New(rand.NewPCG(seed, 1)), datasets.Sparse{Dim: p.Dim, Base: p.Base, Starts: []int{0}}
	for range n {
		_, values := p.Row(rng.IntN(p.Len()))
		indices := make([]int32, len(values))
		for k := range indices {
			indices[k] = rng.Int32N(int32(p.Dim))
		}
		slices.Sort(indices)
		indices = slices.Compact(indices)
		points.Indices, points.Values = append(points.Indices, indices...), append(points.Values, values[:len(indices)]...)
		points.Starts = append(points.Starts, len(points.Values))
	}
	return points
}

// background shuffles the characters of random texts.
func (t textObjects) background(n int, seed uint64) datasets.Data {
	rng, texts := rand.New(rand.NewPCG(seed, 1)), make(datasets.Texts, n)
	for i := range texts {
		characters := []rune(t.Texts[rng.IntN(t.Len())])
		rng.Shuffle(len(characters), func(a, b int) { characters[a], characters[b] = characters[b], characters[a] })
		texts[i] = string(characters)
	}
	return texts
}

// withBackground returns e with its background as further rows, of the class of outliers.
func (e *Evaluation) withBackground() *Evaluation {
	if e.background == nil {
		return e
	}
	both := &Evaluation{classes: e.classes, Y: slices.Concat(e.Y, make([]int, len(e.background)))}
	both.Class, both.Decision = slices.Clone(e.Class), slices.Concat(e.Decision, e.background)
	for _, f := range e.background {
		both.Class = append(both.Class, int(max(signOf(f), 0)))
	}
	return both
}
