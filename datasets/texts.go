package datasets

import "strings"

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

// AreSequences reports whether the texts are runs of symbols, such as DNA, and not words: most have no space.
func (t Texts) AreSequences() bool {
	spaced := 0
	for _, text := range t {
		if strings.Contains(text, " ") {
			spaced++
		}
	}
	return 2*spaced < len(t)
}
