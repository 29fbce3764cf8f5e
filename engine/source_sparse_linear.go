package engine

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/descent"
	"kernellab/engine/internal/inverted"
	"kernellab/engine/internal/vec"
)

// sparseLinearSource is the Gram source of x·z on sparse points without a base.
type sparseLinearSource struct{ *leafSource }

func (s *sparseLinearSource) points(of side) sparsePoints {
	points, _ := s.objects[of].(sparsePoints)
	return points
}

func (s *sparseLinearSource) subset(rows []int, _ gramSource) gramSource {
	return &sparseLinearSource{s.square(rows)}
}

func (s *sparseLinearSource) combine(rows []int, coef []float64, columns []int) gramSource {
	w := s.points(rowSide).combination(s.lists[rowSide].pick(rows).members, coef)
	shared := *s.leafKernel
	shared.objects[rowSide] = w
	shared.leaves = []leaf{newProductLeaf([2]datasets.Sparse{w.Sparse, s.points(columnSide).Sparse})}
	return &leafSource{&shared, [2]*memberList{newMemberList([]int{0}), s.lists[columnSide].pick(columns)}}
}

// combination returns the one point Σ coef[s]·(row rows[s]).
func (p sparsePoints) combination(rows []int, coef []float64) sparsePoints {
	w := datasets.Sparse{Dim: p.Dim}
	if inverted.Direct(p.Dim, len(p.Values)) {
		sums := make([]float64, p.Dim)
		for at, i := range rows {
			indices, values := p.Row(i)
			for k, j := range indices {
				sums[j] += coef[at] * values[k]
			}
		}
		return sparsePoints{datasets.NewSparse(datasets.Points{Dim: p.Dim, Values: sums})}
	}
	sums := map[int32]float64{}
	for at, i := range rows {
		indices, values := p.Row(i)
		for k, j := range indices {
			sums[j] += coef[at] * values[k]
		}
	}
	w.Starts, w.Indices = []int{0, len(sums)}, slices.Sorted(maps.Keys(sums))
	for _, j := range w.Indices {
		w.Values = append(w.Values, sums[j])
	}
	return sparsePoints{w}
}

// fullColumns returns the coordinates that all the given rows store. Only these can lie far from zero, compared with their spread.
func (p sparsePoints) fullColumns(rows []int) []int32 {
	first, _ := p.Row(rows[0])
	full := slices.Clone(first)
	for _, i := range rows {
		indices, _ := p.Row(i)
		full = slices.DeleteFunc(full, func(j int32) bool {
			_, stored := slices.BinarySearch(indices, j)
			return !stored
		})
	}
	return full
}

// centre moves only the full columns, so that the points stay sparse.
func (s *sparseLinearSource) centre() func(i int) float64 {
	members := s.lists[rowSide].members
	full := s.points(rowSide).fullColumns(members)
	if len(full) == 0 {
		return func(int) float64 { return 0 }
	}
	x := sparsePoints{s.points(rowSide).Select(members)}
	shifts := make([]float64, x.Len())
	for _, j := range full {
		mean := 0.0
		for i := range x.Len() {
			mean += x.coordinate(i, int(j)) / float64(x.Len())
		}
		for i := range x.Len() {
			indices, values := x.Row(i)
			at, _ := slices.BinarySearch(indices, j)
			values[at] -= mean
			shifts[i] += values[at] * mean
		}
	}
	s.leafSource = newSparseSource(s.kernel, x, x)
	s.traits.linear = true
	return func(i int) float64 { return shifts[i] }
}

func (s *sparseLinearSource) solveHinge(ctx context.Context, y, c []float64, tolerance float64, beta []float64) error {
	x, members := s.points(rowSide), s.lists[rowSide].members
	const small = 1024 // SMO holds every column of such a problem
	if len(members) <= small {
		return nil
	}
	return descent.Solve(ctx, x.Sparse, members, y, c, tolerance, beta)
}

// weightVector sums the full columns about the first point, as for dense points.
func (p sparsePoints) weightVector(coef []float64) []float64 {
	w, origin := make([]float64, p.Dim), make([]float64, p.Dim)
	for _, j := range p.fullColumns(spreadRows(p.Len(), p.Len())) {
		origin[j] = p.coordinate(0, int(j)) - p.base(int(j))
	}
	for i, c := range coef {
		indices, values := p.Row(i)
		for k, j := range indices {
			w[j] += c * (values[k] - origin[j])
		}
	}
	if sum := floats.Sum(coef); math.Abs(sum) > 1e-11*floats.Norm(coef, 1) {
		floats.AddScaled(w, sum, origin)
		floats.AddScaled(w[:len(p.Base)], sum, p.Base)
	}
	return w
}

func (p sparsePoints) products(weights []float64) func(first int, out []float64) {
	atBase := make([]float64, len(weights)/p.Dim)
	for v := range atBase {
		atBase[v] = floats.Dot(weights[v*p.Dim:][:len(p.Base)], p.Base)
	}
	return func(first int, out []float64) {
		for lane := range min(vec.Lanes, p.Len()-first) {
			indices, values := p.Row(first + lane)
			for v, start := range atBase {
				out[v*vec.Lanes+lane] += start + denseProduct(weights[v*p.Dim:], indices, values)
			}
		}
	}
}
