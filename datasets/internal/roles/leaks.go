package roles

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"kernellab/advice"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/internal/base/sched"
)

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
			const text = "%s alone gives the label: if it is not known before the label is, the scores mean nothing, and %s leaves it out"
			warnings = append(warnings, advice.Newf(text, phrase.Quote(c.Name), advice.Setting{Name: "exclude", Value: OptionValue(g, j)}))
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
	const nearlyOne = 0.99999 // the target in other units, up to rounding
	switch {
	case l.Y == nil:
		return c.Type != grid.Texts && correlation(c, l.Rows, l.Target) > nearlyOne
	case c.Type != grid.Texts:
		return l.separatedBy(c)
	}
	classOf := map[uint64]int{}
	for k, i := range l.Rows {
		if class, seen := classOf[c.Key(i)]; seen && class != l.Y[k] {
			return false
		}
		classOf[c.Key(i)] = l.Y[k]
	}
	return len(l.Rows)-len(classOf) >= enoughRows
}

// separatedBy reports whether the classes' ranges in a column of numbers do not overlap.
func (l Labels) separatedBy(c *grid.Column) bool {
	type span struct{ low, high float64 }
	spans := slices.Repeat([]span{{math.Inf(1), math.Inf(-1)}}, len(l.Counts))
	for k, i := range l.Rows {
		if s, v := &spans[l.Y[k]], c.Number(i); !math.IsNaN(v) {
			s.low, s.high = min(s.low, v), max(s.high, v)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	for k := 1; k < len(spans); k++ {
		if spans[k].low <= spans[k-1].high || math.IsInf(spans[k].low, 1) {
			return false
		}
	}
	return 10*c.Filled() >= 9*len(l.Rows)
}

// correlation returns the strength of the correlation of a column with a value for each of the rows, gaps aside.
func correlation(c *grid.Column, rows []int, values []float64) float64 {
	const enough = 10_000
	var x, y []float64
	for k := 0; k < len(rows); k += 1 + len(rows)/enough {
		if v := c.Number(rows[k]); !math.IsNaN(v + values[k]) {
			x, y = append(x, v), append(y, values[k])
		}
	}
	if len(x) < enoughRows {
		return 0
	}
	return math.Abs(stat.Correlation(x, y, nil))
}

// ToldByGaps reports whether a column's gaps are common, and go with the label more than luck allows.
// The model may then know that a value was missing, which filling it would hide.
func (l Labels) ToldByGaps(c *grid.Column) bool {
	const leastGaps, leastShare, luck = 5, 0.02, 0.01
	if (c.Numbers() == c.Len()) || (l.Y == nil && l.Target == nil) {
		return false
	}
	missing, gaps := make([]float64, len(l.Rows)), 0.0
	for k, i := range l.Rows {
		if math.IsNaN(c.Number(i)) {
			missing[k], gaps = 1, gaps+1
		}
	}
	n := float64(len(l.Rows))
	if gaps < max(leastGaps, leastShare*n) || gaps == n {
		return false
	}
	if l.Y == nil {
		r := stat.Correlation(missing, l.Target, nil)
		return !math.IsNaN(r) && distuv.ChiSquared{K: 1}.Survival(n*r*r) < luck
	}
	found, share, chiSquared := make([]float64, len(l.Counts)), gaps/n, 0.0
	for k, class := range l.Y {
		found[class] += missing[k]
	}
	for class, size := range l.Counts {
		expected := share * float64(size)
		chiSquared += (found[class] - expected) * (found[class] - expected) / (expected * (1 - share))
	}
	return len(l.Counts) > 1 && distuv.ChiSquared{K: float64(len(l.Counts) - 1)}.Survival(chiSquared) < luck
}
