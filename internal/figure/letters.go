package figure

import (
	"slices"
	"strings"
	"unicode"
)

// mostShapes is the number of classes that shapes alone can tell apart.
const mostShapes = 7

// Letters returns, by ink, the characters that stand for a chart's classes where it has too many for
// shapes, and otherwise nil. A class gets the first digit or letter of its name that is still free.
// Classes are the named series of points without a line.
func (c Chart) Letters() map[Ink]rune {
	classes := slices.DeleteFunc(slices.Clone(c.Series), func(s Series) bool { return !s.IsClass() })
	if len(classes) <= mostShapes {
		return nil
	}
	// Short names choose first, so that a class named by one character gets that character.
	slices.SortStableFunc(classes, func(a, b Series) int { return len(a.Name) - len(b.Name) })
	const spare = "abcdefghijklmnopqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWYZ0123456789"
	shared := classes[0].Name // such as "class ", which tells none apart
	for _, s := range classes {
		for !strings.HasPrefix(s.Name, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	letters, taken := map[Ink]rune{}, map[rune]bool{}
	for _, s := range classes {
		if letters[s.Ink] != 0 {
			continue
		}
		// Once all are taken they repeat, in other colours.
		letters[s.Ink] = rune(spare[int(s.Ink)%len(spare)])
		for _, r := range s.Name[len(shared):] + spare {
			if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) && !taken[r] {
				letters[s.Ink], taken[r] = r, true
				break
			}
		}
	}
	return letters
}

// IsClass reports whether the series is the ordinary points of one class.
func (s Series) IsClass() bool {
	return s.Name != "" && s.Ink >= 0 && s.Mark == Point && s.Line == NoLine
}
