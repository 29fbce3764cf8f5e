package datasets

import (
	"math"
	"math/rand/v2"
	"slices"
)

// group is the rows that must share a fold, and how many of them each class has.
type group struct {
	rows   []int
	shares []classCount
}

type classCount struct{ class, rows int }

// groupFolds deals whole groups, the largest first, each to the fold that has least of its classes.
func (s Set) groupFolds(k int, random *rand.Rand) []int {
	classes := s.SortedRows()
	groups := s.gatherGroups(classes)
	random.Shuffle(len(groups), func(a, b int) { groups[a], groups[b] = groups[b], groups[a] })
	slices.SortStableFunc(groups, func(a, b group) int { return len(b.rows) - len(a.rows) })

	folds, sizes := make([]int, s.Len()), make([]int, k)
	counts := make([]int, k*len(classes)) // of each class in each fold
	for _, g := range groups {
		best, least := 0, math.Inf(1)
		for fold := range k {
			// This is how much the group would add to the sum of the squared shares of each class.
			cost := 0.0
			for _, share := range g.shares {
				total := float64(len(classes[share.class]))
				cost += float64(share.rows) * float64(counts[fold*len(classes)+share.class]) / (total * total)
			}
			if cost < least || (cost == least && sizes[fold] < sizes[best]) {
				best, least = fold, cost
			}
		}
		sizes[best] += len(g.rows)
		for _, share := range g.shares {
			counts[best*len(classes)+share.class] += share.rows
		}
		for _, i := range g.rows {
			folds[i] = best
		}
	}
	return folds
}

// gatherGroups lists the groups in the order of their first sorted row, which a file's order cannot change.
func (s Set) gatherGroups(classes [][]int) []group {
	var groups []group
	index := map[int]int{}
	for class, rows := range classes {
		for _, i := range rows {
			at, seen := index[s.Groups[i]]
			if !seen {
				at = len(groups)
				index[s.Groups[i]], groups = at, append(groups, group{})
			}
			g := &groups[at]
			if len(g.shares) == 0 || g.shares[len(g.shares)-1].class != class {
				g.shares = append(g.shares, classCount{class: class})
			}
			g.shares[len(g.shares)-1].rows++
			g.rows = append(g.rows, i)
		}
	}
	return groups
}
