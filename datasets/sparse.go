package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Sparse is a list of points that stores only the coordinates that are not zero, a row after
// another (compressed sparse rows). Its time and memory follow their number, not Dim.
type Sparse struct {
	Dim     int
	Starts  []int   // row i lies from Starts[i] to Starts[i+1] in Indices and Values
	Indices []int32 // coordinates from 0, rising within a row
	Values  []float64
	// Base is nil, or a point that is added to every row. So a scaling can move zero and keep the rows sparse.
	Base []float64
}

// NewSparse returns the points of p without their zeros.
func NewSparse(p Points) Sparse {
	s := Sparse{Dim: p.Dim, Starts: make([]int, 1, p.Len()+1)}
	for i := range p.Len() {
		for j, v := range p.Row(i) {
			if v != 0 {
				s.Indices = append(s.Indices, int32(j))
				s.Values = append(s.Values, v)
			}
		}
		s.Starts = append(s.Starts, len(s.Values))
	}
	return s
}

// Len returns the number of points.
func (s Sparse) Len() int { return max(len(s.Starts)-1, 0) }

// Row returns the non-zeros of point i, without the Base. They share s's memory.
func (s Sparse) Row(i int) (indices []int32, values []float64) {
	from, to := s.Starts[i], s.Starts[i+1]
	return s.Indices[from:to:to], s.Values[from:to:to]
}

// Select returns a copy of the given rows, in the given order.
func (s Sparse) Select(rows []int) Sparse {
	size := 0
	for _, i := range rows {
		size += s.Starts[i+1] - s.Starts[i]
	}
	picked := Sparse{Dim: s.Dim, Base: s.Base, Starts: make([]int, 1, len(rows)+1), Indices: make([]int32, 0, size),
		Values: make([]float64, 0, size)}
	for _, i := range rows {
		indices, values := s.Row(i)
		picked.Indices = append(picked.Indices, indices...)
		picked.Values = append(picked.Values, values...)
		picked.Starts = append(picked.Starts, len(picked.Values))
	}
	return picked
}

// Subset is [Sparse.Select] for [Data].
func (s Sparse) Subset(rows []int) Data { return s.Select(rows) }

// Compare orders two points as [Points.Compare] would, so both kinds have the same folds and samples.
func (s Sparse) Compare(i, j int) int {
	a, x := s.Row(i)
	b, z := s.Row(j)
	for len(a) > 0 || len(b) > 0 {
		inFirst := len(b) == 0 || (len(a) > 0 && a[0] <= b[0])
		inSecond := len(a) == 0 || (len(b) > 0 && b[0] <= a[0])
		var first, second float64
		if inFirst {
			first, a, x = x[0], a[1:], x[1:]
		}
		if inSecond {
			second, b, z = z[0], b[1:], z[1:]
		}
		if first != second {
			return cmp.Compare(first, second)
		}
	}
	return 0
}

// Bytes returns the memory that the non-zeros take.
func (s Sparse) Bytes() int { return 8*len(s.Starts) + 12*cap(s.Values) + 8*len(s.Base) }

// Dense returns the same points with their zeros, which takes 8 × Len × Dim bytes.
func (s Sparse) Dense() Points {
	p := Points{Dim: s.Dim, Values: make([]float64, s.Len()*s.Dim)}
	for i := range s.Len() {
		indices, values := s.Row(i)
		out := p.Row(i)
		copy(out, s.Base)
		for k, j := range indices {
			out[j] += values[k]
		}
	}
	return p
}

// Check refuses points that break the rules of the type, or that are not finite.
func (s Sparse) Check() error {
	if len(s.Starts) == 0 || s.Starts[0] != 0 || !slices.IsSorted(s.Starts) || s.Starts[s.Len()] != len(s.Values) ||
		len(s.Indices) != len(s.Values) {
		return errors.New("the rows' starts must rise from 0 to the number of values, and each value needs an index")
	}
	if s.Base != nil && (len(s.Base) != s.Dim || slices.ContainsFunc(s.Base, func(v float64) bool { return !isFinite(v) })) {
		return fmt.Errorf("the base must have %d finite coordinates", s.Dim)
	}
	for i := range s.Len() {
		indices, values := s.Row(i)
		for k, j := range indices {
			if j < 0 || int(j) >= s.Dim || (k > 0 && j <= indices[k-1]) {
				return fmt.Errorf("row %d: the indices must rise, and lie from 0 to %d", i+1, s.Dim-1)
			}
			if !isFinite(values[k]) {
				return fmt.Errorf("row %d, column %d is %v: every value must be finite", i+1, j+1, values[k])
			}
		}
	}
	return nil
}
