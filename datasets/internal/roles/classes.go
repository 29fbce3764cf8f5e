package roles

import (
	"math"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
)

// What the caller will do with the label, as in datasets.ReadOptions.
const (
	TaskClasses = "classes"
	TaskNumbers = "numbers"
	TaskEither  = "either"
	TaskNone    = "none"
)

// holdsClasses reports whether a column is classes unless the caller says otherwise.
func holdsClasses(c *grid.Column) bool {
	const fewNumbers = 20
	switch n := c.Variety(); {
	case c.Type == grid.Dates, n > grid.MaxLevels:
		return false
	case c.Type == grid.Texts:
		return c.Nominal || c.Repeats(grid.MaxLevels)
	case n <= 2:
		return true
	case c.HasFractions():
		return false
	case n <= fewNumbers && 2*c.Recurring() > n:
		return true
	}
	low, high := bounds(c, nil)
	return (low == 0 || low == 1) && int(high-low)+1 == c.Variety() && c.Recurring() == c.Variety()
}

// mayBeClasses reports whether a column can be classes for a caller that asks for them.
func mayBeClasses(c *grid.Column) bool {
	return holdsClasses(c) || (c.Variety() <= grid.MaxLevels && (!c.HasFractions() || 2*c.Variety() <= c.Filled()))
}

// IsMeasurement says whether a label is a number to predict, and refuses one that is neither that nor classes.
func IsMeasurement(c *grid.Column, task string) (bool, error) {
	switch {
	case c.Filled() == 0:
		return false, NoLabelError(advice.Newf("the label %s is empty: %s", phrase.Quote(c.Name), labelAdvice()))
	case c.Type == grid.Texts && c.Variety() > grid.MaxLevels:
		return false, NoLabelError(advice.Newf("the label %s is text with more than the limit of %d different values, "+
			"like an ID or a name: %s", phrase.Quote(c.Name), grid.MaxLevels, labelAdvice()))
	case c.Type == grid.Texts && task == TaskNumbers:
		return false, NoLabelError(advice.Newf("the label %s holds text, so there is no number to predict: %s", phrase.Quote(c.Name),
			labelAdvice()))
	case c.Type == grid.Texts:
		return false, nil
	case task == TaskClasses:
		return !mayBeClasses(c), nil
	}
	return task == TaskNumbers || !holdsClasses(c), nil
}

// bounds returns the lowest and the highest number of a column, without those that skip names.
func bounds(c *grid.Column, skip func(float64) bool) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for i := range c.Len() {
		if v := c.Number(i); (v < low || v > high) && (skip == nil || !skip(v)) {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}

// ClassWarnings points out classes that are probably mistakes.
func ClassWarnings(name string, classes []string, y, lines []int) []*advice.Message {
	warnings := Lookalikes(name, classes, y, lines)
	words := slices.DeleteFunc(slices.Clone(classes), cell.IsNumber)
	if len(words) == 1 && len(classes) > 2 {
		k := slices.Index(classes, words[0])
		if first := slices.Index(y, k); !slices.Contains(y[first+1:], k) {
			warnings = append(warnings, advice.Newf("line %d: %s among the numbers of %s is a class of its own",
				lines[first], phrase.Quote(words[0]), phrase.Quote(name)))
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
			const text = "in %s, %s (first on line %d) and %s (line %d) differ only in case or punctuation, and are kept apart"
			warnings = append(warnings, advice.Newf(text, phrase.Quote(column),
				phrase.Quote(names[other]), lines[slices.Index(codes, other)], phrase.Quote(name), lines[slices.Index(codes, k)]))
		}
		seen[key] = k
	}
	return warnings
}
