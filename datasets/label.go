package datasets

import (
	"slices"
	"strconv"
	"strings"

	"kernellab/advice"
)

// noClassesError is a message that matches ErrNoClasses.
type noClassesError struct{ message *advice.Message }

func (e noClassesError) Error() string        { return e.message.Error() }
func (e noClassesError) Unwrap() error        { return e.message }
func (e noClassesError) Is(target error) bool { return target == ErrNoClasses }

func labelAdvice() *advice.Message {
	return advice.Newf("choose a column with %s, or say %s", setting("label"), advice.Setting{Name: "label", Value: "none"})
}

const (
	certainNames = 5 // names of this rank or later are the label only if their values agree
	unranked     = 100
)

// labelRank says how much a heading sounds like a label: the lower, the more.
func labelRank(heading string) int {
	names := []string{
		"label", "labels", "target", "classlabel", "class",
		"y", "species", "outcome", "diagnosis", "survived", "response", "classification", "classes",
		"variety", "cultivar", "result", "category", "group", "cluster", "type",
	}
	if rank := slices.Index(names, fold(heading)); rank >= 0 {
		return rank
	}
	if parts := nameParts(heading); len(parts) > 1 && (slices.Contains(names[:certainNames], parts[len(parts)-1]) || slices.Contains(names[:certainNames], parts[0])) {
		return len(names)
	}
	return unranked
}

// pickColumn finds the column that an option names, by name or by its number from 1.
func pickColumn(option, name string, names []string, f finder) (int, error) {
	if j := f.find(clean(name)); j >= 0 {
		return j, nil
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(names) {
		return n - 1, nil
	}
	return -1, advice.Newf("%s: there is no column %s: give a number from 1 to %d, or one of %s", setting(option), quote(name), len(names), list(names))
}

// chooseLabel returns the label column and why, or −1 for none. It passes over chosen features.
func (g *grid) chooseLabel(option string, features []int) (at int, why *advice.Message, err error) {
	switch option {
	case noLabel:
		return -1, nil, nil
	case "":
	default:
		names := g.names()
		if at, err = pickColumn("label", option, names, newFinder(names)); err != nil {
			return -1, nil, err
		}
		return at, advice.Newf("chosen with %s", setting("label")), g.columns[at].checkClasses(g.lines, true)
	}

	taken := make([]bool, len(g.columns))
	for _, j := range features {
		taken[j] = true
	}
	var candidates []int
	for j, c := range g.columns {
		certain := labelRank(c.heading) < certainNames
		if !taken[j] && (certain || (2*c.filled() >= len(g.lines) && !g.isID(j))) {
			candidates = append(candidates, j)
		}
	}
	if len(candidates) == 0 {
		return -1, nil, noClassesError{advice.Newf("no column is left to be the label: %s", labelAdvice())}
	}
	at, reason := g.guessLabel(candidates)
	return at, advice.Text(reason), g.columns[at].checkClasses(g.lines, labelRank(g.columns[at].heading) < certainNames)
}

func (g *grid) guessLabel(candidates []int) (at int, why string) {
	classes := func(j int) bool {
		c := g.columns[j]
		return c.variety() > 1 && c.repeats(maxClasses) && c.checkClasses(g.lines, false) == nil
	}
	hasX := slices.ContainsFunc(g.columns, func(c *column) bool { return fold(c.heading) == "x" })
	at, best := -1, unranked
	var texts, others []int
	for _, j := range candidates {
		c := g.columns[j]
		coordinate := hasX && fold(c.heading) == "y" && c.isNumeric()
		if rank := labelRank(c.heading); rank < best && !coordinate && (rank < certainNames || classes(j)) {
			at, best = j, rank
		}
		switch {
		case !c.isNumeric() && classes(j):
			texts = append(texts, j)
		case c.isNumeric() || c.variety() < min(c.filled(), maxWords):
			others = append(others, j)
		}
	}
	first, last := candidates[0], candidates[len(candidates)-1]
	if c := g.columns[last]; at < 0 && texts != nil && c.isNumeric() && c.variety() == 2 {
		// People's sex is far more often a feature than what is to be predicted.
		texts = slices.DeleteFunc(texts, func(j int) bool { return slices.Contains([]string{"sex", "gender"}, fold(g.columns[j].heading)) })
		if len(texts) > 0 {
			g.warnings = append(g.warnings, advice.Newf("the last column, %s, could be the label too: %s chooses", quote(c.name), setting("label")))
		}
	}
	switch {
	case at >= 0:
		return at, "named like a label"
	case len(texts) == 1:
		return texts[0], "the only text column with a few repeated values"
	case len(texts) > 1 && texts[0] == first && texts[len(texts)-1] != last:
		return first, "the first text column with a few repeated values"
	case len(texts) > 1:
		return texts[len(texts)-1], "the last text column with a few repeated values"
	case len(others) > 0 && others[len(others)-1] != last && len(g.lines) > 3:
		last, why = others[len(others)-1], "the last column that is not free text"
	default:
		why = "the last column"
	}
	if g.header == nil && !classes(last) && classes(first) && g.columns[last].checkClasses(g.lines, false) != nil {
		return first, "the first column, since the last is a measurement"
	}
	return last, why
}

// checkClasses refuses a column that is a measurement or an ID. One that is meant as the label
// may have more fractional classes than one that merely comes last.
func (c *column) checkClasses(lines []int, meant bool) error {
	const fewFractions = 10
	what := "the label column " + quote(c.name)
	switch n := c.variety(); {
	case n == 0:
		return noClassesError{advice.Newf("%s is empty: %s", what, labelAdvice())}
	case n > maxClasses:
		return noClassesError{advice.Newf("%s has more than the limit of %d classes, like a measurement or an ID: %s", what, maxClasses, labelAdvice())}
	case c.hasFractions() && c.isNumeric() && (2*n > c.filled() || (!meant && n > fewFractions)):
		i := slices.IndexFunc(c.values, isFraction)
		return noClassesError{advice.Newf("%s is a measurement, not classes (%s in %s, such as %s on line %d): %s",
			what, count(n, "value"), count(c.filled(), "row"), c.text(i), lines[i], labelAdvice())}
	}
	return nil
}

// labelWarnings points out classes that are probably slips.
func (s Set) labelWarnings(name string) []*advice.Message {
	warnings := lookalikes(name, s.Classes, s.Y, s.Lines)
	if n := len(s.Classes); n > 10 && 2*n > len(s.Y) {
		warnings = append(warnings, advice.Newf("the label %s has %d classes in %d rows: if it is a measurement or an ID, choose another with %s", quote(name), n, len(s.Y), setting("label")))
	}
	counts := s.Counts()
	words := slices.DeleteFunc(slices.Clone(s.Classes), isNumber)
	if len(words) == 1 && len(s.Classes) > 2 {
		if k := slices.Index(s.Classes, words[0]); counts[k] == 1 {
			warnings = append(warnings, advice.Newf("line %d: %s among the numbers of %s is a class of its own", s.Lines[slices.Index(s.Y, k)], quote(words[0]), quote(name)))
		}
	}
	return warnings
}

// lookalikes warns of values that differ only in case, width or punctuation. They stay apart.
func lookalikes(column string, names []string, codes, lines []int) []*advice.Message {
	var warnings []*advice.Message
	seen := map[string]int{}
	for k, name := range names {
		if isNumber(name) {
			continue
		}
		key := fold(name)
		if strings.HasSuffix(name, "-") { // a grade or a blood group
			key += "-"
		}
		if other, ok := seen[key]; ok {
			warnings = append(warnings, advice.Newf("in %s, %s (first on line %d) and %s (line %d) differ only in case or punctuation, and are kept apart",
				quote(column), quote(names[other]), lines[slices.Index(codes, other)], quote(name), lines[slices.Index(codes, k)]))
		}
		seen[key] = k
	}
	return warnings
}
