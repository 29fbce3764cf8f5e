package datasets

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// Sample returns n rows in their original order, with the classes in proportion, or the whole
// set if it has no more. Every class keeps a row, even where that takes more than n.
// With one seed, a larger sample contains a smaller one.
func (s Set) Sample(n int, seed uint64) Set {
	if n >= s.Len() {
		return s
	}
	// Each class spreads its rows evenly over one queue, and a sample is the head of that queue.
	type queued struct {
		place      float64
		class, row int
	}
	var queue []queued
	present := 0
	for class, rows := range s.shuffledRows(stream(seed, forSample)) {
		if len(rows) == 0 {
			continue
		}
		present++
		queue = append(queue, queued{0, class, rows[0]})
		for k := 1; k < min(len(rows), n); k++ {
			queue = append(queue, queued{(float64(k) + 0.5) / float64(len(rows)), class, rows[k]})
		}
	}
	slices.SortFunc(queue, func(a, b queued) int {
		return cmp.Or(cmp.Compare(a.place, b.place), a.class-b.class)
	})
	rows := make([]int, max(n, present))
	for k := range rows {
		rows[k] = queue[k].row
	}
	slices.Sort(rows)
	return s.Select(rows)
}

func (s Set) shuffledRows(r *rand.Rand) [][]int {
	classes := s.SortedRows()
	for _, rows := range classes {
		r.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
	}
	return classes
}
