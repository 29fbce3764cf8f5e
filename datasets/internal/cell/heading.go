package cell

import (
	"slices"
	"strings"
	"unicode"
)

// Ranks that LabelRank gives.
const (
	LikelyNames  = 15 // names of this rank or later are often those of features
	CertainNames = 5  // names of this rank or later are the label only if their values agree
	Unranked     = 100
)

// LabelRank says how much a heading sounds like a label: the lower, the more.
func LabelRank(heading string) int {
	names := []string{
		"label", "labels", "target", "classlabel", "class",
		"y", "species", "outcome", "diagnosis", "survived", "response", "classification", "classes",
		"variety", "cultivar", "result", "category", "group", "cluster", "type",
	}
	if rank := slices.Index(names, Fold(heading)); rank >= 0 {
		return rank
	}
	if parts := nameParts(heading); len(parts) > 1 && (slices.Contains(names[:CertainNames], parts[len(parts)-1]) || slices.Contains(names[:CertainNames], parts[0])) {
		return len(names)
	}
	return Unranked
}

// NamesID reports whether a heading is like "id", "student_id", "PassengerId" or "ID number".
func NamesID(heading string) bool {
	parts := nameParts(heading)
	return len(parts) > 0 && (parts[0] == "id" || slices.Contains([]string{"id", "uuid", "guid", "rowid", "userid"}, parts[len(parts)-1]))
}

// NamesSubject reports whether a heading is like an ID's, or names who was measured.
func NamesSubject(heading string) bool {
	return NamesID(heading) || slices.Contains([]string{"subject", "participant", "patient", "speaker", "pid", "sid", "uid", "subjectid", "patientid"}, Fold(heading))
}

// NamesCode reports whether a heading is like "sample code", "customer_no" or "RowIndex".
func NamesCode(heading string) bool {
	parts := nameParts(heading)
	return len(parts) > 0 && slices.Contains([]string{"no", "nr", "num", "number", "index", "idx", "code", "key"}, parts[len(parts)-1])
}

// nameParts splits a heading into its words, in lower case.
func nameParts(heading string) []string {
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
