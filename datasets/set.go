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
	X          Data
	Features   []string // a name for each coordinate of X; see [Set.FeatureName]
	Indicators []bool   // for each coordinate, whether it is a 0 or 1 that stands for a category or a gap; nil if none is

	Y       []int     // an index into Classes for each row; nil without classes
	Classes []string  // sorted, numerically when all are numbers
	Target  []float64 // the number to predict for each row; nil without one

	// Each of these has a value for every row, or is nil.
	Records []int     // the row's record in its file, from 1; dropped records count too
	Lines   []int     // the line on which that record starts
	IDs     []string  // what the file's ID column calls it
	Groups  []int     // rows with the same number share a fold
	Times   []float64 // when it happened, if the rows are a series in time
}

// Data returns X, or no points for the zero set.
func (s Set) Data() Data {
	if s.X == nil {
		return Points{}
	}
	return s.X
}

// WithData returns s with other objects, one for each of its rows.
func (s Set) WithData(x Data) Set {
	s.X = x
	return s
}

// Kind returns the kind of X.
func (s Set) Kind() Kind { return s.Data().Kind() }

// IsDense reports whether X is [Points].
func (s Set) IsDense() bool { return s.Kind() == KindPoints }

// Points returns X if it is dense, and otherwise no points.
func (s Set) Points() Points {
	points, _ := s.X.(Points)
	return points
}

// Dim returns the number of coordinates of dense or sparse points, and 0 for other objects.
func (s Set) Dim() int {
	if sparse, ok := s.X.(Sparse); ok {
		return sparse.Dim
	}
	return s.Points().Dim
}

// FeatureName returns the name of coordinate j. Sparse points have no list of names, so theirs are x1, x2, and so on.
func (s Set) FeatureName(j int) string {
	if j < len(s.Features) {
		return s.Features[j]
	}
	return numberedName(j)
}

// Len returns the number of rows.
func (s Set) Len() int { return s.Data().Len() }

// Select returns a copy of the given rows. It keeps every class name, even one left without points.
func (s Set) Select(rows []int) Set {
	s.X, s.Y, s.Target = s.Data().Subset(rows), pick(s.Y, rows), pick(s.Target, rows)
	s.Records, s.Lines, s.IDs = pick(s.Records, rows), pick(s.Lines, rows), pick(s.IDs, rows)
	s.Groups, s.Times = pick(s.Groups, rows), pick(s.Times, rows)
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
