package datasets

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Folding is a way to divide rows into those that train and those that are scored.
type Folding string

// The foldings. The empty one leaves the choice to the set: forward for a series in time, and else shuffled.
const (
	Shuffled Folding = "shuffled" // each fold keeps the classes' shares
	Grouped  Folding = "grouped"  // what Shuffled becomes where rows have groups, each of which stays whole
	Forward  Folding = "forward"  // each fold is forecast from the rows before it: by Times, or else in the rows' order
)

// Split says which rows of a set train, and which are scored. Every score, search and calibration takes one.
type Split struct {
	Folding Folding
	Folds   int
	Fold    []int // in which each row is scored, from 0; −1 for a row that only trains
}

// Folding returns the way in which s is split when the given one is asked for.
func (s Set) Folding(asked Folding) Folding {
	switch {
	case asked == Forward, asked == "" && s.Times != nil:
		return Forward
	case s.Groups != nil:
		return Grouped
	}
	return Shuffled
}

// MaxFolds returns the largest number of folds that leaves none empty.
func (s Set) MaxFolds(asked Folding) int {
	switch s.Folding(asked) {
	case Forward:
		return len(s.moments()) - 1 // the first is needed to train
	case Grouped:
		return len(slices.Compact(slices.Sorted(slices.Values(s.Groups))))
	}
	return s.Len()
}

// Split deals the rows into folds. A row's fold does not depend on the order of the rows, unless that stands for time.
func (s Set) Split(asked Folding, folds int, seed uint64) (Split, error) {
	split := Split{Folding: s.Folding(asked), Folds: folds}
	needs := map[Folding]string{Shuffled: "a row", Grouped: "a group", Forward: "a later time"}[split.Folding]
	switch most := s.MaxFolds(asked); {
	case split.Folding == Grouped && most == 1:
		return split, errors.New("every row is in the same group, so no group can be held out")
	case folds < 2:
		return split, fmt.Errorf("cross-validation needs 2 folds or more, not %d", folds)
	case folds > most:
		return split, fmt.Errorf("%d folds need %s for each fold, and there are only %d", folds, needs, most)
	case split.Folding == Forward:
		split.Fold = s.forwardFolds(folds)
	case split.Folding == Grouped:
		split.Fold = s.groupFolds(folds, stream(seed, forFolds))
	default:
		split.Fold = s.shuffledFolds(folds, stream(seed, forFolds))
	}
	return split, nil
}

// Rows returns the rows that train for one fold, and those that are scored in it.
func (s Split) Rows(fold int) (train, scored []int) {
	for i, own := range s.Fold {
		switch {
		case own == fold:
			scored = append(scored, i)
		case own < fold || s.Folding != Forward:
			train = append(train, i)
		}
	}
	return train, scored
}

// Last returns the split that holds out only the last fold, which is enough to score a large set.
func (s Split) Last() Split {
	last := Split{Folding: s.Folding, Folds: 1, Fold: make([]int, len(s.Fold))}
	for i, fold := range s.Fold {
		if fold != s.Folds-1 {
			last.Fold[i] = -1
		}
	}
	return last
}

// shuffledFolds deals the classes in turn, so that sizes differ by at most one, overall and within each class.
func (s Set) shuffledFolds(k int, random *rand.Rand) []int {
	folds := make([]int, s.Len())
	for dealt, i := range slices.Concat(s.shuffledRows(random)...) {
		folds[i] = dealt % k
	}
	return folds
}

// forwardFolds cuts the time into k + 1 stretches. The first only trains, and rows of one time stay together.
func (s Set) forwardFolds(k int) []int {
	folds, moments := make([]int, s.Len()), s.moments()
	for i := range folds {
		at, _ := slices.BinarySearch(moments, s.Time(i))
		folds[i] = at*(k+1)/len(moments) - 1
	}
	return folds
}

// Time returns when a row happened. Without Times, the rows' order stands for time.
func (s Set) Time(row int) float64 {
	if s.Times == nil {
		return float64(row)
	}
	return s.Times[row]
}

// moments returns the different times, in order.
func (s Set) moments() []float64 {
	times := make([]float64, s.Len())
	for i := range times {
		times[i] = s.Time(i)
	}
	slices.Sort(times)
	return slices.Compact(times)
}

// Units numbers the parts of s that are about independent of each other: its groups, or stretches of a series in time.
// It is nil where the rows themselves are.
func (s Set) Units() []int {
	const stretches = 20 // few enough to be long, and enough for a p-value below 0.001
	if s.Groups != nil || s.Times == nil {
		return s.Groups
	}
	units := s.forwardFolds(stretches - 1)
	for i := range units {
		units[i]++
	}
	return units
}
