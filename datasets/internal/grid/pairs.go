package grid

// Pairs is the rows of a LIBSVM file: a label, then index:value pairs.
type Pairs struct {
	Labels    Column
	Lines     []int
	Ends      []int // of each row, in indices and values
	Indices   []int32
	Values    []float64
	Top       int   // the highest index, or −1
	ZeroLine  int   // the first line with index 0, or 0
	NonFinite []int // rows
}

// Base returns the index of the first feature.
func (f *Pairs) Base() int {
	if f.ZeroLine > 0 {
		return 0
	}
	return 1
}

// Dense lays the given rows out one after another. An index goes to the coordinate that place gives it, if not −1.
func (f *Pairs) Dense(rows []int, dim int, place func(index int) int) []float64 {
	values := make([]float64, len(rows)*dim)
	for k, i := range rows {
		start, out := 0, values[k*dim:(k+1)*dim]
		if i > 0 {
			start = f.Ends[i-1]
		}
		for e := start; e < f.Ends[i]; e++ {
			if j := place(int(f.Indices[e])); j >= 0 {
				out[j] = f.Values[e]
			}
		}
	}
	return values
}
