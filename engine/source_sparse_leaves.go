package engine

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/inverted"
	"kernellab/engine/internal/vec"
)

// Each measure of two sparse points is a number for each point alone, plus a sum over the coordinates that they share.

// eachRow returns a number for every point of both sides.
func eachRow(points [2]datasets.Sparse, f func(indices []int32, values []float64) float64) (numbers [2][]float64) {
	for s, x := range points {
		numbers[s] = make([]float64, x.Len())
		for i := range numbers[s] {
			numbers[s][i] = f(x.Row(i))
		}
	}
	return numbers
}

func gather(values []float64, places []int) []float64 {
	picked := make([]float64, len(places))
	for k, at := range places {
		picked[k] = values[at]
	}
	return picked
}

// productLeaf is x·z.
type productLeaf struct {
	points [2]datasets.Sparse
	own    [2][]float64 // b·x + b·b/2 for the base b; nil without one
}

func newProductLeaf(points [2]datasets.Sparse) *productLeaf {
	l := &productLeaf{points: points}
	if base := points[rowSide].Base; base != nil {
		half := floats.Dot(base, base) / 2
		l.own = eachRow(points, func(indices []int32, values []float64) float64 { return half + denseProduct(base, indices, values) })
	}
	return l
}

func denseProduct(dense []float64, indices []int32, values []float64) (sum float64) {
	for k, j := range indices {
		sum += dense[j] * values[k]
	}
	return sum
}

func (l *productLeaf) at(i, j int) (sum float64) {
	if l.own[rowSide] != nil {
		sum = l.own[rowSide][i] + l.own[columnSide][j]
	}
	first, x := l.points[rowSide].Row(i)
	second, z := l.points[columnSide].Row(j)
	for a, b := 0, 0; a < len(first) && b < len(second); {
		switch {
		case first[a] < second[b]:
			a++
		case first[a] > second[b]:
			b++
		default:
			sum += x[a] * z[b]
			a, b = a+1, b+1
		}
	}
	return sum
}

func (l *productLeaf) scanner(s side, members []int) scanner {
	index := inverted.New(l.points[s], members)
	var own []float64
	if l.own[s] != nil {
		own = gather(l.own[s], members)
	}
	return func(other, from int, out []float64) {
		if own == nil {
			clear(out)
		} else {
			vec.Shift(out, own[from:], l.own[s.other()][other])
		}
		indices, values := l.points[s.other()].Row(other)
		index.AddProducts(indices, values, 1, from, out)
	}
}

// distanceLeaf is Σ gap(xⱼ − zⱼ), for an even function that is zero at zero.
type distanceLeaf struct {
	points [2]datasets.Sparse
	gap    func(difference float64) float64 // nil for the square, which has a faster way
	own    [2][]float64                     // each point's distance from the origin
}

func absoluteGap(difference float64) float64 { return math.Abs(difference) }

// cancelled is the share of a point's own distance from the origin below which subtracting has cost
// a distance some of its digits. Such a distance is worked out again, from differences.
const cancelled = 1.0 / 16

func newDistanceLeaf(points [2]datasets.Sparse, gap func(float64) float64) *distanceLeaf {
	l := &distanceLeaf{points: points, gap: gap}
	l.own = eachRow(points, func(_ []int32, values []float64) (sum float64) {
		for _, v := range values {
			sum += l.term(v)
		}
		return sum
	})
	return l
}

func (l *distanceLeaf) term(difference float64) float64 {
	if l.gap == nil {
		return difference * difference
	}
	return l.gap(difference)
}

func (l *distanceLeaf) at(i, j int) (sum float64) {
	first, x := l.points[rowSide].Row(i)
	second, z := l.points[columnSide].Row(j)
	for a, b := 0, 0; a < len(first) || b < len(second); {
		switch {
		case b == len(second) || a < len(first) && first[a] < second[b]:
			sum += l.term(x[a])
			a++
		case a == len(first) || first[a] > second[b]:
			sum += l.term(z[b])
			b++
		default:
			sum += l.term(x[a] - z[b])
			a, b = a+1, b+1
		}
	}
	return sum
}

func (l *distanceLeaf) scanner(s side, members []int) scanner {
	index, own := inverted.New(l.points[s], members), gather(l.own[s], members)
	shared := func(x, z float64) float64 { return l.gap(x-z) - (l.gap(x) + l.gap(z)) }
	return func(other, from int, out []float64) {
		indices, values := l.points[s.other()].Row(other)
		size := l.own[s.other()][other]
		vec.Shift(out, own[from:], size)
		if l.gap != nil {
			index.AddEach(indices, values, from, out, shared)
		} else {
			index.AddProducts(indices, values, -2, from, out)
		}
		floor := cancelled * size
		for k := vec.FirstNotAbove(out, 0, floor); k < len(out); k = vec.FirstNotAbove(out, k+1, floor) {
			out[k] = l.at(inOrder(s, members[from+k], other))
		}
	}
}
