package vec

import "gonum.org/v1/gonum/floats"

// groupRows is how many rows share a table. All the tables of a block then stay in the first-level cache.
const groupRows = 4

// Subsets adds up many subsets of the Lanes rows of a square tile. It holds the sums of every subset of each few rows,
// so that one addition does the work of several. This is the method of the Four Russians.
type Subsets [Lanes / groupRows][1 << groupRows]Run

// Tabulate makes s stand for a square tile.
func (s *Subsets) Tabulate(tile []float64) {
	for group := range s {
		table := &s[group]
		for bit := range groupRows {
			row := tile[(group*groupRows+bit)*Lanes:][:Lanes]
			for without := range 1 << bit {
				floats.AddTo(table[1<<bit+without][:], table[without][:], row)
			}
		}
	}
}

// Add adds to each run of out the rows whose bits are set in its subset.
func (s *Subsets) Add(subsets []uint32, out []Run) {
	if len(subsets) > 0 {
		addSubsets(s, subsets, out[:len(subsets)])
	}
}

func addSubsetsGo(s *Subsets, subsets []uint32, out []Run) {
	for k, subset := range subsets {
		for group := range s {
			floats.Add(out[k][:], s[group][subset>>(group*groupRows)%(1<<groupRows)][:])
		}
	}
}
