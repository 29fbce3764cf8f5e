package datasets

import (
	"slices"
	"strings"
	"unicode"

	"kernellab/advice"
)

// pickFeatures resolves the option Features. A name that holds a comma may be quoted, as in CSV.
func pickFeatures(option string, names []string) ([]int, error) {
	if strings.TrimSpace(option) == "" {
		return nil, nil
	}
	parser := newParser(strings.NewReader(option), ',')
	parser.LazyQuotes = true
	wanted, err := parser.Read()
	if err != nil {
		return nil, advice.Newf("%s: %w", setting("features"), err)
	}
	var picked []int
	f, seen := newFinder(names), map[int]bool{}
	for _, name := range wanted[:max(filledWidth(wanted), 1)] {
		j, err := pickColumn("features", trim(name), names, f)
		if err != nil {
			return nil, err
		}
		if !seen[j] {
			picked, seen[j] = append(picked, j), true
		}
	}
	return picked, nil
}

// role says what becomes of column j when nobody has chosen it. It is a loss if the column
// is left out though it may hold something of use.
func (g *grid) role(j int) (role, reason string, loss bool) {
	c := g.columns[j]
	absent := c.tally[missing]
	if c.isNumeric() {
		absent += c.tally[word]
	}
	switch {
	case c.filled() == 0:
		return roleIgnored, "empty", false
	case g.isID(j):
		return roleIgnored, "an ID or row number", false
	case 2*absent > len(g.lines):
		return roleIgnored, "missing in most rows", true
	case c.isNumeric():
		return roleNumber, "", false
	case c.variety() == 1:
		return roleIgnored, "the same text in every row", false
	case c.repeats(maxCategories):
		return roleCategory, "", false
	}
	return roleIgnored, "text with too many different values", true
}

// chosenRole says what becomes of a column that the option Features names.
func (c *column) chosenRole() (string, error) {
	switch {
	case c.filled() == 0:
		return "", advice.Newf("%s: column %s is empty", setting("features"), quote(c.name))
	case c.isNumeric(), c.numbers() > c.tally[word] && !c.repeats(maxClasses):
		return roleNumber, nil
	case c.variety() > maxClasses:
		return "", advice.Newf("%s: column %s is text with more than the limit of %d different values", setting("features"), quote(c.name), maxClasses)
	}
	return roleCategory, nil
}

// isID reports whether column j only tells the rows apart.
func (g *grid) isID(j int) bool {
	c := g.columns[j]
	switch name := fold(c.heading); {
	case namesID(c.heading):
		return true
	case g.header == nil, c.heading == "X": // the latter is what R makes of a missing heading
		return j == 0 && len(g.columns) > 2 && c.countsRows()
	case name == "" && j == 0, strings.HasPrefix(name, "unnamed:"), c.heading == "...1":
		return !c.hasFractions() && (c.isNumeric() || !c.repeats(maxClasses))
	case slices.Contains([]string{"index", "idx", "row", "rownames", "rownumber", "#", "no", "nr", "num", "number",
		"serial", "sno", "obs", "observation", "sample", "case", "subject", "participant", "patient", "student"}, name):
		return !c.hasFractions() && c.variety() >= min(c.filled(), maxWords)
	}
	return false
}

// mayBeID reports whether column j, though not surely an ID, looks like one.
func (g *grid) mayBeID(j int) bool {
	c := g.columns[j]
	distinct := g.header == nil && c.filled() >= enoughRows && !c.hasFractions() && c.variety() >= min(c.filled(), maxWords)
	return j == 0 && len(g.columns) > 2 && (distinct || c.countsRows())
}

// enoughRows is the number of rows in which a pattern is no accident.
const enoughRows = 10

// namesID reports whether a heading is like "id", "student_id", "PassengerId" or "ID number".
func namesID(heading string) bool {
	parts := nameParts(heading)
	return len(parts) > 0 && (parts[0] == "id" || slices.Contains([]string{"id", "uuid", "guid", "rowid", "userid"}, parts[len(parts)-1]))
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

// countsRows reports whether the column runs 0, 1, 2 or 1, 2, 3.
func (c *column) countsRows() bool {
	if len(c.values) < enoughRows || c.numbers() < len(c.values) || (c.values[0] != 0 && c.values[0] != 1) {
		return false
	}
	for i, v := range c.values {
		if v != c.values[0]+float64(i) {
			return false
		}
	}
	return true
}
