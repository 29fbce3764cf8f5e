package analysis

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
)

// ColumnTest says whether one column, or one word of some texts, differs between two samples.
type ColumnTest struct {
	Name string
	// PValue allows for the number of columns, by Holm's rule: of all that are below 0.05, none is there by chance 95 times in 100.
	PValue float64
	// Distance is the largest gap between the two samples' shares: of rows below some value, in a category, or without a value.
	Distance float64
	What     string    // the respect in which they differ most
	Values   [2]string // that, in each sample
	z        float64
}

// Differs reports whether the difference is rare by chance.
func (c ColumnTest) Differs() bool { return c.PValue <= 0.05 }

// samples is some rows with the classes 0 and 1.
type samples struct {
	datasets.Set
	sizes [2]float64
}

// testColumns compares each column of unscaled rows by itself. It needs no shuffles, so it takes any number of rows and columns.
func testColumns(ctx context.Context, k engine.Kernel, schema datasets.Schema, set datasets.Set) (tests []ColumnTest, err error) {
	s := samples{Set: set}
	s.Groups = set.Units()
	for _, side := range set.Y {
		s.sizes[side]++
	}
	var names []string
	var holders map[string][]int
	features := featuresOf(schema, set.X)
	switch x := set.X.(type) {
	case datasets.Texts:
		features = nil
		if names, holders, err = wordsOf(ctx, k, x); err != nil {
			return nil, err
		}
	case datasets.Sparse:
		counts := map[int]int{}
		eachValue(x, func(_, j int, _ float64) { counts[j]++ })
		features = slices.DeleteFunc(features, func(f Feature) bool { return !s.isCommon(float64(counts[f.first])) })
	}
	for _, word := range names {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		if s.isCommon(float64(len(holders[word]))) {
			holds := make([]float64, s.Len())
			for _, i := range holders[word] {
				holds[i] = 1
			}
			tests = append(tests, strongest(word, s.share("texts with it", holds)))
		}
	}
	for _, f := range features {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		tests = append(tests, strongest(f.Name, s.probes(f)...))
	}
	slices.SortStableFunc(tests, func(a, b ColumnTest) int { return cmp.Or(cmp.Compare(a.PValue, b.PValue), cmp.Compare(b.z, a.z)) })
	least := 0.0
	for i := range tests {
		least = max(least, min(float64(len(tests)-i)*tests[i].PValue, 1))
		tests[i].PValue = least
	}
	return tests, nil
}

// strongest lets the clearest of a column's probes speak for it, and allows for their number.
func strongest(name string, probes ...ColumnTest) ColumnTest {
	best := slices.MaxFunc(probes, func(a, b ColumnTest) int { return cmp.Compare(a.z, b.z) })
	best.Name, best.PValue = name, min(best.PValue*float64(len(probes)), 1)
	for _, p := range probes {
		best.Distance = max(best.Distance, p.Distance)
	}
	return best
}

// isCommon reports whether so many rows would give the smaller sample enough for the normal law to hold.
func (s samples) isCommon(rows float64) bool {
	const enough = 4
	return rows*min(s.sizes[0], s.sizes[1])/float64(s.Len()) >= enough
}

// probes tests each category's share. For numbers it tests the share of gaps, and the first cosines of the
// rank, as Neyman's smooth test does: one for the middle, one for the spread, and two for the shape.
func (s samples) probes(f Feature) (probes []ColumnTest) {
	marks := make([]float64, s.Len())
	for c, category := range f.Categories {
		for i := range marks {
			marks[i] = f.at(s.X, i)[c]
		}
		probes = append(probes, s.share("share of "+strconv.Quote(category), marks))
	}
	if probes != nil {
		return probes
	}
	values := f.numbers(s.X)
	sorted := rowsWhere(len(values), func(i int) bool { return !math.IsNaN(values[i]) })
	if len(sorted) < len(values) {
		for i, v := range values {
			marks[i] = indicator(math.IsNaN(v))
		}
		probes = append(probes, s.share("gaps", marks))
	}
	slices.SortFunc(sorted, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	var sides [2][]float64
	for _, i := range sorted {
		sides[s.Y[i]] = append(sides[s.Y[i]], values[i])
	}
	if sides[0] == nil || sides[1] == nil {
		return probes
	}
	distance, distinct := stat.KolmogorovSmirnov(sides[0], nil, sides[1], nil), len(slices.Compact(picked(values, sorted)))
	for wave := 1; wave <= min(max(distinct-1, 1), 4); wave++ {
		clear(marks)
		commonest := meanCosines(values, sorted, wave, marks)
		probe := s.test(marks, float64(len(sorted)-commonest))
		probe.Distance = distance
		probe.What, probe.Values = describe(f, sides, wave, 2*commonest > len(sorted) || distinct < 10)
		probes = append(probes, probe)
	}
	return probes
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// meanCosines marks each sorted row with cos(wave·π·rank), averaged over its ties, so that the marks add up to 0.
// It returns the size of the largest tie.
func meanCosines(values []float64, sorted []int, wave int, marks []float64) (commonest int) {
	turn := float64(wave) * math.Pi / float64(len(sorted))
	for first, end := 0, 0; first < len(sorted); first = end {
		for end < len(sorted) && values[sorted[end]] == values[sorted[first]] {
			end++
		}
		mean := (math.Sin(turn*float64(end)) - math.Sin(turn*float64(first))) / (turn * float64(end-first))
		for _, i := range sorted[first:end] {
			marks[i] = mean
		}
		commonest = max(commonest, end-first)
	}
	return commonest
}

// describe gives the figure of each sample that shows what a wave has found. With many ties, quantiles would show nothing.
func describe(f Feature, sides [2][]float64, wave int, tied bool) (what string, values [2]string) {
	write := func(v float64) string {
		if f.Date {
			return f.Spell([]float64{math.Round(v)})
		}
		return f.Spell([]float64{format.Round(v, 4)})
	}
	for side, sorted := range sides {
		at := func(share float64) string { return write(stat.Quantile(share, stat.Empirical, sorted, nil)) }
		switch {
		case wave == 1 && tied:
			what, values[side] = "mean", write(stat.Mean(sorted, nil))
		case wave == 1:
			what, values[side] = "median", at(0.5)
		case wave == 2:
			what, values[side] = "spread, 10% to 90%", at(0.1)+" to "+at(0.9)
		default:
			what, values[side] = "shape, quartiles", at(0.25)+", "+at(0.5)+", "+at(0.75)
		}
	}
	return what, values
}

// share tests marks that are 0 or 1.
func (s samples) share(what string, marks []float64) ColumnTest {
	var shares [2]float64
	for i, mark := range marks {
		shares[s.Y[i]] += mark / s.sizes[s.Y[i]]
	}
	count := floats.Sum(marks)
	t := s.test(marks, min(count, float64(s.Len())-count))
	t.What, t.Distance = what, math.Abs(shares[0]-shares[1])
	t.Values = [2]string{format.Percent(format.Round(shares[0], 12)), format.Percent(format.Round(shares[1], 12))}
	return t
}

// test asks whether the marks have the same mean in both samples. unusual counts the rows that lack the commonest mark.
func (s samples) test(marks []float64, unusual float64) ColumnTest {
	n, mean := float64(s.Len()), stat.Mean(marks, nil)
	second := s.sizes[1] / n
	var sum, squares float64
	byGroup := map[int]float64{}
	for i, mark := range marks {
		term := (float64(s.Y[i]) - second) * (mark - mean)
		sum, squares = sum+term, squares+(mark-mean)*(mark-mean)
		if s.Groups != nil {
			byGroup[s.Groups[i]] += term
		}
	}
	// The variance is that of shuffled rows, or more where the rows of a group are alike.
	variance, grouped := second*(1-second)*squares*n/(n-1), 0.0
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		grouped += byGroup[group] * byGroup[group]
	}
	if !(squares > 1e-20) {
		return ColumnTest{PValue: 1}
	}
	t := ColumnTest{z: math.Abs(sum) / math.Sqrt(max(variance, grouped))}
	t.PValue = math.Erfc(t.z / math.Sqrt2)
	if !s.isCommon(unusual) { // the normal law fails for so few, so count how many fell into the smaller sample
		smaller := min(second, 1-second)
		found := math.Floor(smaller*unusual + t.z*math.Sqrt(smaller*(1-smaller)*unusual) + 0.5)
		t.PValue = max(t.PValue, min(2*distuv.Binomial{N: unusual, P: smaller}.Survival(min(found, unusual)-1), 1))
	}
	return t
}

// WithColumns returns a test of two classes with that of each column.
func (m MMD) WithColumns(ctx context.Context) (_ *MMD, err error) {
	if m.Set.Kind() == datasets.KindMatrix {
		return &m, nil
	}
	two := m.Data.Raw.Select(m.Rows)
	for i, class := range two.Y {
		two.Y[i] = slices.Index(m.Pair[:], class)
	}
	two.Classes = []string{two.Classes[m.Pair[0]], two.Classes[m.Pair[1]]}
	m.Columns, err = testColumns(ctx, m.Resolved, m.Data.Schema, two)
	return &m, err
}
