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

// Choice is the label column, and why it was chosen.
type Choice struct {
	Column  int // −1 for none
	Reason  *advice.Message
	Numeric bool // it holds numbers to predict, not classes
}

func labelAdvice() *advice.Message {
	return advice.Newf("choose a column with %s, or say %s", phrase.Setting("label"), advice.Setting{Name: "label", Value: NoLabel})
}

// ChooseLabel finds the column that the option names, or else guesses one among those not taken.
// It adds a warning to g where the guess is in doubt.
func ChooseLabel(g *grid.Grid, option, task string, taken []int) (Choice, error) {
	if option == NoLabel {
		return Choice{Column: -1}, nil
	}
	if option != "" {
		at, err := PickColumn("label", option, NamesOf(g))
		if err != nil {
			return Choice{}, err
		}
		numeric, err := JudgeLabel(g.Columns[at], g.Lines, task, true)
		return Choice{at, advice.Newf("chosen with %s", phrase.Setting("label")), numeric}, err
	}
	candidates := labelCandidates(g, taken)
	if len(candidates) == 0 {
		return Choice{}, NoClasses(advice.Newf("no column is left to be the label: %s", labelAdvice()))
	}
	at, why := guessClasses(g, candidates)
	if task == TaskNumbers || (task == TaskAuto && checkClasses(g.Columns[at], g.Lines, namedLabel(g.Columns[at])) != nil) {
		at, why = guessTarget(g, candidates, at, why)
	}
	numeric, err := JudgeLabel(g.Columns[at], g.Lines, task, namedLabel(g.Columns[at]))
	if err == nil && (!numeric || task == TaskAuto) {
		warnOfOtherLabels(g, candidates, at, task, numeric)
	}
	return Choice{at, advice.Text(why), numeric}, err
}

func namedLabel(c *grid.Column) bool { return cell.LabelRank(c.Heading) < cell.CertainNames }

// labelCandidates lists the columns that are named as the label, or that vary and are no ID or train/test flag.
func labelCandidates(g *grid.Grid, taken []int) []int {
	isTaken := make([]bool, len(g.Columns))
	for _, j := range taken {
		isTaken[j] = true
	}
	var candidates, constant []int
	for j, c := range g.Columns {
		identifies := IsID(g, j) || (cell.NamesID(c.Heading) && cell.LabelRank(c.Heading) == cell.Unranked)
		switch {
		case isTaken[j]:
		case namedLabel(c):
			candidates = append(candidates, j)
		case 2*c.Filled() < len(g.Lines), identifies, isSplitFlag(c):
		case c.Variety() == 1:
			constant = append(constant, j)
		default:
			candidates = append(candidates, j)
		}
	}
	if candidates == nil { // as in a file of one row
		return constant
	}
	return candidates
}

// holdsClasses reports whether c has a few repeated values.
func holdsClasses(g *grid.Grid, c *grid.Column) bool {
	return c.Variety() > 1 && c.Repeats(grid.MaxClasses) && checkClasses(c, g.Lines, false) == nil
}

// looksLikeLabel is holdsClasses for a column whose classes mostly have several rows.
func looksLikeLabel(g *grid.Grid, c *grid.Column) bool {
	return holdsClasses(g, c) && c.MostValuesRecur()
}

// isCoordinate reports whether c is the y that goes with an x.
func isCoordinate(g *grid.Grid, c *grid.Column) bool {
	return cell.Fold(c.Heading) == "y" && c.IsNumeric() && hasHeading(g, "x")
}

func hasHeading(g *grid.Grid, folded string) bool {
	return slices.ContainsFunc(g.Columns, func(c *grid.Column) bool { return cell.Fold(c.Heading) == folded })
}

const byName = "named like a label"

func guessClasses(g *grid.Grid, candidates []int) (at int, why string) {
	at, best := -1, cell.Unranked
	var texts []int
	for _, j := range candidates {
		c := g.Columns[j]
		if rank := cell.LabelRank(c.Heading); rank < best && !isCoordinate(g, c) && (rank < cell.CertainNames || holdsClasses(g, c)) {
			at, best = j, rank
		}
		if !c.IsNumeric() && holdsClasses(g, c) {
			texts = append(texts, j)
		}
	}
	first, last := candidates[0], candidates[len(candidates)-1]
	switch c := g.Columns[last]; {
	case at >= 0:
		return at, byName
	case texts == nil:
		return guessByPlace(g, candidates)
	case c.IsNumeric() && c.Variety() == 2 && (texts[0] != first || (g.Header != nil && hasClassCodes(c))):
		return last, lastPlace(g, last) + ", which has two values"
	case len(texts) == 1:
		return texts[0], "the only text column with a few repeated values"
	case texts[0] == first && texts[len(texts)-1] != last:
		return first, "the first text column with a few repeated values"
	}
	return texts[len(texts)-1], "the last text column with a few repeated values"
}

// hasClassCodes reports whether a column's two values are 0 and 1, −1 and 1, or 1 and 2, the last in several rows each.
func hasClassCodes(c *grid.Column) bool {
	within := func(low, high float64) bool {
		return !slices.ContainsFunc(c.Values, func(v float64) bool { return v < low || v > high })
	}
	return !c.HasFractions() && (within(-1, 1) || (within(1, 2) && c.MostValuesRecur()))
}

// guessByPlace takes the last column, or the first in a table that is laid out with its label first.
func guessByPlace(g *grid.Grid, candidates []int) (at int, why string) {
	first := candidates[0]
	last, why := lastColumn(g, candidates)
	c, end := g.Columns[last], g.Columns[len(g.Columns)-1]
	endsConstant := end != c && end.Variety() == 1
	switch {
	case first == last || !holdsClasses(g, g.Columns[first]):
	case g.Header == nil && checkClasses(c, g.Lines, false) != nil:
		return first, firstPlace(first) + ", since the last is a measurement"
	case !looksLikeLabel(g, g.Columns[first]):
	case endsConstant && (!looksLikeLabel(g, c) || c.NearlyConstant()):
		return first, firstPlace(first) + ", since the last is constant"
	case g.Header == nil && !looksLikeLabel(g, c) && len(g.Lines) >= enoughRows:
		return first, firstPlace(first) + ", since the values of the last hardly repeat"
	}
	return last, why
}

// lastColumn returns the last candidate that is not free text.
func lastColumn(g *grid.Grid, candidates []int) (at int, why string) {
	last := candidates[len(candidates)-1]
	for _, j := range slices.Backward(candidates) {
		if c := g.Columns[j]; c.IsNumeric() || c.Variety() < min(c.Filled(), grid.MaxWords) {
			if j != last && len(g.Lines) > 3 {
				return j, "the last column that is not free text"
			}
			break
		}
	}
	if last < len(g.Columns)-1 && g.Columns[len(g.Columns)-1].Variety() == 1 {
		return last, "the last column that is not constant"
	}
	return last, lastPlace(g, last)
}

// lastPlace describes the last candidate, after which an ID or a train/test flag may stand.
func lastPlace(g *grid.Grid, j int) string {
	if j < len(g.Columns)-1 {
		return "the last column that could be a label"
	}
	return "the last column"
}

func firstPlace(j int) string {
	if j > 0 {
		return "the first column that could be a label"
	}
	return "the first column"
}

// guessTarget finds the number to predict, given the guess for classes.
func guessTarget(g *grid.Grid, candidates []int, classes int, why string) (int, string) {
	for _, name := range []string{"target", "label", "y", "response", "outcome"} {
		for _, j := range candidates {
			if c := g.Columns[j]; cell.Fold(c.Heading) == name && c.IsNumeric() && !isCoordinate(g, c) {
				return j, byName
			}
		}
	}
	last, reason := lastColumn(g, candidates)
	if cell.LabelRank(g.Columns[classes].Heading) < cell.LikelyNames && why == byName || !g.Columns[last].IsNumeric() {
		return classes, why
	}
	return last, reason
}

// warnOfOtherLabels names the other columns that could be the label, those with two values first.
func warnOfOtherLabels(g *grid.Grid, candidates []int, chosen int, task string, numeric bool) {
	const fewClasses = 10
	likely := func(c *grid.Column) bool { return cell.LabelRank(c.Heading) < cell.LikelyNames && !isCoordinate(g, c) }
	var binary, others []string
	for k, j := range candidates {
		c, isLast := g.Columns[j], k == len(candidates)-1
		switch {
		case j == chosen, likely(g.Columns[chosen]) && !likely(c):
		case !looksLikeLabel(g, c):
			if isLast && c.IsNumeric() && task == TaskAuto && chosen != candidates[0] {
				others = append(others, phrase.Quote(c.Name))
			}
		case c.Variety() == 2:
			binary = append(binary, phrase.Quote(c.Name))
		case !c.IsNumeric(), likely(c), isLast, (k == 0 || numeric) && c.Variety() <= fewClasses:
			others = append(others, phrase.Quote(c.Name))
		}
	}
	if rivals := append(binary, others...); rivals != nil {
		g.Warnings = append(g.Warnings, advice.Newf("the label is taken to be %s, but it could also be %s: %s chooses",
			phrase.Quote(g.Columns[chosen].Name), phrase.Several(rivals), phrase.Setting("label")))
	}
}
