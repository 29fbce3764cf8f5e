package roles

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
)

// chooseGroup takes an ID that repeats. It asks about any other column that behaves like one.
func (p *planner) chooseGroup() error {
	if p.asked.Named.Group != "" {
		return nil
	}
	// An ID still makes groups where the option Exclude only says that it is no feature.
	for j, c := range p.Columns {
		repeatedID := p.shapes[j] == identifier && namesID(c) && c.Variety() >= manyValues && c.Distinct() < c.Filled()
		if repeatedID && !p.chosen[j] && j != p.Label && j != p.Time {
			p.Group, p.Uses[j] = j, Use{Role: Group, Reason: advice.Text("an ID that repeats")}
			return nil
		}
	}
	if p.Label < 0 || p.asked.Task == TaskNone {
		return nil
	}
	for _, j := range p.where(func(j int, _ *grid.Column) bool { return j != p.Label && j != p.Time && !p.chosen[j] }) {
		if p.mayGroup(j) {
			text := advice.Newf("the label never changes within a value of %s: "+
				"do the rows of one value belong together, as one patient's do?", p.quote(j))
			return advice.Ask(text,
				advice.Choose("group", OptionValue(p.Grid, j),
					"yes: keep each of its "+phrase.Count(p.Columns[j].Distinct(), "value")+" in one fold"),
				advice.Choose("group", None, "no: the rows are independent"))
		}
	}
	return nil
}

// mayGroup reports whether column j has many values with a few rows each, within which the label never changes.
// They must be words, or whole numbers that are codes and no amounts.
func (p *planner) mayGroup(j int) bool {
	const mostRowsEach = 50
	c, label := p.Columns[j], p.Columns[p.Label]
	switch {
	case c.Type == grid.Dates, c.HasFractions(), p.shapes[j] == empty, p.shapes[j] == counter, slices.Equal(p.Features, []int{j}):
		return false
	case p.shapes[j] == identifier && c.MostlyDistinct(): // known already, and cheaper than what follows
		return false
	case c.Variety() < manyValues && (!namesID(c) || c.Variety() <= 2), label.Variety() < 2:
		return false
	case !decides(c, label), c.MostlyDistinct(), !p.Measured && c.Distinct() <= label.Variety(): // the last is the label under other names
		return false
	case c.Filled() > mostRowsEach*c.Distinct() && !namesID(c):
		return false
	case c.Type == grid.Numbers && !standTogether(c) && !p.jumpsAlong(c):
		return false
	}
	// Rows that are copies of each other count once.
	keys := RowKeys(append(pick(p.Columns, p.Features), c))
	slices.Sort(keys)
	return 2*len(slices.Compact(keys)) >= 3*c.Distinct()
}

func standTogether(c *grid.Column) bool {
	return len(grid.Where(c.Len()-1, func(i int) bool { return c.Key(i) != c.Key(i+1) })) <= c.Distinct()
}

// jumpsAlong reports whether the label jumps about as c's values rise. It would follow an amount in steps or smoothly.
func (p *planner) jumpsAlong(c *grid.Column) bool {
	const leastRepeats = 20 // with fewer, the label may stay the same by luck
	label := p.Columns[p.Label]
	rows := grid.Where(c.Len(), func(i int) bool { return !c.IsGap(i) && !label.IsGap(i) })
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(c.Number(a), c.Number(b)) })
	rows = slices.CompactFunc(rows, func(a, b int) bool { return c.Key(a) == c.Key(b) })
	distance := func(a, b int) float64 {
		if p.Measured {
			return math.Abs(label.Number(a) - label.Number(b))
		}
		return float64(min(label.Key(a)^label.Key(b), 1))
	}
	var near, far float64
	for k := 1; k < len(rows); k++ {
		near += distance(rows[k], rows[k-1])
		far += distance(rows[k], rows[grid.Mix(uint64(k))%uint64(len(rows))])
	}
	return c.Filled()-len(rows) >= leastRepeats && near > far/2
}

func pick(columns []*grid.Column, at []int) []*grid.Column {
	picked := make([]*grid.Column, len(at))
	for k, j := range at {
		picked[k] = columns[j]
	}
	return picked
}

// decides reports whether the label never changes within a value of c.
func decides(c, label *grid.Column) bool {
	labels := map[uint64]uint64{}
	for i := range c.Len() {
		if c.IsGap(i) || label.IsGap(i) {
			continue
		}
		if known, seen := labels[c.Key(i)]; seen && known != label.Key(i) {
			return false
		}
		labels[c.Key(i)] = label.Key(i)
	}
	return true
}

// RowKeys returns a key for each row that is equal where all the columns are.
func RowKeys(columns []*grid.Column) []uint64 {
	keys := make([]uint64, columns[0].Len())
	for _, c := range columns {
		for i := range keys {
			keys[i] = grid.Mix(keys[i] + c.Key(i) + 1)
		}
	}
	return keys
}

// Copies finds the rows that are copies of each other, given a key for each. It returns the first row that equals each row,
// or nil if chance explains the equal rows, as it does where a few categories make all the features.
// The function cells gives a row's columns and the keys of their values; it may leave out zeros.
func Copies(keys []uint64, cells func(row int) iter.Seq2[int, uint64]) (first []int) {
	const leastCopies, leastDifferent, farBeyond = 3, 10, 10
	sorted := slices.Clone(keys)
	slices.Sort(sorted)
	pairs, copies, run := 0, 0, 0
	for k := 1; k < len(sorted); k++ {
		run++
		if sorted[k] != sorted[k-1] {
			run = 0
		}
		pairs, copies = pairs+run, copies+min(run, 1)
	}
	n := float64(len(keys))
	if copies < leastCopies || len(keys)-copies < leastDifferent || float64(pairs) < farBeyond*n*(n-1)/2*chanceOfEqual(len(keys), cells) {
		return nil
	}
	seen := make(map[uint64]int, len(keys)-copies)
	for i, key := range keys {
		if _, known := seen[key]; !known {
			seen[key] = i
		}
		first = append(first, seen[key])
	}
	return first
}

// chanceOfEqual estimates the chance that two rows are equal if their columns are independent. Without any cells it is 0.
func chanceOfEqual(n int, cells func(row int) iter.Seq2[int, uint64]) float64 {
	if cells == nil {
		return 0
	}
	const enoughRows, enoughCells = 2000, 200_000
	type value struct {
		column int
		key    uint64
	}
	counts, filled, equalPairs := map[value]int{}, map[int]int{}, map[int]int{}
	rows, seen := 0, 0
	for i := 0; i < n && (seen < enoughCells || rows < manyValues); i += 1 + n/enoughRows {
		rows++
		for column, key := range cells(i) {
			equalPairs[column] += counts[value{column, key}]
			counts[value{column, key}]++
			filled[column]++
			seen++
		}
	}
	chance := 1.0
	for column, n := range filled {
		zeros := rows - n
		chance *= float64(equalPairs[column]+zeros*(zeros-1)/2) / float64(rows*(rows-1)/2)
	}
	return chance
}
