package grid

import (
	"math"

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
	index        map[string]int // of words, by their clean spelling
	spellings    spellings
	na           *cell.MissingWords
	placeholders int // words that are placeholders
	Examples     []string
	Doubt        error  // why the decimal mark cannot be told
	Nominal      bool   // the file declares its values to be categories
	MissingWord  string // the first word, such as NA, that was read as missing
	sizes        []int  // cached by levelSizes
	fractions    bool
}

// NewColumn returns a column without cells.
func NewColumn(name string, na *cell.MissingWords) Column { return Column{Name: name, na: na} }

// Add appends a trimmed field.
func (c *Column) Add(field string) {
	v, f := c.na.Parse(field)
	switch {
	case f == cell.Word:
		v = c.addWord(field)
	case f == cell.Missing:
		if c.MissingWord == "" && c.na == nil && field != "?" {
			c.MissingWord = cell.Clean(field)
		}
	case c.Tally[cell.Word] >= c.Numbers():
		c.spellings.add(len(c.Forms), field)
	}
	if len(c.Examples) < maxExamples {
		c.Examples = append(c.Examples, cell.Clean(phrase.Shorten(field)))
	}
	c.push(v, f)
}

func (c *Column) push(v float64, f cell.Form) {
	c.Tally[f]++
	c.fractions = c.fractions || cell.IsFraction(v)
	c.Forms, c.Values = push(c.Forms, f), push(c.Values, v)
}

// addWord returns the value of a word that is about to be pushed.
func (c *Column) addWord(field string) float64 {
	if cell.IsPlaceholder(field) || cell.IsUsuallyMissing(field) {
		c.placeholders++
	}
	if k, known := c.index[field]; known {
		return float64(k)
	}
	if len(c.words) >= MaxWords {
		c.spellings.add(len(c.Forms), field)
		return -1
	}
	return float64(c.remember(field))
}

// push appends v, doubling the room when it is full: append's smaller steps copy a large file five times over.
func push[T cell.Form | float64](s []T, v T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, 2*len(s)+1), s...)
	}
	return append(s, v)
}

func (c *Column) remember(field string) int {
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

// Words returns the different words, up to MaxWords.
func (c *Column) Words() []string { return c.words }

// IsNumeric reports whether the column holds numbers, whatever stray words are among them.
// Codes such as 0, 1, 2 and "3+", or ticket numbers of which many have letters, are text instead,
// and so are more than two declared categories.
func (c *Column) IsNumeric() bool {
	words := c.Tally[cell.Word] - c.placeholders
	codes := words > 2 && 10*words > c.Filled() && (c.Repeats(MaxCategories/3) || len(c.words) > MaxCategories/3)
	return c.Numbers() > 0 && c.Numbers() >= words && !codes && (!c.Nominal || c.Variety() <= 2)
}

// HasFractions reports whether some number is not whole.
func (c *Column) HasFractions() bool { return c.fractions }

// Number returns the number in cell i, or NaN.
func (c *Column) Number(i int) float64 {
	if c.Forms[i].Numeric() {
		return c.Values[i]
	}
	return math.NaN()
}
