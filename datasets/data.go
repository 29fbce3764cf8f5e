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
	KindPoints Kind = ""
	KindSparse Kind = "sparse"
	KindTexts  Kind = "texts"
	KindMatrix Kind = "matrix"
)

// Compared returns the kind as a kernel sees it, to which sparse points are points like any other.
func (k Kind) Compared() Kind {
	if k == KindSparse {
		return KindPoints
	}
	return k
}

// String names the objects, for a sentence.
func (k Kind) String() string {
	switch k {
	case KindTexts:
		return "texts"
	case KindMatrix:
		return "the rows of a kernel matrix"
	}
	return "points with coordinates"
}

// Kind returns [KindPoints].
func (Points) Kind() Kind { return KindPoints }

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
