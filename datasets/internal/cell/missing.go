package cell

import "strings"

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

// Parse is the function [Parse] with this list of words.
func (m *MissingWords) Parse(s string) (float64, Form) {
	v, f := Parse(s)
	switch {
	case m == nil:
		return v, f
	case m.words[s], f.Numeric() && m.numbers[v]:
		return 0, Missing
	case f == Missing:
		return 0, Word
	}
	return v, f
}
