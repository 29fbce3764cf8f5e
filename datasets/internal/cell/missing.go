package cell

import (
	"slices"
	"strings"
)

// MissingWords is a list of the words and numbers that mean "no value", in place of the usual
// ones. A blank always does. A nil list stands for the usual words.
type MissingWords struct {
	words   map[string]bool
	numbers map[float64]bool // so that -999 matches -999.0
}

// NewMissingWords reads a list that is separated by commas. The empty text gives nil.
func NewMissingWords(list string) *MissingWords {
	if list == "" {
		return nil
	}
	m := &MissingWords{map[string]bool{"": true}, map[float64]bool{}}
	for word := range strings.SplitSeq(list, ",") {
		word = Trim(word)
		m.words[word] = true
		if v, f := ParsePlain(word); f.Numeric() {
			m.numbers[v] = true
		}
	}
	return m
}

// Read types a trimmed field of a format that has only text.
func (m *MissingWords) Read(field string) Cell {
	v, f := Parse(field)
	if f == Gap && m != nil {
		f = Word
	}
	return m.Apply(Cell{f, v, field})
}

// Apply turns a cell into a gap if the list has it.
func (m *MissingWords) Apply(c Cell) Cell {
	if m != nil && (m.words[c.Text] || (c.Form.Numeric() && m.numbers[c.Value])) {
		return Cell{Text: c.Text}
	}
	return c
}

// IsPlaceholder reports whether a word means "no value" among numbers or dates. Among words it may be a class.
func IsPlaceholder(s string) bool {
	const longest = len("-infinity")
	if len(s) > longest {
		return false
	}
	switch strings.ToLower(strings.TrimLeft(s, "+-−–—.")) {
	case "", "none", "missing", "unknown", "inf", "infinity", "∞", "nat":
		return true
	}
	return IsUsuallyMissing(s)
}

// UsuallyMissing lists a blank, and the words that programs write for "no value".
func UsuallyMissing() []string {
	const words = `? NA na N/A n/a N/a n.a. <NA> NaN nan NAN -nan null NULL Null \N #N/A #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL!`
	return strings.Split(" "+words, " ")
}

// missingWords is looked into for each word of a file, and never changes.
var missingWords = UsuallyMissing()

// IsUsuallyMissing reports whether a field is among [UsuallyMissing].
func IsUsuallyMissing(s string) bool {
	return len(s) <= len("#DIV/0!") && slices.Contains(missingWords, s)
}
