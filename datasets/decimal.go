package datasets

import (
	"cmp"
	"math"
	"slices"

	"kernellab/advice"
)

// settleDecimals decides what 1.234 and 1,234 mean: by the option, else by the other numbers
// of their column, else by those of the file.
func (g *grid) settleDecimals(option string, schema *Schema) {
	points, commas := 0, 0
	for _, c := range g.columns {
		if 2*c.numbers() >= c.filled() {
			points, commas = points+c.tally[point], commas+c.tally[comma]
		}
	}
	g.decimal = cmp.Or(option, prevailing(points, commas))
	var grouped, assumed []string
	for _, c := range g.columns {
		mark := cmp.Or(option, prevailing(c.tally[point], c.tally[comma]), g.decimal)
		if mark == "" && schema != nil && (c.tally[maybeComma] > 0 || g.mark == ';') {
			mark = schema.Decimal
		}
		switch {
		case mark == decimalPoint && c.tally[maybeComma] > 0:
			c.ungroup(maybeComma)
			grouped = append(grouped, c.name)
		case mark == decimalComma && c.tally[maybePoint] > 0:
			c.ungroup(maybePoint)
			grouped = append(grouped, c.name)
		case mark == "" && c.tally[maybeComma] > 0:
			i := slices.Index(c.forms, maybeComma)
			c.doubt = advice.Newf("line %d: the number in column %s may be %s (%s) or %s (%s): say which", g.lines[i], quote(c.name), spell(c.values[i]), advice.Setting{Name: "decimal", Value: "comma"}, spell(math.Round(1000*c.values[i])), advice.Setting{Name: "decimal", Value: "point"})
		case mark == "" && c.tally[maybePoint] > 0 && g.mark == ';':
			assumed = append(assumed, c.name)
		}
	}
	if g.decimal == decimalComma {
		g.notes = append(g.notes, advice.Text("the decimal mark is a comma"))
	}
	if grouped != nil {
		g.notes = append(g.notes, advice.Newf("digits are grouped in thousands in %s (%s changes that)", list(grouped), setting("decimal")))
	}
	if assumed != nil {
		g.warnings = append(g.warnings, advice.Newf("the point in %s is read as decimal: if it marks thousands, use %s", list(assumed), advice.Setting{Name: "decimal", Value: "comma"}))
	}
}

// prevailing returns the mark that is by far the commoner, if there is one.
func prevailing(points, commas int) string {
	switch {
	case points > 4*commas:
		return decimalPoint
	case commas > 4*points:
		return decimalComma
	}
	return ""
}

// ungroup rereads the cells of form f with their mark as a separator of thousands.
func (c *column) ungroup(f form) {
	for i := range c.forms {
		if c.forms[i] == f {
			c.values[i] = math.Round(1000 * c.values[i])
		}
	}
	c.distinct = 0
}
