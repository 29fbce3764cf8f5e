// Package roles judges columns: which is the label, which are features and which are left out.
package roles

import (
	"slices"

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
	Text     = "text"
	Group    = "group"
	Ignored  = "ignored"
)

// Default says what becomes of column j when nobody has chosen it. It is a loss if the column
// is left out though it may hold something of use. With fill, a gap among text is a category.
func Default(g *grid.Grid, j int, fill bool) (role, reason string, loss bool) {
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
	case isLikelyID(g, j):
		return Ignored, "probably an ID", true
	case fill && absent > 0 && !c.IsNumeric() && c.Repeats(grid.MaxCategories) && c.MostValuesRecur():
		return Category, "", false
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

// IsFreeText reports whether c holds texts or sequences, and not a few categories.
func IsFreeText(c *grid.Column) bool {
	return !c.IsNumeric() && c.Tally[cell.Word] >= max(c.Numbers(), 1) && (!c.Repeats(grid.MaxClasses) || c.Variety() == c.Filled())
}

// MainText returns the column of free text among the given ones, or −1. Of several, it takes one
// that is much longer than the others, which are then names or dates.
func MainText(g *grid.Grid, columns []int) int {
	const muchLonger = 2
	texts := slices.DeleteFunc(slices.Clone(columns), func(j int) bool {
		c := g.Columns[j]
		return !IsFreeText(c) || IsID(g, j) || 2*c.Filled() < len(g.Lines)
	})
	slices.SortStableFunc(texts, func(a, b int) int { return g.Columns[b].MeanLength() - g.Columns[a].MeanLength() })
	if len(texts) == 0 || (len(texts) > 1 && g.Columns[texts[0]].MeanLength() < muchLonger*g.Columns[texts[1]].MeanLength()) {
		return -1
	}
	return texts[0]
}

// TextHint says how to use column j, which was left out, if it holds long texts. It is nil for others.
func TextHint(g *grid.Grid, j int) *advice.Message {
	const long = 30 // bytes; names and dates are shorter
	if g.Columns[j].MeanLength() < long {
		return nil
	}
	return advice.Newf("%s compares the texts in %s, in place of the other columns", columnSetting("features", g, j), phrase.Quote(g.Columns[j].Name))
}
