package roles

import (
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
)

// NoLabel is the label option for a file without one.
const NoLabel = "none"

func labelAdvice() *advice.Message {
	return advice.Newf("choose a column with %s, or say %s", phrase.Setting("label"), advice.Setting{Name: "label", Value: "none"})
}

// ChooseLabel returns the label column and why, or −1 for none. It passes over chosen features.
func ChooseLabel(g *grid.Grid, option string, features []int) (at int, why *advice.Message, err error) {
	switch option {
	case NoLabel:
		return -1, nil, nil
	case "":
	default:
		names := g.Names()
		if at, err = PickColumn("label", option, names, cell.NewFinder(names)); err != nil {
			return -1, nil, err
		}
		return at, advice.Newf("chosen with %s", phrase.Setting("label")), CheckClasses(g.Columns[at], g.Lines, true)
	}

	taken := make([]bool, len(g.Columns))
	for _, j := range features {
		taken[j] = true
	}
	var candidates []int
	for j, c := range g.Columns {
		certain := cell.LabelRank(c.Heading) < cell.CertainNames
		if !taken[j] && (certain || (2*c.Filled() >= len(g.Lines) && !IsID(g, j))) {
			candidates = append(candidates, j)
		}
	}
	if len(candidates) == 0 {
		return -1, nil, NoClasses(advice.Newf("no column is left to be the label: %s", labelAdvice()))
	}
	at, reason := guessLabel(g, candidates)
	return at, advice.Text(reason), CheckClasses(g.Columns[at], g.Lines, cell.LabelRank(g.Columns[at].Heading) < cell.CertainNames)
}

func guessLabel(g *grid.Grid, candidates []int) (at int, why string) {
	classes := func(j int) bool {
		c := g.Columns[j]
		return c.Variety() > 1 && c.Repeats(grid.MaxClasses) && CheckClasses(c, g.Lines, false) == nil
	}
	hasX := slices.ContainsFunc(g.Columns, func(c *grid.Column) bool { return cell.Fold(c.Heading) == "x" })
	at, best := -1, cell.Unranked
	var texts, others []int
	for _, j := range candidates {
		c := g.Columns[j]
		coordinate := hasX && cell.Fold(c.Heading) == "y" && c.IsNumeric()
		if rank := cell.LabelRank(c.Heading); rank < best && !coordinate && (rank < cell.CertainNames || classes(j)) {
			at, best = j, rank
		}
		switch {
		case !c.IsNumeric() && classes(j):
			texts = append(texts, j)
		case c.IsNumeric() || c.Variety() < min(c.Filled(), grid.MaxWords):
			others = append(others, j)
		}
	}
	first, last := candidates[0], candidates[len(candidates)-1]
	if c := g.Columns[last]; at < 0 && texts != nil && c.IsNumeric() && c.Variety() == 2 {
		// People's sex is far more often a feature than what is to be predicted.
		texts = slices.DeleteFunc(texts, func(j int) bool { return slices.Contains([]string{"sex", "gender"}, cell.Fold(g.Columns[j].Heading)) })
		if len(texts) > 0 {
			g.Warnings = append(g.Warnings, advice.Newf("the last column, %s, could be the label too: %s chooses", phrase.Quote(c.Name), phrase.Setting("label")))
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
	case len(others) > 0 && others[len(others)-1] != last && len(g.Lines) > 3:
		last, why = others[len(others)-1], "the last column that is not free text"
	default:
		why = "the last column"
	}
	if g.Header == nil && !classes(last) && classes(first) && CheckClasses(g.Columns[last], g.Lines, false) != nil {
		return first, "the first column, since the last is a measurement"
	}
	return last, why
}

// CheckClasses refuses a column that is a measurement or an ID. One that is meant as the label
// may have more fractional classes than one that merely comes last.
func CheckClasses(c *grid.Column, lines []int, meant bool) error {
	const fewFractions = 10
	what := "the label column " + phrase.Quote(c.Name)
	switch n := c.Variety(); {
	case n == 0:
		return NoClasses(advice.Newf("%s is empty: %s", what, labelAdvice()))
	case n > grid.MaxClasses:
		return NoClasses(advice.Newf("%s has more than the limit of %d classes, like a measurement or an ID: %s", what, grid.MaxClasses, labelAdvice()))
	case c.HasFractions() && c.IsNumeric() && (2*n > c.Filled() || (!meant && n > fewFractions)):
		i := slices.IndexFunc(c.Values, cell.IsFraction)
		return NoClasses(advice.Newf("%s is a measurement, not classes (%s in %s, such as %s on line %d): %s",
			what, phrase.Count(n, "value"), phrase.Count(c.Filled(), "row"), c.Text(i), lines[i], labelAdvice()))
	}
	return nil
}
