package engine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"kernellab/datasets"
)

// Interval is a range that holds a true value 95 times in 100. Its ends are NaN where nothing can be said.
type Interval [2]float64

// Blocks is a division of scored rows into parts that are independent of each other.
type Blocks struct {
	rows    [][]int
	units   int     // the rows or groups that are independent
	ofClass []int   // the same within each class
	widen   float64 // the factor of the variance
}

// NewBlocks keeps each group of the scored rows whole, and cuts a series into stretches of time.
// crossed says that the rows were predicted by cross-validation.
func NewBlocks(scored datasets.Set, folding datasets.Folding, crossed bool) Blocks {
	const (
		mostBlocks = 30
		stretches  = 5 // errors of a forecast stay alike for long
		// In cross-validation each row also trains the models that predict the others, so errors are not independent.
		// This factor gave 95% in simulations of both noise and signal: see the test of coverage.
		overlap = 1.6
	)
	b := Blocks{units: scored.MaxFolds(datasets.Shuffled), widen: 1}
	count := min(b.units, mostBlocks)
	if folding == datasets.Forward {
		count = min(scored.MaxFolds(folding), stretches-1)
	} else if crossed {
		b.widen = overlap
	}
	split, err := scored.Split(folding, count, 0)
	if err != nil {
		return b
	}
	b.rows, b.ofClass = make([][]int, count+1), make([]int, len(scored.Classes))
	seen := map[[2]int]bool{}
	for i, fold := range split.Fold {
		b.rows[fold+1] = append(b.rows[fold+1], i)
		if scored.Y == nil {
			continue
		}
		if scored.Groups != nil {
			key := [2]int{scored.Y[i], scored.Groups[i]}
			if seen[key] {
				continue
			}
			seen[key] = true
		}
		b.ofClass[scored.Y[i]]++
	}
	b.rows = slices.DeleteFunc(b.rows, func(rows []int) bool { return rows == nil })
	return b
}

// Reach returns half the width of the 95% interval of a figure, by the jackknife: of is given the rows of all blocks but one.
// The figure should be about normal, as a mean or a difference of two scores is.
func (b Blocks) Reach(of func(rows []int) float64) float64 {
	var values []float64
	for left := range b.rows {
		if v := of(slices.Concat(slices.Concat(b.rows[:left]...), slices.Concat(b.rows[left+1:]...))); finite(v) {
			values = append(values, v)
		}
	}
	if len(values) < 2 {
		return math.NaN()
	}
	free := float64(len(values) - 1)
	return distuv.StudentsT{Sigma: 1, Nu: free}.Quantile(0.975) * math.Sqrt(b.widen*free*stat.PopVariance(values, nil))
}

// Interval returns the 95% interval of a score of the rows in b.
func (e *Evaluation) Interval(s Score, b Blocks) Interval {
	value := e.Score(s)
	score := func(rows []int) float64 { return e.Select(rows).Score(s) }
	switch {
	case s.IsError() && value > 0: // an error is above zero, and skewed
		factor := math.Exp(b.Reach(func(rows []int) float64 { return math.Log(score(rows)) }))
		return Interval{value / factor, value * factor}
	case s.IsShare():
		return b.share(value, b.Reach(score), s.definition().byClass)
	}
	reach := b.Reach(score)
	return Interval{value - reach, value + reach}
}

// share is Wilson's interval for the number of independent rows that would give the same reach (after Korn and Graubard, 1998).
// That number is at most the true one, which keeps the interval open where every row is right.
func (b Blocks) share(p, reach float64, byClass bool) Interval {
	const z = 1.959964
	n := float64(b.units)
	if present := slices.DeleteFunc(slices.Clone(b.ofClass), func(n int) bool { return n == 0 }); byClass && len(present) > 0 {
		inverse := 0.0
		for _, count := range present {
			inverse += 1 / float64(count)
		}
		n = min(n, float64(len(present)*len(present))/inverse)
	}
	n /= b.widen
	if reach > 0 {
		n = min(n, p*(1-p)*z*z/(reach*reach))
	}
	if math.IsNaN(reach) || !(n > 0) {
		return Interval{math.NaN(), math.NaN()}
	}
	middle, half := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return Interval{min(max((middle-half)/(1+z*z/n), 0), p), max(min((middle+half)/(1+z*z/n), 1), p)}
}
