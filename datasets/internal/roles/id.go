package roles

import (
	"math"
	"slices"
	"strings"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
)

// enoughRows is the number of rows in which a pattern is no accident.
const enoughRows = 10

// IsID reports whether column j only tells the rows apart. A name alone never makes it so.
func IsID(g *grid.Grid, j int) bool {
	c := g.Columns[j]
	switch name := cell.Fold(c.Heading); {
	case cell.NamesID(c.Heading):
		return !c.HasFractions() && c.MostlyDistinct()
	case g.Header == nil:
		return j == 0 && len(g.Columns) > 2 && countsRows(c)
	case name == "" && j == 0, strings.HasPrefix(name, "unnamed:"), strings.HasPrefix(c.Heading, "..."):
		return !c.HasFractions() && (c.IsNumeric() || !c.Repeats(grid.MaxClasses))
	case c.Heading == "X", strings.HasPrefix(c.Heading, "X.") && cell.IsNumber(c.Heading[2:]):
		return isSavedIndex(g, j)
	case c.Heading == "x": // more often a coordinate, so it must count the rows in order
		return j == 0 && len(g.Columns) > 2 && countsRows(c) && rises(c) && (!hasHeading(g, "y") || hasOtherFeature(g, j))
	case slices.Contains([]string{"index", "idx", "row", "rownames", "rownumber", "#", "no", "nr", "num", "number",
		"serial", "sno", "obs", "observation", "sample", "case", "subject", "participant", "patient", "student"}, name):
		return allDistinct(c)
	}
	return false
}

// isSavedIndex reports whether column j holds row names that R read back as a column, which it calls X.
// They come first, or just after newer row names.
func isSavedIndex(g *grid.Grid, j int) bool {
	const mostSavings = 5
	c := g.Columns[j]
	switch {
	case len(g.Columns) <= j+2 || j > mostSavings || !allDistinct(c):
		return false
	case countsRows(c) && j == 0:
		return true
	case hasHeading(g, "y") && !hasOtherFeature(g, j):
		return false
	}
	return (j == 0 && rises(c)) || (j > 0 && !cell.NamesID(g.Columns[j-1].Heading) && IsID(g, j-1))
}

// hasOtherFeature reports whether the table has more than a pair of coordinates and a label from column j on.
func hasOtherFeature(g *grid.Grid, j int) bool {
	return len(g.Columns) > j+3 && cell.Fold(g.Columns[j+1].Heading) != "y"
}

// isLikelyID reports whether the first column holds codes: whole numbers that hardly repeat,
// under a name such as "sample number" or, without a header, too long and uneven to be amounts.
func isLikelyID(g *grid.Grid, j int) bool {
	const longCode = 100_000
	c := g.Columns[j]
	if j > 0 || len(g.Columns) <= 2 || c.Numbers() < enoughRows || c.HasFractions() || !c.MostlyDistinct() {
		return false
	}
	if g.Header != nil {
		return cell.NamesCode(c.Heading)
	}
	long := 0
	for _, v := range c.Values {
		if v >= longCode && math.Mod(v, 10) != 0 {
			long++
		}
	}
	return 2*long > c.Filled()
}

// mayBeID reports whether column j, though not surely an ID, looks like one.
func mayBeID(g *grid.Grid, j int) bool {
	c := g.Columns[j]
	if len(g.Columns) <= 2 || c.Filled() < enoughRows || !allDistinct(c) {
		return false
	}
	return isRun(c) || rises(c) || (j == 0 && g.Header == nil)
}

func allDistinct(c *grid.Column) bool {
	return c.Variety() >= min(c.Filled(), grid.MaxWords) && !c.HasFractions() && c.MostlyDistinct()
}

// rises reports whether the column has numbers only, each above the one before.
func rises(c *grid.Column) bool {
	for i := 1; i < len(c.Values); i++ {
		if c.Values[i] <= c.Values[i-1] {
			return false
		}
	}
	return len(c.Values) >= enoughRows && c.Numbers() == len(c.Values)
}

// isRun reports whether the column has each of a run of whole numbers once, in any order.
func isRun(c *grid.Column) bool {
	if len(c.Values) < enoughRows || c.Numbers() < len(c.Values) {
		return false
	}
	low, seen := slices.Min(c.Values), make([]bool, len(c.Values))
	for _, v := range c.Values {
		if cell.IsFraction(v) || v-low >= float64(len(seen)) || seen[int(v-low)] {
			return false
		}
		seen[int(v-low)] = true
	}
	return true
}

// countsRows reports whether the column holds 0, 1, 2, … or 1, 2, 3, …, in any order.
func countsRows(c *grid.Column) bool {
	return isRun(c) && (slices.Min(c.Values) == 0 || slices.Min(c.Values) == 1)
}

// namesSubjects reports whether a column of text repeats the codes of who was measured, such as p1, p2, ….
func namesSubjects(c *grid.Column) bool {
	const manyCodes = 10
	if c.IsNumeric() || c.Variety() <= 2 || c.MostlyDistinct() {
		return false
	}
	if cell.NamesSubject(c.Heading) {
		return true
	}
	words := c.Words()
	stem := func(word string) string { return strings.TrimRight(word, "0123456789") }
	return len(words) >= manyCodes && !slices.ContainsFunc(words, func(word string) bool { return stem(word) != stem(words[0]) })
}
