package grid

import (
	"cmp"
	"context"
	"slices"

	"kernellab/datasets/internal/cell"
)

const (
	// MaxLevels is the largest number of classes, or of the values of a category.
	MaxLevels = 100
	// MissingCategory is the name of the category that a column's gaps make.
	MissingCategory = "(missing)"
)

// Variety counts the different values, but stops just above MaxLevels.
func (c *Column) Variety() int { return len(c.levelSizes()) }

func (c *Column) levelSizes() []int {
	if c.sizes != nil {
		return c.sizes
	}
	room := min(c.Len(), MaxLevels+1)
	c.sizes = make([]int, 0, room)
	index := make(map[uint64]int, room)
	at, previous := -1, uint64(0)
	for i := 0; i < c.Len() && len(c.sizes) <= MaxLevels; i++ {
		if c.IsGap(i) {
			continue
		}
		if key := c.Key(i); at < 0 || key != previous { // runs of one value, as in pixels, need no look-up
			if _, known := index[key]; !known {
				index[key], c.sizes = len(c.sizes), append(c.sizes, 0)
			}
			at, previous = index[key], key
		}
		c.sizes[at]++
	}
	return c.sizes
}

// Distinct counts all the different values.
func (c *Column) Distinct() int {
	if c.Variety() <= MaxLevels {
		return c.Variety()
	}
	if c.distinct == 0 {
		keys := make([]uint64, 0, c.Filled())
		for i := range c.Len() {
			if !c.IsGap(i) {
				keys = append(keys, c.Key(i))
			}
		}
		slices.Sort(keys)
		c.distinct = len(slices.Compact(keys))
	}
	return c.distinct
}

// MostlyDistinct reports whether there are more than two different values for every three cells.
func (c *Column) MostlyDistinct() bool { return 3*c.Distinct() > 2*c.Filled() }

// Repeats reports whether the values are at most so many, and come again as categories do.
func (c *Column) Repeats(most int) bool { return c.Variety() <= min(most, max(2*c.Filled()/3, 2)) }

// Recurring counts the values that are in several rows, among the Variety.
func (c *Column) Recurring() int {
	return len(Where(c.Variety(), func(k int) bool { return c.sizes[k] > 1 }))
}

// Levels returns the sorted values found in the given rows, and each row's index among them.
// They sort as numbers if all spell one. Gaps come last, as MissingCategory.
func (c *Column) Levels(ctx context.Context, rows []int) (names []string, codes []int, err error) {
	type level struct {
		name   string
		number float64
		row    int
	}
	var levels []level
	index, numeric := map[uint64]int{}, true
	for k, i := range rows {
		if err := Checkpoint(ctx, k); err != nil {
			return nil, nil, err
		}
		if _, known := index[c.Key(i)]; !known {
			number, form := cell.ParsePlain(c.Text(i))
			numeric = numeric && (form.Numeric() || c.IsGap(i))
			index[c.Key(i)], levels = 0, append(levels, level{c.Text(i), number, i})
		}
	}
	slices.SortFunc(levels, func(a, b level) int {
		switch {
		case a.name == "" || b.name == "":
			return cmp.Compare(b.name, a.name)
		case numeric && a.number != b.number:
			return cmp.Compare(a.number, b.number)
		}
		return cmp.Compare(a.name, b.name)
	})
	for rank, l := range levels {
		index[c.Key(l.row)], names = rank, append(names, cmp.Or(l.name, MissingCategory))
	}
	codes = make([]int, len(rows))
	for k, i := range rows {
		codes[k] = index[c.Key(i)]
	}
	return names, codes, nil
}

// Where returns the numbers below n that pass a test.
func Where(n int, test func(int) bool) []int {
	var found []int
	for i := range n {
		if test(i) {
			found = append(found, i)
		}
	}
	return found
}
