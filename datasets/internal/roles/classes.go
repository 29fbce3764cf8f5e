package roles

import (
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/phrase"
)

// ClassWarnings points out classes that are probably mistakes.
func ClassWarnings(name string, classes []string, y, lines []int) []*advice.Message {
	warnings := Lookalikes(name, classes, y, lines)
	if n := len(classes); n > 10 && 2*n > len(y) {
		warnings = append(warnings, advice.Newf("the label %s has %d classes in %d rows: if it is a measurement or an ID, choose another with %s", phrase.Quote(name), n, len(y), phrase.Setting("label")))
	}
	words := slices.DeleteFunc(slices.Clone(classes), cell.IsNumber)
	if len(words) == 1 && len(classes) > 2 {
		k := slices.Index(classes, words[0])
		if first := slices.Index(y, k); !slices.Contains(y[first+1:], k) {
			warnings = append(warnings, advice.Newf("line %d: %s among the numbers of %s is a class of its own", lines[first], phrase.Quote(words[0]), phrase.Quote(name)))
		}
	}
	return warnings
}

// Lookalikes warns of values that differ only in case, width or punctuation. They stay apart.
func Lookalikes(column string, names []string, codes, lines []int) []*advice.Message {
	var warnings []*advice.Message
	seen := map[string]int{}
	for k, name := range names {
		if cell.IsNumber(name) {
			continue
		}
		key := cell.Fold(name)
		if strings.HasSuffix(name, "-") { // a grade or a blood group
			key += "-"
		}
		if other, ok := seen[key]; ok {
			warnings = append(warnings, advice.Newf("in %s, %s (first on line %d) and %s (line %d) differ only in case or punctuation, and are kept apart",
				phrase.Quote(column), phrase.Quote(names[other]), lines[slices.Index(codes, other)], phrase.Quote(name), lines[slices.Index(codes, k)]))
		}
		seen[key] = k
	}
	return warnings
}
