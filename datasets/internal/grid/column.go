package grid

import (
	"hash/crc32"
	"math"
	"slices"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/phrase"
)

// Type is what a column holds, gaps and a few strays aside.
type Type uint8

// The types.
const (
	Numbers Type = iota
	Texts
	Dates
)

// Column holds the cells of one column. [Grid.Settle] gives it its type.
type Column struct {
	Name     string
	Heading  string // as written; empty without one
	Type     Type
	Declared bool   // the format states the type; declared Texts are categories or strings, whatever they spell
	Nominal  bool   // the format lists its values
	Unit     string // what follows each of its numbers, as in "12 kg"
	Examples []string
	GapWord  string // the first word, such as NA, that was read as a gap
	Doubt    error  // why its values cannot be read without an answer

	forms  []cell.Form
	values []float64 // a number, or an index into words
	tally  [cell.Forms]int

	words   []word
	index   map[string]int // of the first words, so that a category is stored once
	spelled []spelling     // by rising row
	sampler sampler

	fractions bool
	sizes     []int // cached by levelSizes
	distinct  int   // cached by Distinct
}

// word is a text or a date.
type word struct {
	text   string
	key    uint64  // tells it from other words, even once its text is forgotten
	number float64 // what it stands for in a column of numbers or dates, or NaN
}

// spelling is a number as it was written, where that may matter: in an ID such as 007, or among texts.
type spelling struct {
	row  int
	text string
}

const (
	maxExamples = 4
	maxIndexed  = 256
)

// Add appends a cell.
func (c *Column) Add(x cell.Cell) {
	switch {
	case x.Form.Numeric():
		c.fractions = c.fractions || cell.IsFraction(x.Value)
		if isCode(x) || c.tally[cell.Word] >= c.Numbers() {
			c.spelled = append(c.spelled, spelling{c.Len(), cell.Clean(x.Text)})
		}
	case x.Form != cell.Gap:
		x.Value = float64(c.addWord(x))
	case c.GapWord == "":
		c.GapWord = cell.Clean(x.Text)
	}
	if len(c.Examples) < maxExamples {
		c.Examples = append(c.Examples, cell.Clean(phrase.Shorten(x.Text)))
	}
	c.tally[x.Form]++
	c.forms, c.values = push(c.forms, x.Form), push(c.values, x.Value)
}

// isCode reports whether a whole number would lose leading zeros or last digits if it were written from its value.
func isCode(x cell.Cell) bool {
	const exactDigits = 15
	return x.Form == cell.Exact && len(x.Text) > 1 && (x.Text[0] == '0' || len(x.Text) > exactDigits) && !cell.IsFraction(x.Value)
}

// push appends v, doubling the room when it is full: append's smaller steps copy a large file five times over.
func push[T cell.Form | float64 | word](s []T, v T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, 2*len(s)+1), s...)
	}
	return append(s, v)
}

func (c *Column) addWord(x cell.Cell) int {
	if k, known := c.index[x.Text]; known {
		return k
	}
	w := word{text: cell.Clean(x.Text), number: math.NaN()}
	w.key = TextKey(w.text)
	if x.Form == cell.Date {
		w.number = x.Value
	}
	if c.index == nil {
		c.index = map[string]int{}
	}
	if len(c.index) < maxIndexed {
		c.index[string([]byte(x.Text))] = len(c.words)
	}
	c.words = push(c.words, w)
	c.sampler.thin(c.words)
	return len(c.words) - 1
}

// TextKey is a hash that is the same in every run. Processors compute both of its halves in hardware.
func TextKey(text string) uint64 {
	data := []byte(text)
	return Mix(uint64(crc32.ChecksumIEEE(data))<<32 | uint64(crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))))
}

// Mix spreads the bits of a key, as SplitMix64 does.
func Mix(key uint64) uint64 {
	key = (key ^ key>>30) * 0xbf58476d1ce4e5b9
	key = (key ^ key>>27) * 0x94d049bb133111eb
	return key ^ key>>31
}

// Len returns the number of cells.
func (c *Column) Len() int { return len(c.forms) }

// Filled counts the cells that are no gap.
func (c *Column) Filled() int { return c.Len() - c.tally[cell.Gap] }

// Numbers counts the cells that are written as plain numbers.
func (c *Column) Numbers() int { return c.Filled() - c.tally[cell.Word] - c.tally[cell.Date] }

// HasFractions reports whether some number is not whole.
func (c *Column) HasFractions() bool { return c.fractions }

// IsGap reports whether cell i has no value.
func (c *Column) IsGap(i int) bool { return c.forms[i] == cell.Gap }

func (c *Column) word(i int) *word {
	if c.IsGap(i) || c.forms[i].Numeric() {
		return nil
	}
	return &c.words[int(c.values[i])]
}

// Number returns the number in cell i, or its date in days since 1970, or else NaN.
func (c *Column) Number(i int) float64 {
	if c.forms[i].Numeric() && c.Type != Dates {
		return c.values[i]
	}
	if w := c.word(i); w != nil {
		return w.number
	}
	return math.NaN()
}

// IsStray reports whether cell i holds something, but no number or date that its column can use.
func (c *Column) IsStray(i int) bool { return !c.IsGap(i) && math.IsNaN(c.Number(i)) }

// Text spells cell i as a class or category. It is empty for a gap.
func (c *Column) Text(i int) string {
	if w := c.word(i); w != nil {
		return w.text
	}
	if c.IsGap(i) {
		return ""
	}
	return cell.Spell(c.values[i])
}

// Spelling is Text, but keeps a number as it was written where that may matter.
func (c *Column) Spelling(i int) string {
	if k, kept := slices.BinarySearchFunc(c.spelled, i, func(s spelling, i int) int { return s.row - i }); kept {
		return c.spelled[k].text
	}
	return c.Text(i)
}

// Key is equal for cells with equal values, and all but surely different for others.
func (c *Column) Key(i int) uint64 {
	if w := c.word(i); w != nil {
		return w.key
	}
	if c.IsGap(i) {
		return math.MaxUint64
	}
	return math.Float64bits(c.values[i] + 0) // −0 is 0
}

// MeanLength returns the mean number of bytes in the column's different words.
func (c *Column) MeanLength() int { return c.sampler.seen / max(len(c.words), 1) }

// HasStoredDates reports whether the format gave dates as such, so that their text is not the file's.
func (c *Column) HasStoredDates() bool { return c.tally[cell.Date] > 0 }
