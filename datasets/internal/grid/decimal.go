package grid

import (
	"cmp"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/phrase"
)

// The decimal marks.
const (
	DecimalPoint = "point"
	DecimalComma = "comma"
)

// SettleDecimals decides what 1.234 and 1,234 mean: by the option, else by the other numbers
// of their column, else by those of the file, else by the mark that the training file had.
// Semicolons between the fields make a decimal comma likely.
func (g *Grid) SettleDecimals(option, trained string, semicolons bool) {
	points, commas := 0, 0
	for _, c := range g.Columns {
		if 2*c.Numbers() >= c.Filled() {
			points, commas = points+c.Tally[cell.Point], commas+c.Tally[cell.Comma]
		}
	}
	g.Decimal = cmp.Or(option, prevailing(points, commas))
	var grouped, assumed []string
	for _, c := range g.Columns {
		mark := cmp.Or(option, prevailing(c.Tally[cell.Point], c.Tally[cell.Comma]), g.Decimal)
		if mark == "" && (c.Tally[cell.MaybeComma] > 0 || semicolons) {
			mark = trained
		}
		switch {
		case mark == DecimalPoint && c.Tally[cell.MaybeComma] > 0:
			c.ungroup(cell.MaybeComma)
			grouped = append(grouped, c.Name)
		case mark == DecimalComma && c.Tally[cell.MaybePoint] > 0:
			c.ungroup(cell.MaybePoint)
			grouped = append(grouped, c.Name)
		case mark == "" && c.Tally[cell.MaybeComma] > 0:
			i := slices.Index(c.Forms, cell.MaybeComma)
			c.Doubt = advice.Newf("line %d: the number in column %s may be %s (%s) or %s (%s): say which", g.Lines[i], phrase.Quote(c.Name), cell.Spell(c.Values[i]), advice.Setting{Name: "decimal", Value: "comma"}, cell.Spell(math.Round(1000*c.Values[i])), advice.Setting{Name: "decimal", Value: "point"})
		case mark == "" && c.Tally[cell.MaybePoint] > 0 && semicolons:
			assumed = append(assumed, c.Name)
		}
	}
	if g.Decimal == DecimalComma {
		g.Notes = append(g.Notes, advice.Text("the decimal mark is a comma"))
	}
	if grouped != nil {
		g.Notes = append(g.Notes, advice.Newf("digits are grouped in thousands in %s (%s changes that)", phrase.List(grouped), phrase.Setting("decimal")))
	}
	if assumed != nil {
		g.Warnings = append(g.Warnings, advice.Newf("the point in %s is read as decimal: if it marks thousands, use %s", phrase.List(assumed), advice.Setting{Name: "decimal", Value: "comma"}))
	}
}

// prevailing returns the mark that is by far the commoner, if there is one.
func prevailing(points, commas int) string {
	switch {
	case points > 4*commas:
		return DecimalPoint
	case commas > 4*points:
		return DecimalComma
	}
	return ""
}

// ungroup rereads the cells of form f with their mark as a separator of thousands.
func (c *Column) ungroup(f cell.Form) {
	for i := range c.Forms {
		if c.Forms[i] == f {
			c.Values[i] = math.Round(1000 * c.Values[i])
		}
	}
	c.sizes, c.fractions = nil, slices.ContainsFunc(c.Values, cell.IsFraction)
}
