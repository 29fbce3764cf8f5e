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

// SettleDecimals decides what 1.234 and 1,234 mean: by the option, else by the other numbers of their column, else by those
// of the file, else by the training file. Without any, 1,234 is in doubt, and so is 1.234 where semicolons part the fields.
func (g *Grid) SettleDecimals(semicolons bool) {
	points, commas := 0, 0
	for _, c := range g.Columns {
		if 2*c.Numbers() >= c.Filled() {
			points, commas = points+c.tally[cell.Point], commas+c.tally[cell.Comma]
		}
	}
	option, trained := g.options.Decimal, g.options.Trained
	g.Decimal = cmp.Or(option, prevailing(points, commas))
	var grouped []string
	for _, c := range g.Columns {
		mark := cmp.Or(option, prevailing(c.tally[cell.Point], c.tally[cell.Comma]), g.Decimal)
		if mark == "" && trained != nil && (c.tally[cell.MaybeComma] > 0 || semicolons) {
			mark = trained.Decimal
		}
		switch {
		case mark == DecimalPoint && c.tally[cell.MaybeComma] > 0:
			c.ungroup(cell.MaybeComma)
			grouped = append(grouped, c.Name)
		case mark == DecimalComma && c.tally[cell.MaybePoint] > 0:
			c.ungroup(cell.MaybePoint)
			grouped = append(grouped, c.Name)
		case mark == "" && c.tally[cell.MaybeComma] > 0:
			c.Doubt = g.askDecimal(c, cell.MaybeComma, DecimalComma, DecimalPoint)
		case mark == "" && c.tally[cell.MaybePoint] > 0 && semicolons && trained == nil:
			c.Doubt = g.askDecimal(c, cell.MaybePoint, DecimalPoint, DecimalComma)
		}
	}
	if g.Decimal == DecimalComma {
		g.Notes = append(g.Notes, advice.Text("the decimal mark is a comma"))
	}
	if grouped != nil {
		g.Notes = append(g.Notes,
			advice.Newf("digits are grouped in thousands in %s (%s changes that)", phrase.List(grouped), phrase.Setting("decimal")))
	}
}

func (g *Grid) askDecimal(c *Column, form cell.Form, written, other string) error {
	i := slices.Index(c.forms, form)
	choices := []advice.Choice{
		advice.Choose("decimal", written, "it is "+cell.Spell(c.values[i])),
		advice.Choose("decimal", other, "it is "+cell.Spell(math.Round(1000*c.values[i]))),
	}
	if c.tally[cell.Exact] > 0 { // among whole numbers, the mark more likely groups thousands
		slices.Reverse(choices)
	}
	text := advice.Newf("line %d: is the %s in the number in %s a decimal mark, or does it group thousands?", g.Line(i), written,
		phrase.Quote(c.Name))
	return advice.Ask(text, choices...)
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
	for i := range c.forms {
		if c.forms[i] == f {
			c.values[i] = math.Round(1000 * c.values[i])
		}
	}
	c.fractions = slices.ContainsFunc(c.values, cell.IsFraction)
}
