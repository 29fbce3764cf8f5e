package roles

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/stat"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/internal/base/sched"
)

// exclusion is the setting that leaves column j out. A name that would need quoting gives way to its number.
func exclusion(g *grid.Grid, j int) advice.Setting { return columnSetting("exclude", g, j) }

func columnSetting(option string, g *grid.Grid, j int) advice.Setting {
	name := g.Columns[j].Name
	awkward := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' }
	if strings.ContainsFunc(name, awkward) || name != phrase.Shorten(name) {
		name = strconv.Itoa(j + 1)
	}
	return advice.Setting{Name: option, Value: name}
}

// FeatureWarning says why column j, a feature that nobody chose, may not belong among the features. It is nil for most.
func FeatureWarning(g *grid.Grid, j int) *advice.Message {
	c := g.Columns[j]
	name := phrase.Quote(c.Name)
	switch {
	case isSplitFlag(c):
		return advice.Newf("%s seems to mark training and test rows, but is used as a feature: %s leaves it out", name, exclusion(g, j))
	case c.IsNumeric() && mayBeID(g, j):
		return advice.Newf("%s may be an ID or a row number, but is used as a feature: %s leaves it out", name, exclusion(g, j))
	case cell.NamesSubject(c.Heading) && !c.HasFractions() && c.Variety() > 2:
		return advice.Newf("%s is named like an ID, but it repeats, so it is used as a feature: %s leaves it out, and %s also keeps each value's rows in one fold",
			name, exclusion(g, j), columnSetting("group", g, j))
	}
	return nil
}

// GroupHint offers to group by column j, if it repeats IDs that FeatureWarning does not speak of. It is nil for most.
func GroupHint(g *grid.Grid, j int, isFeature bool) *advice.Message {
	if !namesSubjects(g.Columns[j]) || (isFeature && FeatureWarning(g, j) != nil) {
		return nil
	}
	return advice.Newf("%s looks like an ID that repeats: if one value's rows belong together, the scores are too high, and %s keeps them in one fold",
		phrase.Quote(g.Columns[j].Name), columnSetting("group", g, j))
}

// isSplitFlag reports whether c says which rows are for training, by its name or its values.
func isSplitFlag(c *grid.Column) bool {
	const mostParts = 3
	if c.Variety() < 2 || c.Variety() > mostParts {
		return false
	}
	parts := []string{"train", "training", "test", "testing", "val", "valid", "validation", "dev", "holdout", "eval"}
	words := c.Words()
	if len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(parts, cell.Fold(word)) }) {
		return true
	}
	return slices.Contains([]string{"train", "training", "istrain", "istraining", "intrain", "trainset", "trainingset", "trainflag",
		"istest", "intest", "testset", "testflag", "traintest", "split", "holdout"}, cell.Fold(c.Heading))
}

// Labels is what a table's kept rows are to predict: classes or a target.
type Labels struct {
	Rows   []int // of the grid
	Y      []int // a class for each of the rows, or nil
	Counts []int // of each class
	Target []float64
}

// Leaks warns of each feature that alone gives the label. With one feature, that is the aim and no leak.
func Leaks(ctx context.Context, g *grid.Grid, features []int, l Labels) ([]*advice.Message, error) {
	const mostWarnings = 3
	if len(features) < 2 || !l.beyondChance(len(features)) {
		return nil, nil
	}
	var warnings []*advice.Message
	for _, j := range features {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		if c := g.Columns[j]; len(warnings) < mostWarnings && l.givenBy(c) {
			warnings = append(warnings, advice.Newf("%s alone gives the label: if it is not known before the label is, the scores mean nothing, and %s leaves it out",
				phrase.Quote(c.Name), exclusion(g, j)))
		}
	}
	return warnings, nil
}

// beyondChance reports whether there are rows enough that none of so many columns would give the label by luck.
func (l Labels) beyondChance(columns int) bool {
	const luck = 1e-3
	if l.Y == nil {
		return len(l.Target) >= enoughRows
	}
	logFactorial := func(n int) float64 {
		v, _ := math.Lgamma(float64(n + 1))
		return v
	}
	// The share of the rows' orders in which each class lies in one piece.
	logChance := logFactorial(len(l.Counts)) - logFactorial(len(l.Y))
	for _, n := range l.Counts {
		logChance += logFactorial(n)
	}
	return math.Exp(logChance)*float64(columns) < luck
}

func (l Labels) givenBy(c *grid.Column) bool {
	switch {
	case l.Y == nil:
		return c.IsNumeric() && l.proportionalTo(c)
	case c.IsNumeric():
		return l.separatedBy(c)
	}
	classOf := map[grid.Level]int{}
	for k, i := range l.Rows {
		if class, seen := classOf[c.Level(i)]; seen && class != l.Y[k] {
			return false
		}
		classOf[c.Level(i)] = l.Y[k]
	}
	return len(l.Rows)-len(classOf) >= enoughRows
}

// separatedBy reports whether the classes' ranges in a column of numbers do not overlap.
func (l Labels) separatedBy(c *grid.Column) bool {
	type span struct{ low, high float64 }
	spans := slices.Repeat([]span{{math.Inf(1), math.Inf(-1)}}, len(l.Counts))
	for k, i := range l.Rows {
		if s := &spans[l.Y[k]]; c.Forms[i].Numeric() {
			s.low, s.high = min(s.low, c.Values[i]), max(s.high, c.Values[i])
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	for k := 1; k < len(spans); k++ {
		if spans[k].low <= spans[k-1].high || math.IsInf(spans[k].low, 1) {
			return false
		}
	}
	return 10*c.Numbers() >= 9*len(l.Rows)
}

// proportionalTo reports whether the target is a column of numbers in other units, up to rounding.
func (l Labels) proportionalTo(c *grid.Column) bool {
	const nearlyOne = 0.99999
	var x, y []float64
	for k, i := range l.Rows {
		if c.Forms[i].Numeric() {
			x, y = append(x, c.Values[i]), append(y, l.Target[k])
		}
	}
	return len(x) >= enoughRows && math.Abs(stat.Correlation(x, y, nil)) > nearlyOne
}
