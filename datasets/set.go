package datasets

// Points is a list of points of one dimension, stored a row after another.
type Points struct {
	Dim    int
	Values []float64
}

// Len returns the number of points.
func (p Points) Len() int {
	if p.Dim == 0 {
		return 0
	}
	return len(p.Values) / p.Dim
}

// Row returns point i. It shares p's memory.
func (p Points) Row(i int) []float64 {
	return p.Values[i*p.Dim : (i+1)*p.Dim : (i+1)*p.Dim]
}

// Head returns the first n points. It shares p's memory.
func (p Points) Head(n int) Points {
	return Points{Dim: p.Dim, Values: p.Values[: n*p.Dim : n*p.Dim]}
}

// Select returns a copy of the given rows, in the given order.
func (p Points) Select(rows []int) Points {
	values := make([]float64, 0, len(rows)*p.Dim)
	for _, i := range rows {
		values = append(values, p.Row(i)...)
	}
	return Points{Dim: p.Dim, Values: values}
}

// Set is a sample of points or other objects, with classes, a numeric target or neither.
// Points are finite, except that reading with Missing "fill" leaves NaN in each gap for a [Scaler]
// to fill. Functions never change a Set they are given.
type Set struct {
	Features []string // a name for each coordinate of X; see [Set.FeatureName]
	X        Points   // empty where Objects is set
	Y        []int    // an index into Classes for each point; nil without classes
	Classes  []string // sorted, numerically when all are numbers
	Lines    []int    // each point's line in its file; nil for generated points

	Objects Data      // the rows, where they are not dense points: [Sparse], [Texts] or [Matrix]
	Target  []float64 // the number to predict for each point; nil without one
	Groups  []int     // points with the same number share a fold; nil without groups
}

// Dim returns the number of coordinates of dense or sparse points, and 0 for other objects.
func (s Set) Dim() int {
	if sparse, ok := s.Objects.(Sparse); ok {
		return sparse.Dim
	}
	return s.X.Dim
}

// FeatureName returns the name of coordinate j. Sparse points have no list of names, so theirs are x1, x2, and so on.
func (s Set) FeatureName(j int) string {
	if j < len(s.Features) {
		return s.Features[j]
	}
	return numberedName(j)
}

// Len returns the number of points.
func (s Set) Len() int {
	if s.Objects != nil {
		return s.Objects.Len()
	}
	return s.X.Len() // Data would allocate, and loops call Len
}

// Select returns a copy of the given rows. It keeps every class name, even one left without points.
func (s Set) Select(rows []int) Set {
	s = s.WithData(s.Data().Subset(rows))
	s.Y, s.Lines = pick(s.Y, rows), pick(s.Lines, rows)
	s.Target, s.Groups = pick(s.Target, rows), pick(s.Groups, rows)
	return s
}

// Counts returns the number of points in each class.
func (s Set) Counts() []int {
	counts := make([]int, len(s.Classes))
	for _, y := range s.Y {
		counts[y]++
	}
	return counts
}

func pick[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for k, i := range rows {
		picked[k] = values[i]
	}
	return picked
}
