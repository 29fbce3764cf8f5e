package grid

import (
	"cmp"
	"context"
	"slices"

	"kernellab/datasets/internal/cell"
)

// MissingCategory is the name of the category that a column's gaps make.
const MissingCategory = "(missing)"

// Level identifies a cell's value without spelling it.
type Level struct {
	form  cell.Form // Missing, Word, or Whole for any number
	value float64
}

// Level returns the value of cell i.
func (c *Column) Level(i int) Level { return Level{min(c.Forms[i], cell.Whole), c.Values[i]} }

// Variety counts the different values, up to MaxWords.
func (c *Column) Variety() int { return len(c.levelSizes()) }

// levelSizes counts the cells of each value. It stops at the cell that brings MaxWords values.
func (c *Column) levelSizes() []int {
	if c.sizes != nil {
		return c.sizes
	}
	c.sizes = []int{}
	index := map[Level]int{}
	var previous Level
	at := 0
	for i := 0; i < len(c.Forms) && len(c.sizes) < MaxWords; i++ {
		if c.Forms[i] == cell.Missing {
			continue
		}
		if level := c.Level(i); level != previous {
			known := false
			if at, known = index[level]; !known {
				at = len(c.sizes)
				index[level], c.sizes = at, append(c.sizes, 0)
			}
			previous = level
		}
		c.sizes[at]++
	}
	return c.sizes
}

// Repeats reports whether the values are at most so many, and come again as classes or categories do.
func (c *Column) Repeats(most int) bool {
	return c.Variety() <= min(most, max(2*c.Filled()/3, 2))
}

// MostValuesRecur reports whether more than half of the different values are in several rows.
func (c *Column) MostValuesRecur() bool {
	recurring := 0
	for _, size := range c.levelSizes() {
		if size > 1 {
			recurring++
		}
	}
	return 2*recurring > c.Variety()
}

// NearlyConstant reports whether nine cells in ten have the same value.
func (c *Column) NearlyConstant() bool {
	return c.Filled() > 0 && 10*slices.Max(c.levelSizes()) >= 9*c.Filled()
}

// Levels returns the sorted values found in the given rows, and each row's index among them.
// Gaps come last, as MissingCategory.
func (c *Column) Levels(ctx context.Context, rows []int) (names []string, codes []int, err error) {
	index := map[Level]int{}
	var firsts []int
	codes = make([]int, len(rows))
	for k, i := range rows {
		if err := Checkpoint(ctx, k); err != nil {
			return nil, nil, err
		}
		code, known := index[c.Level(i)]
		if !known {
			code = len(firsts)
			index[c.Level(i)], firsts = code, append(firsts, i)
		}
		codes[k] = code
	}
	c.sortByValue(firsts)
	ranks := make([]int, len(firsts))
	for rank, i := range firsts {
		ranks[index[c.Level(i)]] = rank
		names = append(names, cmp.Or(c.Text(i), MissingCategory))
	}
	for k, code := range codes {
		codes[k] = ranks[code]
	}
	return names, codes, nil
}

// sortByValue sorts rows by their cells: as numbers if all are, and gaps last.
func (c *Column) sortByValue(rows []int) {
	words := slices.ContainsFunc(rows, func(i int) bool { return c.Forms[i] == cell.Word })
	slices.SortFunc(rows, func(a, b int) int {
		switch {
		case c.Forms[a] == cell.Missing || c.Forms[b] == cell.Missing:
			return cmp.Compare(c.Forms[b], c.Forms[a])
		case words:
			return cmp.Compare(c.Text(a), c.Text(b))
		}
		return cmp.Compare(c.Values[a], c.Values[b])
	})
}
