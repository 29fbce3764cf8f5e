package engine

import (
	"cmp"
	"context"
	"slices"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// measuredPoints is points whose distances, or products, have all been worked out once, in single precision.
// The rough fits of a search share them across kernels and folds. A kernel value then costs the same in any dimension.
type measuredPoints struct {
	objects           // all the points, in the order of the table
	table   []float32 // a row for each point
	places  []int     // of these points in the table
}

// sharedMeasure returns the one term from which all the kernels follow, or nil if there is none, or it costs little.
func sharedMeasure(kernels []Kernel, s datasets.Set) *term {
	const fewCoordinates = 24
	var shared *term
	for _, k := range kernels {
		if k.root == nil || k.linear() || !k.Suits(datasets.KindPoints) || s.Dim() < fewCoordinates {
			return nil
		}
		for _, t := range k.computable().root.leaves() {
			shared = cmp.Or(shared, t)
			if t.kind == goTerm || t.kind == coordinateTerm ||
				t.kind == familyTerm && t.family.ownMeasure != nil || t.measure() != shared.measure() {
				return nil
			}
		}
	}
	if shared == nil {
		return nil
	}
	return &term{kind: measureTerm, name: map[vec.Measure]string{vec.Dot: "dot", vec.Dist2: "dist2", vec.L1: "l1"}[shared.measure()]}
}

func measuredBytes(points int) int64 { return 4 * int64(points) * int64(points) }

// measured fills the table, in an order in which the rows of a fit lie close together. The caller reserves its memory.
func measured(ctx context.Context, measure *term, s datasets.Set) (datasets.Data, error) {
	order, n := slices.Concat(s.SortedRows()...), s.Len()
	sorted, err := objectsOf(s.X.Subset(order))
	if err != nil {
		return nil, err
	}
	source, err := sorted.gram(ctx, Kernel{measure}, sorted)
	if err != nil {
		return nil, err
	}
	m := measuredPoints{sorted, make([]float32, n*n), make([]int, n)}
	for place, row := range order {
		m.places[row] = place
	}
	return m, sched.InParts(ctx, vec.Pad(n)/vec.Lanes, func(_ context.Context, part int) error {
		first := part * vec.Lanes
		end, reader := min(first+vec.Lanes, n), source.reader()
		values := make([]float64, (first+vec.Lanes)*vec.Lanes)
		at := func(i, j int) float64 { return values[j*vec.Lanes+i-first] }
		if source.shape().byRows {
			at = func(i, j int) float64 { return values[(i-first)*(first+vec.Lanes)+j] }
			for i := first; i < end; i++ {
				reader.row(i, 0, values[(i-first)*(first+vec.Lanes):][:first+vec.Lanes])
			}
		} else {
			for j := 0; j < end; j += batch {
				reader.block(j, first, values[j*vec.Lanes:min(j+batch, end)*vec.Lanes])
			}
		}
		for j := range end {
			for i := max(first, j); i < end; i++ {
				v := float32(at(i, j))
				m.table[i*n+j], m.table[j*n+i] = v, v
			}
		}
		return nil
	})
}

// Kind is that of points without a block of coordinates.
func (m measuredPoints) Kind() datasets.Kind  { return datasets.KindSparse }
func (m measuredPoints) Len() int             { return len(m.places) }
func (m measuredPoints) Bytes() int           { return 8 * len(m.places) }
func (m measuredPoints) Compare(i, j int) int { return cmp.Compare(m.places[i], m.places[j]) }

func (m measuredPoints) Subset(rows []int) datasets.Data {
	m.places = selected(m.places, len(m.places), rows)
	return m
}

func (m measuredPoints) check() error          { return nil }
func (m measuredPoints) describe(i int) string { return m.objects.describe(m.places[i]) }

func (m measuredPoints) index(one objects) int {
	if wanted, ok := one.(measuredPoints); ok {
		return slices.Index(m.places, wanted.places[0])
	}
	return -1
}

func (m measuredPoints) gram(_ context.Context, k Kernel, z objects) (gramSource, error) {
	other, ok := z.(measuredPoints)
	if !ok {
		return nil, errOtherPoints(m, z)
	}
	l := tableLeaf{m.table, m.objects.Len(), [2][]int{m.places, other.places}}
	return newLeafSource(k, m, other, 1, func(*term) (leaf, error) { return l, nil })
}

type tableLeaf struct {
	table  []float32
	width  int
	places [2][]int
}

func (l tableLeaf) at(i, j int) float64 {
	return float64(l.table[l.places[rowSide][i]*l.width+l.places[columnSide][j]])
}

func (l tableLeaf) scanner(s side, members []int) scanner {
	places := selected(l.places[s], len(l.places[s]), members)
	return func(other, from int, out []float64) {
		row := l.table[l.places[s.other()][other]*l.width:][:l.width]
		for k, place := range places[from:][:len(out)] {
			out[k] = float64(row[place])
		}
	}
}
