package roles

import (
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
)

// What a label may hold. The empty task is TaskClasses for a caller that knows no other.
const (
	TaskAuto    = "auto"
	TaskClasses = "classes"
	TaskNumbers = "numbers"
)

func regression() advice.Setting { return advice.Setting{Name: "machine", Value: "ridge"} }

// JudgeLabel says whether a label column holds numbers to predict, and refuses one that does not
// suit the task. A column is meant as the label if it was chosen, or is named so.
func JudgeLabel(c *grid.Column, lines []int, task string, meant bool) (numeric bool, err error) {
	notClasses := checkClasses(c, lines, meant)
	what := "the label column " + phrase.Quote(c.Name)
	switch {
	case task == "", c.Variety() == 0, notClasses == nil && task != TaskNumbers:
		return false, notClasses
	case !c.IsNumeric() && task == TaskNumbers:
		return false, NoClasses(advice.Newf("%s holds text, so there is no number to predict: choose a numeric column with %s, or classify with %s",
			what, phrase.Setting("label"), advice.Setting{Name: "machine", Value: "svc"}))
	case !c.IsNumeric():
		return false, NoClasses(advice.Newf("%s is text with more than the limit of %d different values, like an ID or a name, so it is neither classes nor a number: %s", what, grid.MaxClasses, labelAdvice()))
	case task != TaskNumbers && numbersRows(c):
		return false, NoClasses(advice.Newf("%s is an ID: it numbers the rows, so there is nothing in it to learn: %s", what, labelAdvice()))
	case task == TaskClasses:
		return false, advice.Newf("%w; %s predicts a number", notClasses, regression())
	}
	return true, nil
}

// numbersRows reports whether c is an ID by its name, or holds each of a run of whole numbers once.
func numbersRows(c *grid.Column) bool {
	return !c.HasFractions() && c.MostlyDistinct() && (cell.NamesID(c.Heading) || isRun(c))
}

// checkClasses refuses a column that is a measurement or an ID. One that is meant as the label
// may have more fractional classes than one that merely comes last.
func checkClasses(c *grid.Column, lines []int, meant bool) error {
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

// RegressionHint points out classes that may be amounts: many, and all numbers. It is nil for others.
func RegressionHint(name string, classes []string) *advice.Message {
	const many = 10
	if len(classes) <= many || slices.ContainsFunc(classes, func(class string) bool { return !cell.IsNumber(class) }) {
		return nil
	}
	return advice.Newf("the %d numbers in %s are taken as classes: if they are amounts, %s predicts them as numbers", len(classes), phrase.Quote(name), regression())
}
