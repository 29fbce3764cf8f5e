package analysis

import (
	"context"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Feature is one of a file's own columns, with the place of its coordinates in the unscaled points.
// A column of text, or a whole kernel matrix, is one feature without coordinates.
type Feature struct {
	datasets.Field
	first int
}

// featuresOf lists the columns that a schema uses. Sparse points may have millions, so they get only those that occur in x.
func featuresOf(s datasets.Schema, x datasets.Data) (features []Feature) {
	if s.Kind == datasets.KindMatrix {
		return []Feature{{Field: datasets.Field{Name: "kernel matrix"}}}
	}
	first := 0
	for _, f := range s.Fields {
		features, first = append(features, Feature{f, first}), first+f.Dim()
	}
	if sparse, ok := x.(datasets.Sparse); ok && features == nil {
		for _, j := range slices.Compact(slices.Sorted(slices.Values(sparse.Indices))) {
			if int(j) < s.Dim() {
				features = append(features, sparseFeature(s, int(j)))
			}
		}
	}
	return features
}

// sparseFeature names coordinate j of a schema without fields by its place in the file, which excluded features keep too.
func sparseFeature(s datasets.Schema, j int) Feature {
	before := sort.Search(len(s.Excluded), func(k int) bool { return s.Excluded[k]-k > j+1 })
	return Feature{datasets.Field{Name: "x" + strconv.Itoa(j+1+before)}, j}
}

// reserveForFeatures covers the few lists with a number for every feature.
func reserveForFeatures(ctx context.Context, s datasets.Set) (release func(), err error) {
	return sched.ReserveIfBudgeted(ctx, 64*int64(s.Dim())+2*int64(s.Data().Bytes()), "the features")
}

// at returns f's coordinates in one row, or nil for objects that have none.
func (f Feature) at(x datasets.Data, row int) []float64 {
	switch x := x.(type) {
	case datasets.Points:
		return x.Row(row)[f.first:][:f.Dim()]
	case datasets.Sparse:
		indices, values := x.Row(row)
		if k, found := slices.BinarySearch(indices, int32(f.first)); found {
			return values[k : k+1]
		}
		return []float64{0}
	}
	return nil
}

// Value writes f in one row as its file would. It is empty for a gap.
func (f Feature) Value(x datasets.Data, row int) string {
	values := f.at(x, row)
	if len(f.Categories) > 0 || f.Date || math.IsNaN(values[0]) {
		return f.Spell(values)
	}
	return f.Spell([]float64{format.Round(values[0], 6)})
}

// swapped returns some rows of x, each with f taken from the row of a donor.
func (f Feature) swapped(x datasets.Data, rows, donors []int) datasets.Data {
	switch x := x.(type) {
	case datasets.Points:
		points := x.Select(rows)
		for i, donor := range donors {
			copy(points.Row(i)[f.first:], f.at(x, donor))
		}
		return points
	case datasets.Sparse:
		points := datasets.Sparse{Dim: x.Dim, Starts: []int{0}}
		for i, row := range rows {
			indices, values := x.Row(row)
			before, _ := slices.BinarySearch(indices, int32(f.first))
			after, _ := slices.BinarySearch(indices, int32(f.first+1))
			points.Indices = append(append(append(points.Indices, indices[:before]...), int32(f.first)), indices[after:]...)
			points.Values = append(append(append(points.Values, values[:before]...), f.at(x, donors[i])[0]), values[after:]...)
			points.Starts = append(points.Starts, len(points.Values))
		}
		return points
	}
	return x.Subset(donors)
}

// numbers returns f's first coordinate in every row.
func (f Feature) numbers(x datasets.Data) []float64 {
	values := make([]float64, x.Len())
	for i := range values {
		values[i] = f.at(x, i)[0]
	}
	return values
}

// eachValue calls use with every coordinate of dense or sparse points that is neither zero nor a gap.
func eachValue(x datasets.Data, use func(row, j int, v float64)) {
	for i := range x.Len() {
		switch x := x.(type) {
		case datasets.Points:
			for j, v := range x.Row(i) {
				if v != 0 && !math.IsNaN(v) {
					use(i, j, v)
				}
			}
		case datasets.Sparse:
			indices, values := x.Row(i)
			for k, j := range indices {
				use(i, int(j), values[k])
			}
		}
	}
}

// evenSample returns at most n rows, at even steps through the sorted classes. So it does not depend on a file's order.
func evenSample(s datasets.Set, n int) []int {
	sorted := slices.Concat(s.SortedRows()...)
	rows := make([]int, min(n, len(sorted)))
	for i := range rows {
		rows[i] = sorted[(2*i+1)*len(sorted)/(2*len(rows))]
	}
	return rows
}

// wordsOf lists the words that at least two of the texts hold, the commonest first, and which texts those are.
// Texts without spaces, such as sequences, have the kernel's own pieces in place of words.
func wordsOf(ctx context.Context, k engine.Kernel, texts datasets.Texts) (words []string, holders map[string][]int, err error) {
	const most = 10_000
	spaced := rowsWhere(len(texts), func(i int) bool { return strings.Contains(texts[i], " ") })
	if 2*len(spaced) > len(texts) && k.Name() != "tfidf" { // which has words already, and emoji too
		k = experiment.Kernel("words")
	}
	release, err := sched.ReserveIfBudgeted(ctx, 64*int64(texts.Bytes()), "counting the words")
	if err != nil {
		return nil, nil, err
	}
	defer release()
	holders = map[string][]int{}
	for i, text := range texts {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, nil, err
		}
		for _, word := range k.PiecesOf(text) {
			holders[word] = append(holders[word], i)
		}
	}
	maps.DeleteFunc(holders, func(_ string, rows []int) bool { return len(rows) < 2 })
	words = slices.Sorted(maps.Keys(holders))
	slices.SortStableFunc(words, func(a, b string) int { return len(holders[b]) - len(holders[a]) })
	return words[:min(len(words), most)], holders, nil
}
