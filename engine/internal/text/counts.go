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
}

// NewCounter returns a counter that has met no piece.
func NewCounter(f Features) *Counter { return &Counter{f, map[string]int32{}} }

// Len returns the number of different pieces so far.
func (c *Counter) Len() int { return len(c.numbers) }

// checkpointPieces is how many pieces are counted between two chances to give way.
const checkpointPieces = 4096

// Count returns how often each piece occurs in each text. The counts are whole numbers, so
// their products are exact, and do not depend on how the pieces were numbered. With a Rarity they become weights.
func (c *Counter) Count(ctx context.Context, texts []string) (datasets.Sparse, error) {
	counts := datasets.Sparse{Starts: make([]int, 1, len(texts)+1)}
	var found []int32
	for _, s := range texts {
		found = found[:0]
		for piece := range c.features.Runs(Fold(s)) {
			if len(found)%checkpointPieces == 0 {
				if err := sched.Checkpoint(ctx); err != nil {
					return datasets.Sparse{}, err
				}
			}
			found = append(found, c.number(piece))
		}
		slices.Sort(found)
		for k, number := range found {
			if k == 0 || number != found[k-1] {
				counts.Indices = append(counts.Indices, number)
				counts.Values = append(counts.Values, 0)
			}
			counts.Values[len(counts.Values)-1]++
		}
		counts.Starts = append(counts.Starts, len(counts.Values))
	}
	counts.Dim = c.Len()
	if c.features.Rarity != nil {
		c.features.Rarity.weigh(counts, c.numbers)
	}
	return counts, nil
}

func (c *Counter) number(piece string) int32 {
	number, known := c.numbers[piece]
	if !known {
		number = int32(len(c.numbers))
		c.numbers[piece] = number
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
