package datasets

import (
	"strings"
	"unicode"
)

// Texts is a list of texts or sequences. Those from a file are each one line of printable text.
type Texts []string

// Len returns the number of texts.
func (t Texts) Len() int { return len(t) }

// Subset returns the given texts, in the given order.
func (t Texts) Subset(rows []int) Data { return Texts(pick(t, rows)) }

// Compare orders two texts by their bytes.
func (t Texts) Compare(i, j int) int { return strings.Compare(t[i], t[j]) }

// Bytes returns the memory that the texts take.
func (t Texts) Bytes() int {
	size := 16 * len(t)
	for _, text := range t {
		size += len(text)
	}
	return size
}

// AreSequences reports whether spaces do not part the texts' words: most have no space, as DNA,
// or are mostly in a script that is written without them.
func (t Texts) AreSequences() bool {
	const sampled = 1000
	unspaced := []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan}
	balance := 0
	for i := 0; i < len(t); i += len(t)/sampled + 1 {
		letters, joined := 0, 0
		for _, r := range t[i][:min(len(t[i]), sampled)] {
			switch {
			case r > unicode.MaxLatin1 && unicode.IsOneOf(unspaced, r):
				joined++
			case unicode.IsLetter(r):
				letters++
			}
		}
		if joined > letters || !strings.Contains(t[i], " ") {
			balance++
		} else {
			balance--
		}
	}
	return balance > 0
}
