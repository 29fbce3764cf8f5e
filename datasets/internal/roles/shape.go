package roles

import (
	"math"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
)

// shape is what a column is by itself, whatever the other columns are.
type shape uint8

const (
	ordinary shape = iota // numbers, dates or a category
	empty
	identifier // it only tells rows, or groups of rows, apart
	counter
	freeText
)

const (
	// enoughRows is the number of rows in which a pattern is no accident.
	enoughRows = 10
	// manyValues is the number of values from which a column may name groups.
	manyValues = 10
)

func shapeOf(g *grid.Grid, j int) shape {
	switch c := g.Columns[j]; {
	case c.Filled() == 0, c.Heading == "" && g.Header != nil && 2*c.Filled() < c.Len(): // also notes beside the table
		return empty
	case IsID(g, j):
		return identifier
	case counts(c):
		return counter
	case c.Type == grid.Texts && !holdsClasses(c):
		return freeText
	}
	return ordinary
}

// IsID reports whether column j is an ID. A name alone never makes it so.
func IsID(g *grid.Grid, j int) bool {
	c := g.Columns[j]
	name := cell.Fold(c.Heading)
	words := append([]string{""}, cell.Words(c.Heading)...)
	switch {
	case c.Filled() == 0, c.HasFractions(), c.Type == grid.Dates, cell.LabelName(c.Heading) > cell.Unlike:
		return false
	case namesID(c):
		return c.Variety() >= manyValues || c.MostlyDistinct()
	case g.Header == nil:
		return j == 0 && len(g.Columns) > 2 && holdsLongCodes(c)
	case j == 0 && name == "", strings.HasPrefix(name, "unnamed:"), strings.HasPrefix(c.Heading, "..."): // the index of pandas or R
		return c.Type == grid.Numbers || !c.Repeats(grid.MaxLevels)
	case c.Heading == "X", strings.HasPrefix(c.Heading, "X.") && cell.IsNumber(c.Heading[2:]): // R's name for an index that it reads back
		return c.Distinct() == c.Len() && len(g.Columns) > j+2 && !hasHeading(g, "y") && (j == 0 || IsID(g, j-1))
	case slices.Contains([]string{"row", "rownames", "rownumber", "#", "serial", "sno", "obs", "observation", "sample", "case", "student"},
		name):
		return c.Distinct() == c.Filled()
	}
	ends := []string{"no", "nr", "num", "number", "index", "idx", "code", "key"}
	return (j == 0 || len(words) == 2) && slices.Contains(ends, words[len(words)-1]) && 10*c.Distinct() >= 9*c.Filled()
}

// namesID reports whether a column is named as an ID, or names who was measured and holds codes such as P12.
func namesID(c *grid.Column) bool {
	isCode := func(text string) bool {
		return strings.ContainsAny(text, "0123456789") && strings.Count(text, " ") <= 1
	}
	people := []string{"subject", "participant", "patient", "speaker"}
	return cell.NamesID(c.Heading) || (slices.Contains(people, cell.Fold(c.Heading)) && isCode(c.Examples[0]))
}

// holdsLongCodes reports whether whole numbers hardly repeat, and are too long and uneven to be amounts.
func holdsLongCodes(c *grid.Column) bool {
	const long = 100_000
	codes := grid.Where(c.Len(), func(i int) bool { return c.Number(i) >= long && math.Mod(c.Number(i), 10) != 0 })
	return len(codes) >= enoughRows && 2*len(codes) > c.Filled() && c.MostlyDistinct()
}

// counts reports whether a column numbers the rows: it has each of a run of whole numbers once, in any order,
// or rises mostly by one, as it does once some rows have been deleted.
func counts(c *grid.Column) bool {
	n := c.Len()
	if c.Type != grid.Numbers || c.HasFractions() || n < enoughRows || 10*c.Numbers() < 9*n ||
		c.Variety() < min(c.Filled(), grid.MaxLevels) {
		return false
	}
	if rises(c) {
		return 2*len(grid.Where(n-1, func(i int) bool { return c.Number(i+1)-c.Number(i) == 1 })) >= n
	}
	low, high := bounds(c, nil)
	return high-low < float64(n) && c.Distinct() == c.Filled()
}

// rises reports whether each number is above the one before, gaps aside.
func rises(c *grid.Column) bool {
	previous := math.Inf(-1)
	for i := range c.Len() {
		if v := c.Number(i); v <= previous {
			return false
		} else if v > previous {
			previous = v
		}
	}
	return true
}

func hasHeading(g *grid.Grid, folded string) bool {
	return slices.ContainsFunc(g.Columns, func(c *grid.Column) bool {
		return len(c.Heading) == len(folded) && cell.Fold(c.Heading) == folded
	})
}

// chooseID finds the column by which a user knows a row: an ID, else a counter, else names.
func (p *planner) chooseID() {
	const longestName = 30
	rank := func(j int) int {
		c := p.Columns[j]
		switch isFeature := slices.Contains([]string{Number, Category, Text}, p.Uses[j].Role); {
		case j == p.Label, j == p.Time, isFeature:
		case p.shapes[j] == identifier && namesID(c) && c.MostlyDistinct():
			return 5
		case p.shapes[j] == identifier && c.Heading != "":
			return 4
		case p.shapes[j] == identifier, p.shapes[j] == counter:
			return 3
		case p.shapes[j] == freeText && c.MeanLength() <= longestName:
			return 2
		}
		return 0
	}
	p.ID = -1
	for j := range p.Columns {
		if rank(j) > 0 && (p.ID < 0 || rank(j) > rank(p.ID)) {
			p.ID = j
		}
	}
	if p.ID >= 0 && p.Uses[p.ID].Loss && p.Columns[p.ID].MostlyDistinct() {
		p.Uses[p.ID] = Use{Role: Ignored, Reason: advice.Text("it names the rows")}
	}
}

// Codes returns the numbers in a column that stand for "no value": all nines, such as −9999, and far from all its other values.
// The known codes are those of other columns; they count here too if they would be as far.
func Codes(c *grid.Column, known []float64) (codes []float64) {
	if c.Type != grid.Numbers || c.Variety() <= 2 {
		return nil
	}
	found := slices.Clone(known)
	low, high := bounds(c, func(v float64) bool {
		digits := strings.Replace(cell.Spell(math.Abs(v)), ".", "", 1)
		// Prices end in .99, so a fraction must be long.
		isCode := strings.Trim(digits, "9") == "" && (v <= -9 || v >= 99) && (v < 0 || v > 999 || !cell.IsFraction(v))
		if isCode && !slices.Contains(found, v) {
			found = append(found, v)
		}
		return isCode
	})
	const far = 3 // times the range of the other values
	for _, v := range found {
		if low < high && (v > high+far*(high-low) || v < low-far*(high-low) || (v < 0 && low >= 0)) {
			codes = append(codes, v)
		}
	}
	return codes
}
