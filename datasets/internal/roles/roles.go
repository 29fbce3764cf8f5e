// Package roles judges columns: which is the label, which are features and which are left out.
package roles

import (
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
)

// The roles of a column.
const (
	Label    = "label"
	Number   = "number"
	Category = "category"
	Ignored  = "ignored"
)

// Default says what becomes of column j when nobody has chosen it. It is a loss if the column
// is left out though it may hold something of use.
func Default(g *grid.Grid, j int) (role, reason string, loss bool) {
	c := g.Columns[j]
	absent := c.Tally[cell.Missing]
	if c.IsNumeric() {
		absent += c.Tally[cell.Word]
	}
	switch {
	case c.Filled() == 0:
		return Ignored, "empty", false
	case IsID(g, j):
		return Ignored, "an ID or row number", false
	case 2*absent > len(g.Lines):
		return Ignored, "missing in most rows", true
	case c.IsNumeric():
		return Number, "", false
	case c.Variety() == 1:
		return Ignored, "the same text in every row", false
	case c.Repeats(grid.MaxCategories):
		return Category, "", false
	}
	return Ignored, "text with too many different values", true
}

// Chosen says what becomes of a column that the option Features names.
func Chosen(c *grid.Column) (string, error) {
	switch {
	case c.Filled() == 0:
		return "", advice.Newf("%s: column %s is empty", phrase.Setting("features"), phrase.Quote(c.Name))
	case c.IsNumeric(), c.Numbers() > c.Tally[cell.Word] && !c.Repeats(grid.MaxClasses):
		return Number, nil
	case c.Variety() > grid.MaxClasses:
		return "", advice.Newf("%s: column %s is text with more than the limit of %d different values", phrase.Setting("features"), phrase.Quote(c.Name), grid.MaxClasses)
	}
	return Category, nil
}

// IsID reports whether column j only tells the rows apart.
func IsID(g *grid.Grid, j int) bool {
	c := g.Columns[j]
	switch name := cell.Fold(c.Heading); {
	case cell.NamesID(c.Heading):
		return true
	case g.Header == nil, c.Heading == "X": // the latter is what R makes of a missing heading
		return j == 0 && len(g.Columns) > 2 && countsRows(c)
	case name == "" && j == 0, strings.HasPrefix(name, "unnamed:"), c.Heading == "...1":
		return !c.HasFractions() && (c.IsNumeric() || !c.Repeats(grid.MaxClasses))
	case slices.Contains([]string{"index", "idx", "row", "rownames", "rownumber", "#", "no", "nr", "num", "number",
		"serial", "sno", "obs", "observation", "sample", "case", "subject", "participant", "patient", "student"}, name):
		return !c.HasFractions() && c.Variety() >= min(c.Filled(), grid.MaxWords)
	}
	return false
}

// MayBeID reports whether column j, though not surely an ID, looks like one.
func MayBeID(g *grid.Grid, j int) bool {
	c := g.Columns[j]
	distinct := g.Header == nil && c.Filled() >= enoughRows && !c.HasFractions() && c.Variety() >= min(c.Filled(), grid.MaxWords)
	return j == 0 && len(g.Columns) > 2 && (distinct || countsRows(c))
}

// enoughRows is the number of rows in which a pattern is no accident.
const enoughRows = 10

// countsRows reports whether the column runs 0, 1, 2 or 1, 2, 3.
func countsRows(c *grid.Column) bool {
	if len(c.Values) < enoughRows || c.Numbers() < len(c.Values) || (c.Values[0] != 0 && c.Values[0] != 1) {
		return false
	}
	for i, v := range c.Values {
		if v != c.Values[0]+float64(i) {
			return false
		}
	}
	return true
}
