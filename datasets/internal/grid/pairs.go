package grid

import (
	"context"
	"math"
	"slices"
	"sort"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/internal/base/sched"
)

// Pairs is the rows of a LIBSVM file: a label, then index:value pairs.
type Pairs struct {
	Records
	Labels   *Column
	Ends     []int     // of each row, in Indices and Values
	Indices  []int32   // rising within a row
	Values   []float64 // NaN where one is missing or infinite
	Top      int       // the highest index, or −1
	ZeroLine int       // the first line with index 0, or 0
	Gaps     []int     // the rows that hold a NaN
	Warnings []*advice.Message
}

// Base returns the index of the first feature.
func (f *Pairs) Base() int {
	if f.ZeroLine > 0 {
		return 0
	}
	return 1
}

// Grow makes room for so many more pairs. It can be stopped, which append cannot while it copies a large file.
func (f *Pairs) Grow(ctx context.Context, more int) error {
	const piece = 1 << 18
	size := len(f.Values)
	if size+more <= cap(f.Values) {
		return nil
	}
	indices, values := make([]int32, 0, 2*size+more), make([]float64, 0, 2*size+more)
	for from := 0; from < size; from += piece {
		if err := sched.Checkpoint(ctx); err != nil {
			return err
		}
		to := min(from+piece, size)
		indices, values = append(indices, f.Indices[from:to]...), append(values, f.Values[from:to]...)
	}
	f.Indices, f.Values = indices, values
	return nil
}

// Row returns the pairs of row i.
func (f *Pairs) Row(i int) (indices []int32, values []float64) {
	start := 0
	if i > 0 {
		start = f.Ends[i-1]
	}
	return f.Indices[start:f.Ends[i]], f.Values[start:f.Ends[i]]
}

// At returns the value that row i has for an index.
func (f *Pairs) At(i, index int) float64 {
	indices, values := f.Row(i)
	if k, found := slices.BinarySearch(indices, int32(index)); found {
		return values[k]
	}
	return 0
}

// Column returns the values of one index as a column.
func (f *Pairs) Column(name string, index int) *Column {
	c := &Column{Name: name}
	for i := range f.Lines {
		if v := f.At(i, index); math.IsNaN(v) {
			c.Add(cell.Cell{})
		} else {
			c.Add(cell.Cell{Form: cell.Exact, Value: v})
		}
	}
	return c
}

// Dense lays the given rows out one after another. An index goes to the coordinate that place gives it, if not −1.
func (f *Pairs) Dense(ctx context.Context, rows []int, dim int, place func(index int) int) ([]float64, error) {
	dense := make([]float64, len(rows)*dim)
	for k, i := range rows {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		indices, values := f.Row(i)
		out := dense[k*dim : (k+1)*dim]
		for e, index := range indices {
			if j := place(int(index)); j >= 0 {
				out[j] = values[e]
			}
		}
	}
	return dense, nil
}

// SortPairs puts pairs in the order of their indices.
func SortPairs(indices []int32, values []float64) {
	if !slices.IsSorted(indices) {
		sort.Sort(byIndex{indices, values})
	}
}

type byIndex struct {
	indices []int32
	values  []float64
}

func (p byIndex) Len() int           { return len(p.indices) }
func (p byIndex) Less(a, b int) bool { return p.indices[a] < p.indices[b] }
func (p byIndex) Swap(a, b int) {
	p.indices[a], p.indices[b] = p.indices[b], p.indices[a]
	p.values[a], p.values[b] = p.values[b], p.values[a]
}
