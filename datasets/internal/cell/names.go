package cell

import (
	"slices"
	"strings"
	"unicode"
)

// Likeness says how much a heading sounds like a label.
type Likeness uint8

// The degrees of likeness.
const (
	Unlike  Likeness = iota
	Weak             // often a feature's name too, such as "type"
	Likely           // such as "species"
	Certain          // such as "label", which is nothing else
)

// LabelName says how much a heading sounds like a label.
func LabelName(heading string) Likeness {
	words := Words(heading)
	switch strings.Join(words, "") {
	case "label", "labels", "target", "classlabel":
		return Certain
	case "class", "y", "species", "outcome", "diagnosis", "survived", "response", "classification", "classes", "variety", "cultivar":
		return Likely
	case "result", "category", "group", "cluster", "type":
		return Weak
	}
	parts := []string{"label", "labels", "target", "class"}
	if len(words) > 1 && (slices.Contains(parts, words[0]) || slices.Contains(parts, words[len(words)-1])) {
		return Weak
	}
	return Unlike
}

// NamesID reports whether a heading is like "id", "student_id", "PassengerId" or "ID number".
func NamesID(heading string) bool {
	words := Words(heading)
	ends := []string{"id", "uuid", "guid", "rowid", "userid", "subjectid", "patientid", "pid", "uid"}
	return len(words) > 0 && (words[0] == "id" || slices.Contains(ends, words[len(words)-1]))
}

// HasWord reports whether one of the words of a heading is in a list.
func HasWord(heading string, list ...string) bool {
	return slices.ContainsFunc(Words(heading), func(word string) bool { return slices.Contains(list, word) })
}

// Words splits a heading into its words, in lower case.
func Words(heading string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range heading {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
