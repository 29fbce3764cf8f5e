package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
)

// sparsePoints is the kind of data that stores only the coordinates that are not zero.
type sparsePoints struct{ datasets.Sparse }

func (p sparsePoints) dim() int { return p.Dim }

func (p sparsePoints) check() error { return p.Check() }

func (p sparsePoints) base(j int) float64 {
	if p.Base == nil {
		return 0
	}
	return p.Base[j]
}

func (p sparsePoints) coordinate(i, j int) float64 {
	indices, values := p.Row(i)
	if at, stored := slices.BinarySearch(indices, int32(j)); stored {
		return values[at] + p.base(j)
	}
	return p.base(j)
}

func (p sparsePoints) moments() (mean, variance float64) {
	n, cells := float64(p.Len()), float64(p.Len())*float64(p.Dim)
	mean = (floats.SumCompensated(p.Values) + n*floats.SumCompensated(p.Base)) / cells
	square := func(v float64) float64 { return (v - mean) * (v - mean) }
	if p.Base == nil {
		variance = (cells - float64(len(p.Values))) * square(0)
	}
	absent := slices.Repeat([]float64{n}, len(p.Base))
	for k, j := range p.Indices {
		variance += square(p.Values[k] + p.base(int(j)))
		if p.Base != nil {
			absent[j]--
		}
	}
	for j, count := range absent {
		variance += count * square(p.Base[j])
	}
	return mean, variance / cells
}

// alike returns other points, dense or sparse, as sparse points with p's base.
func (p sparsePoints) alike(z objects) (sparsePoints, error) {
	if z.Kind().Compared() != datasets.KindPoints || z.dim() != p.Dim {
		return p, errOtherPoints(p, z)
	}
	if dense, ok := z.(densePoints); ok {
		if p.Base != nil {
			dense.Values = slices.Clone(dense.Values)
			for i := range dense.Len() {
				floats.Sub(dense.Row(i), p.Base)
			}
		}
		sparse := datasets.NewSparse(dense.Points)
		sparse.Base = p.Base
		return sparsePoints{sparse}, nil
	}
	other, _ := z.(sparsePoints)
	if !slices.Equal(other.Base, p.Base) {
		return p, errors.New("sparse points can be compared only with others that were scaled alike")
	}
	return other, nil
}

func (p sparsePoints) gram(_ context.Context, k Kernel, z objects) (gramSource, error) {
	other, err := p.alike(z)
	if err != nil {
		return nil, err
	}
	k, p.Sparse, other.Sparse = asRBF(k, p.Sparse, other.Sparse)
	source := newSparseSource(k, p, other)
	if k.linear() && p.Base == nil {
		source.traits.linear = true
		return &sparseLinearSource{source}, nil
	}
	return source, nil
}

func newSparseSource(k Kernel, x, z sparsePoints) *leafSource {
	cost := len(x.Values) / max(x.Len(), 1)
	if !k.hasSpec() {
		cost = x.Dim
	}
	source, _ := newLeafSource(k, x, z, cost, func(t *term) (leaf, error) { return sparseLeaf(t, x, z), nil })
	return source
}

func sparseLeaf(t *term, x, z sparsePoints) leaf {
	points := [2]datasets.Sparse{x.Sparse, z.Sparse}
	switch {
	case t.kind == goTerm:
		return pairLeaf(func(i, j int) float64 {
			return t.function.call(x.Select([]int{i}).Dense().Values, z.Select([]int{j}).Dense().Values)
		})
	case t.is("x"):
		return pairLeaf(func(i, _ int) float64 { return x.coordinate(i, t.index) })
	case t.is("z"):
		return pairLeaf(func(_, j int) float64 { return z.coordinate(j, t.index) })
	case t.learned.Units != nil:
		return pairLeaf(func(i, j int) float64 {
			a, b := x.Select([]int{i}).Dense(), z.Select([]int{j}).Dense()
			gap, sum := t.family.gap(t.params), 0.0
			for d, v := range a.Values {
				sum += gap((v - b.Values[d]) * unit(t.learned.Units, d))
			}
			return sum
		})
	case t.kind == familyTerm && t.family.gap != nil:
		return newDistanceLeaf(points, t.family.gap(t.params))
	case t.kind == familyTerm && t.family.layers > 0:
		return newNetworkLeaf(points, t.family.layers)
	case t.measure() == vec.Dot:
		return newProductLeaf(points)
	case t.measure() == vec.L1:
		return newDistanceLeaf(points, absoluteGap)
	}
	return newDistanceLeaf(points, nil)
}

func (p sparsePoints) describe(i int) string {
	indices, _ := p.Row(i)
	var words []string
	for _, j := range indices[:min(len(indices), 3)] {
		words = append(words, fmt.Sprintf("%d:%s", j+1, exact(significant(p.coordinate(i, int(j)), 4))))
	}
	if len(indices) > len(words) {
		words = append(words, "…")
	}
	return "(" + strings.Join(words, " ") + ")"
}

func (p sparsePoints) index(one objects) int {
	wanted, ok := one.(sparsePoints)
	for i := 0; ok && i < p.Len(); i++ {
		if indices, values := p.Row(i); slices.Equal(indices, wanted.Indices) && slices.Equal(values, wanted.Values) {
			return i
		}
	}
	return -1
}

// union returns point i and q's point j as short dense points: their first keep coordinates, then those that either stores.
func (p sparsePoints) union(i int, q sparsePoints, j, keep int) (x, z []float64) {
	first, _ := p.Row(i)
	second, _ := q.Row(j)
	used := slices.Concat(first, second)
	for c := range keep {
		used = append(used, int32(c))
	}
	slices.Sort(used)
	for _, c := range slices.Compact(used) {
		x, z = append(x, p.coordinate(i, int(c))), append(z, q.coordinate(j, int(c)))
	}
	return x, z
}
