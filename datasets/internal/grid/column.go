package grid

import (
	"cmp"
	"slices"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/phrase"
)

// The bounds on what a column is taken to hold.
const (
	MaxClasses    = 100
	MaxCategories = 30  // for a text column to be encoded unasked
	MaxWords      = 256 // remembered for a column; beyond that it is free text
	maxExamples   = 4
)

// Column holds the cells of one column until its role is known.
type Column struct {
	Name         string
	Heading      string // as written; empty without one
	Forms        []cell.Form
	Values       []float64 // a number, or an index into words, or −1 for a word not remembered
	Tally        [cell.Forms]int
	words        []string
	index        map[string]int // of words, by their raw and their clean spelling
	allWords     bool           // remember every word
	placeholders int            // words that are placeholders
	Examples     []string
	Doubt        error // why the decimal mark cannot be told
	distinct     int   // cached by variety
}

// Add appends a trimmed field.
func (c *Column) Add(field string) {
	v, f := cell.Parse(field)
	if f == cell.Word {
		v = float64(c.remember(field))
		if cell.IsPlaceholder(field) {
			c.placeholders++
		}
	}
	if len(c.Examples) < maxExamples {
		c.Examples = append(c.Examples, cell.Clean(phrase.Shorten(field)))
	}
	c.Tally[f]++
	c.Forms, c.Values = Push(c.Forms, f), Push(c.Values, v)
}

// Push appends v, doubling the room when it is full: append's smaller steps copy a large file five times over.
func Push[T cell.Form | int32 | float64](s []T, v T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, 2*len(s)+1), s...)
	}
	return append(s, v)
}

func (c *Column) remember(field string) int {
	if k, ok := c.index[field]; ok {
		return k
	}
	if len(c.words) >= MaxWords && !c.allWords {
		return -1
	}
	if c.index == nil {
		c.index = map[string]int{}
	}
	text := cell.Clean(field)
	k, ok := c.index[text]
	if !ok {
		k = len(c.words)
		c.words, c.index[text] = append(c.words, text), k
	}
	return k
}

// Filled counts the cells that are not missing.
func (c *Column) Filled() int { return len(c.Forms) - c.Tally[cell.Missing] }

// Numbers counts the cells that hold a number.
func (c *Column) Numbers() int { return c.Filled() - c.Tally[cell.Word] }

// Text spells cell i as a class or category. It is empty for a missing cell.
func (c *Column) Text(i int) string {
	switch {
	case c.Forms[i].Numeric():
		return cell.Spell(c.Values[i])
	case c.Forms[i] == cell.Missing:
		return ""
	case c.Values[i] < 0:
		return "..."
	}
	return c.words[int(c.Values[i])]
}

// Level identifies a cell's value without spelling it.
type Level struct {
	word  bool
	value float64
}

// Level returns the value of cell i.
func (c *Column) Level(i int) Level { return Level{c.Forms[i] == cell.Word, c.Values[i]} }

// Variety counts the different values, up to MaxWords.
func (c *Column) Variety() int {
	if c.distinct == 0 {
		seen := map[Level]bool{}
		for i := 0; i < len(c.Forms) && len(seen) < MaxWords; i++ {
			if c.Forms[i] != cell.Missing {
				seen[c.Level(i)] = true
			}
		}
		c.distinct = len(seen)
	}
	return c.distinct
}

// Repeats reports whether the values are at most so many, and come again as classes or categories do.
func (c *Column) Repeats(most int) bool {
	return c.Variety() <= min(most, max(2*c.Filled()/3, 2))
}

// IsNumeric reports whether the column holds numbers, whatever stray words are among them.
// Codes such as 0, 1, 2 and "3+", or ticket numbers of which many have letters, are text instead.
func (c *Column) IsNumeric() bool {
	words := c.Tally[cell.Word] - c.placeholders
	codes := words > 2 && 10*words > c.Filled() && (c.Repeats(MaxCategories/3) || len(c.words) > MaxCategories/3)
	return c.Numbers() > 0 && c.Numbers() >= words && !codes
}

// HasFractions reports whether some number is not whole.
func (c *Column) HasFractions() bool { return slices.ContainsFunc(c.Values, cell.IsFraction) }

// Levels returns the sorted values found in the given rows, and each row's index among them.
func (c *Column) Levels(rows []int) (names []string, codes []int) {
	index := map[Level]int{}
	var firsts []int
	for _, i := range rows {
		if _, ok := index[c.Level(i)]; !ok {
			index[c.Level(i)] = 0
			firsts = append(firsts, i)
		}
	}
	if slices.ContainsFunc(firsts, func(i int) bool { return c.Forms[i] == cell.Word }) {
		slices.SortFunc(firsts, func(a, b int) int { return cmp.Compare(c.Text(a), c.Text(b)) })
	} else {
		slices.SortFunc(firsts, func(a, b int) int { return cmp.Compare(c.Values[a], c.Values[b]) })
	}
	for k, i := range firsts {
		index[c.Level(i)] = k
		names = append(names, c.Text(i))
	}
	codes = make([]int, len(rows))
	for k, i := range rows {
		codes[k] = index[c.Level(i)]
	}
	return names, codes
}
