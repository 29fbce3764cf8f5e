// Package text turns texts into features: the pieces that they hold, each with a weight.
package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Features is a way to cut a text into pieces. The zero value is words: runs of letters and digits.
type Features struct {
	Length int // of a piece, in characters
	// Decay above zero allows gaps within a piece. Each character that is skipped multiplies the weight by it.
	Decay float64
	// Rarity, unless it is nil, weighs each word. An emoji is then a word too.
	Rarity *Rarity
}

// Gapped reports whether the pieces are subsequences.
func (f Features) Gapped() bool { return f.Decay > 0 }

// Span is the characters of a text from From up to, but without, To.
type Span struct{ From, To int }

// Fold removes the differences of case. Every character keeps its place.
func Fold(s string) string {
	if utf8.RuneCountInString(s) == len(s) {
		return strings.ToLower(s) // the same for ASCII, and several times as fast
	}
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, s)
}

// Runs yields the pieces of a folded text that have no gaps, with their places.
func (f Features) Runs(s string) iter.Seq2[string, Span] {
	if f.Length == 0 {
		return words(s, f.Rarity != nil)
	}
	return func(yield func(string, Span) bool) {
		start, count := 0, 0
		for end := range s + " " {
			if count >= f.Length {
				if !yield(s[start:end], Span{count - f.Length, count}) {
					return
				}
				_, size := utf8.DecodeRuneInString(s[start:])
				start += size
			}
			count++
		}
	}
}

func words(s string, withEmoji bool) iter.Seq2[string, Span] {
	return func(yield func(string, Span) bool) {
		start, length, count := 0, 0, 0
		for at, r := range s + " " {
			switch {
			// A mark, such as an accent or a vowel sign, belongs to the letter before it.
			case unicode.IsLetter(r), unicode.IsNumber(r), length > 0 && unicode.IsMark(r):
				if length == 0 {
					start = at
				}
				length++
			case length > 0:
				if !yield(s[start:at], Span{count - length, count}) {
					return
				}
				length = 0
			}
			if withEmoji && unicode.Is(unicode.So, r) && !yield(string(r), Span{count, count + 1}) {
				return
			}
			count++
		}
	}
}

// Weigher returns a function that gives the weight of any piece in a folded text.
func (f Features) Weigher(s string) func(piece string) float64 {
	if f.Gapped() {
		characters := []rune(s)
		return func(piece string) float64 { return f.gappedWeight(characters, []rune(piece)) }
	}
	counts := map[string]float64{}
	for piece := range f.Runs(s) {
		counts[piece]++
	}
	return func(piece string) float64 { return f.Rarity.weight(piece, counts[piece]) }
}

// Square returns the sum of the squared weights of all the pieces of a folded text.
func (f Features) Square(s string) (sum float64) {
	if f.Gapped() {
		return NewMatcher(f).Product([]rune(s), []rune(s))
	}
	weight, seen := f.Weigher(s), map[string]bool{}
	for piece := range f.Runs(s) {
		if !seen[piece] {
			seen[piece] = true
			sum += weight(piece) * weight(piece)
		}
	}
	return sum
}
