package datasets

import (
	"cmp"
	"slices"
)

const (
	maxClasses    = 100
	maxCategories = 30  // for a text column to be encoded unasked
	maxWords      = 256 // remembered for a column; beyond that it is free text
	maxExamples   = 4
)

// column holds the cells of one column until its role is known.
type column struct {
	name     string
	heading  string // as written; empty without one
	forms    []form
	values   []float64 // a number, or an index into words, or −1 for a word not remembered
	tally    [forms]int
	words    []string
	index    map[string]int // of words, by their raw and their clean spelling
	allWords bool           // remember every word
	fillers  int            // words that are placeholders
	examples []string
	doubt    error // why the decimal mark cannot be told
	distinct int   // cached by variety
}

func (c *column) add(field string) {
	v, f := parseCell(field)
	if f == word {
		v = float64(c.remember(field))
		if isPlaceholder(field) {
			c.fillers++
		}
	}
	if len(c.examples) < maxExamples {
		c.examples = append(c.examples, clean(shorten(field)))
	}
	c.tally[f]++
	c.forms, c.values = push(c.forms, f), push(c.values, v)
}

// push appends v, doubling the room when it is full: append's smaller steps copy a large file five times over.
func push[T form | int32 | float64](s []T, v T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, 2*len(s)+1), s...)
	}
	return append(s, v)
}

func (c *column) remember(field string) int {
	if k, ok := c.index[field]; ok {
		return k
	}
	if len(c.words) >= maxWords && !c.allWords {
		return -1
	}
	if c.index == nil {
		c.index = map[string]int{}
	}
	text := clean(field)
	k, ok := c.index[text]
	if !ok {
		k = len(c.words)
		c.words, c.index[text] = append(c.words, text), k
	}
	return k
}

func (c *column) filled() int  { return len(c.forms) - c.tally[missing] }
func (c *column) numbers() int { return c.filled() - c.tally[word] }

// text spells cell i as a class or category. It is empty for a missing cell.
func (c *column) text(i int) string {
	switch {
	case c.forms[i].numeric():
		return spell(c.values[i])
	case c.forms[i] == missing:
		return ""
	case c.values[i] < 0:
		return "..."
	}
	return c.words[int(c.values[i])]
}

// level identifies a cell's value without spelling it.
type level struct {
	word  bool
	value float64
}

func (c *column) level(i int) level { return level{c.forms[i] == word, c.values[i]} }

// variety counts the different values, up to maxWords.
func (c *column) variety() int {
	if c.distinct == 0 {
		seen := map[level]bool{}
		for i := 0; i < len(c.forms) && len(seen) < maxWords; i++ {
			if c.forms[i] != missing {
				seen[c.level(i)] = true
			}
		}
		c.distinct = len(seen)
	}
	return c.distinct
}

// repeats reports whether the values are at most so many, and come again as classes or categories do.
func (c *column) repeats(most int) bool {
	return c.variety() <= min(most, max(2*c.filled()/3, 2))
}

// isNumeric reports whether the column holds numbers, whatever stray words are among them.
// Codes such as 0, 1, 2 and "3+", or ticket numbers of which many have letters, are text instead.
func (c *column) isNumeric() bool {
	words := c.tally[word] - c.fillers
	codes := words > 2 && 10*words > c.filled() && (c.repeats(maxCategories/3) || len(c.words) > maxCategories/3)
	return c.numbers() > 0 && c.numbers() >= words && !codes
}

func (c *column) hasFractions() bool { return slices.ContainsFunc(c.values, isFraction) }

// levels returns the sorted values found in the given rows, and each row's index among them.
func (c *column) levels(rows []int) (names []string, codes []int) {
	index := map[level]int{}
	var firsts []int
	for _, i := range rows {
		if _, ok := index[c.level(i)]; !ok {
			index[c.level(i)] = 0
			firsts = append(firsts, i)
		}
	}
	if slices.ContainsFunc(firsts, func(i int) bool { return c.forms[i] == word }) {
		slices.SortFunc(firsts, func(a, b int) int { return cmp.Compare(c.text(a), c.text(b)) })
	} else {
		slices.SortFunc(firsts, func(a, b int) int { return cmp.Compare(c.values[a], c.values[b]) })
	}
	for k, i := range firsts {
		index[c.level(i)] = k
		names = append(names, c.text(i))
	}
	codes = make([]int, len(rows))
	for k, i := range rows {
		codes[k] = index[c.level(i)]
	}
	return names, codes
}
