package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"kernellab/datasets"
)

// shuffler deals two classes' labels again, in every way that chance could have. Rows of one group are alike
// whatever their class, so shuffling them singly would find a difference in any grouped sample.
type shuffler struct {
	random *rand.Rand
	marks  []bool  // for each row, whether it is in the first class
	whole  [][]int // groups within one class, which trade their labels
	mixed  [][]int // groups that have both, such as one patient before and after: each shuffles its own
	begun  bool
}

// newShuffler takes a set whose first rows are the first class.
func newShuffler(s datasets.Set, first int, seed uint64) (*shuffler, error) {
	d := &shuffler{random: rand.New(rand.NewPCG(seed, 2)), marks: make([]bool, s.Len())}
	copy(d.marks, slices.Repeat([]bool{true}, first))
	var least [2]int // the fewest rows that a shuffle can give each class
	for _, rows := range exchangeable(s) {
		if d.marks[rows[0]] == d.marks[rows[len(rows)-1]] {
			d.whole = append(d.whole, rows)
			rows = rows[:1]
		} else {
			d.mixed = append(d.mixed, rows)
		}
		for _, row := range rows {
			least[boolToInt(row >= first)]++
		}
	}
	if side := slices.Index(least[:], 1); side >= 0 {
		return nil, fmt.Errorf("all of %q is one group, and a two-sample test needs two in each class", s.Classes[s.Y[side*first]])
	}
	return d, nil
}

// exchangeable lists the rows that must move together, in the order of their first rows.
func exchangeable(s datasets.Set) (units [][]int) {
	keys := s.Units()
	places := map[int]int{}
	for row := range s.Len() {
		key := row
		if s.Groups != nil {
			key = keys[row]
		} else if keys != nil {
			key = keys[row]*len(s.Classes) + s.Y[row] // neighbours in time are alike, so a stretch is no pair to shuffle within
		}
		if _, known := places[key]; !known {
			places[key], units = len(units), append(units, nil)
		}
		units[places[key]] = append(units[places[key]], row)
	}
	return units
}

// next returns the true classes first, and then a shuffle each time.
func (d *shuffler) next() []bool {
	if !d.begun {
		d.begun = true
		return d.marks
	}
	d.random.Shuffle(len(d.whole), func(i, j int) {
		a, b := &d.marks[d.whole[i][0]], &d.marks[d.whole[j][0]]
		*a, *b = *b, *a
	})
	for _, rows := range d.whole {
		for _, row := range rows[1:] {
			d.marks[row] = d.marks[rows[0]]
		}
	}
	for _, rows := range d.mixed {
		d.random.Shuffle(len(rows), func(i, j int) { d.marks[rows[i]], d.marks[rows[j]] = d.marks[rows[j]], d.marks[rows[i]] })
	}
	return d.marks
}
