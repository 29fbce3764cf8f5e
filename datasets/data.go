package datasets

import "slices"

// Data is a list of objects that a kernel can compare. Its kinds are [Points], [Sparse], [Texts] and [Matrix].
type Data interface {
	Len() int
	// Subset returns the given rows, in the given order, as the same kind of data.
	Subset(rows []int) Data
	// Compare orders two rows by their content, so that results need not depend on a file's order.
	Compare(i, j int) int
	// Bytes returns about how much memory the rows take.
	Bytes() int
}

// Data returns the set's objects, whatever their kind.
func (s Set) Data() Data {
	if s.Objects != nil {
		return s.Objects
	}
	return s.X
}

// WithData returns s with other objects, one for each of its rows.
func (s Set) WithData(d Data) Set {
	s.X, s.Objects = Points{}, d
	if p, dense := d.(Points); dense {
		s.X, s.Objects = p, nil
	}
	return s
}

// Subset is [Points.Select] for [Data].
func (p Points) Subset(rows []int) Data { return p.Select(rows) }

// Compare orders two points by their coordinates.
func (p Points) Compare(i, j int) int { return slices.Compare(p.Row(i), p.Row(j)) }

// Bytes returns the memory that the coordinates take.
func (p Points) Bytes() int { return 8 * len(p.Values) }
