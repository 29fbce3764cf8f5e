package text

import (
	"context"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// Counter numbers the pieces without gaps as it meets them.
type Counter struct {
	features Features
	numbers  map[string]int32
	short    shortPieces // in place of numbers, for the runs that fit
	tally    []int32     // of each piece in the present text
	found    []int32     // the pieces whose tally is not zero
}

// NewCounter returns a counter that has met no piece.
func NewCounter(f Features) *Counter { return &Counter{features: f, numbers: map[string]int32{}} }

// Len returns the number of different pieces so far.
func (c *Counter) Len() int { return len(c.tally) }

// checkpointPieces is how many pieces are counted between two chances to give way.
const checkpointPieces = 4096

// Count returns how often each piece occurs in each text. The counts are whole numbers, so
// their products are exact, and do not depend on how the pieces were numbered. With a Rarity they become weights.
func (c *Counter) Count(ctx context.Context, texts []string) (datasets.Sparse, error) {
	counts := datasets.Sparse{Starts: make([]int, 1, len(texts)+1)}
	for _, s := range texts {
		pieces := 0
		for piece := range c.features.Runs(Fold(s)) {
			if pieces%checkpointPieces == 0 {
				if err := sched.Checkpoint(ctx); err != nil {
					return datasets.Sparse{}, err
				}
			}
			pieces++
			number := c.number(piece)
			if c.tally[number] == 0 {
				c.found = append(c.found, number)
			}
			c.tally[number]++
		}
		c.takeTally(&counts)
	}
	counts.Dim = c.Len()
	if c.features.Rarity != nil {
		c.features.Rarity.weigh(counts, c.numbers)
	}
	return counts, nil
}

// takeTally moves the present text's counts to a new row.
func (c *Counter) takeTally(counts *datasets.Sparse) {
	if len(c.tally) > 16*len(c.found) {
		slices.Sort(c.found)
	} else { // a look at every piece is quicker
		c.found = c.found[:0]
		for number, count := range c.tally {
			if count > 0 {
				c.found = append(c.found, int32(number))
			}
		}
	}
	counts.Indices = append(counts.Indices, c.found...)
	for _, number := range c.found {
		counts.Values = append(counts.Values, float64(c.tally[number]))
		c.tally[number] = 0
	}
	counts.Starts, c.found = append(counts.Starts, len(counts.Values)), c.found[:0]
}

func (c *Counter) number(piece string) (number int32) {
	next := int32(len(c.tally))
	if c.features.Length > 0 && len(piece) <= shortBytes {
		number = c.short.number(piece, next)
	} else if known, ok := c.numbers[piece]; ok {
		number = known
	} else {
		number, c.numbers[piece] = next, next
	}
	if number == next {
		c.tally = append(c.tally, 0)
	}
	return number
}

// Alphabet returns the different characters of the texts once they are folded, in order.
func Alphabet(ctx context.Context, texts []string) ([]rune, error) {
	var alphabet []rune
	seen := map[rune]bool{}
	for _, s := range texts {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		for _, r := range Fold(s) {
			if !seen[r] {
				seen[r] = true
				alphabet = append(alphabet, r)
			}
		}
	}
	slices.Sort(alphabet)
	return alphabet, nil
}
