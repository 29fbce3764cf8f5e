package datasets

import "slices"

// Data is a list of objects that a kernel can compare: [Points], [Sparse], [Texts] or [Matrix].
type Data interface {
	Kind() Kind
	Len() int
	// Subset returns the given rows, in the given order, as the same kind of data.
	Subset(rows []int) Data
	// Compare orders two rows by their content, so that results need not depend on a file's order.
	Compare(i, j int) int
	// Bytes returns about how much memory the rows take.
	Bytes() int
}

// Kind names one of the types of [Data], as a saved model does.
type Kind string

// The kinds.
const (
	KindDense  Kind = ""
	KindSparse Kind = "sparse"
	KindTexts  Kind = "texts"
	KindMatrix Kind = "matrix"
)

// HasCoordinates reports whether the objects are points, dense or sparse.
func (k Kind) HasCoordinates() bool { return k == KindDense || k == KindSparse }

// Kind returns [KindDense].
func (Points) Kind() Kind { return KindDense }

// Kind returns [KindSparse].
func (Sparse) Kind() Kind { return KindSparse }

// Kind returns [KindTexts].
func (Texts) Kind() Kind { return KindTexts }

// Kind returns [KindMatrix].
func (Matrix) Kind() Kind { return KindMatrix }

// Subset is [Points.Select] for [Data].
func (p Points) Subset(rows []int) Data { return p.Select(rows) }

// Compare orders two points by their coordinates.
func (p Points) Compare(i, j int) int { return slices.Compare(p.Row(i), p.Row(j)) }

// Bytes returns the memory that the coordinates take.
func (p Points) Bytes() int { return 8 * len(p.Values) }
