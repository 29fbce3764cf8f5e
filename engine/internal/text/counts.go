package text

import (
	"context"
	"math/bits"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// Counter numbers the pieces without gaps as it meets them.
type Counter struct {
	features Features
	numbers  map[string]int32
	recent   []recentPiece // in front of numbers, and several times as fast; each short piece has one place
	tally    []int32       // of each piece in the present text
	found    []int32       // the pieces whose tally is not zero
}

type recentPiece struct {
	bytes  uint64
	number int32 // from 1, so that zero marks an empty place
}

// NewCounter returns a counter that has met no piece.
func NewCounter(f Features) *Counter { return &Counter{features: f, numbers: map[string]int32{}} }

// Len returns the number of different pieces so far.
func (c *Counter) Len() int { return len(c.numbers) }

// checkpointPieces is how many pieces are counted between two chances to give way.
const checkpointPieces = 4096

// Count returns how often each piece occurs in each text. The counts are whole numbers, so
// their products are exact, and do not depend on how the pieces were numbered. With a Rarity they become weights.
func (c *Counter) Count(ctx context.Context, texts []string) (datasets.Sparse, error) {
	counts := datasets.Sparse{Starts: make([]int, 1, len(texts)+1)}
	c.recent = make([]recentPiece, min(1+datasets.Texts(texts).Bytes()/16, 1<<17))
	for _, s := range texts {
		pieces := 0
		for piece := range c.features.Runs(Fold(s)) {
			if pieces%checkpointPieces == 0 {
				if err := sched.Checkpoint(ctx); err != nil {
					return datasets.Sparse{}, err
				}
			}
			pieces++
			number := c.quickNumber(piece)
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

// quickNumber is number. A short piece's bytes make a key: no piece is another with zeros in front,
// since all have one length in characters, or are words.
func (c *Counter) quickNumber(piece string) int32 {
	if len(piece) > 8 {
		return c.number(piece)
	}
	var bytes uint64
	for i := range len(piece) {
		bytes = bytes<<8 | uint64(piece[i])
	}
	const golden = 0x9e3779b97f4a7c15 // Fibonacci hashing
	place, _ := bits.Mul64(bytes*golden, uint64(len(c.recent)))
	recent := &c.recent[place]
	if recent.bytes != bytes || recent.number == 0 {
		*recent = recentPiece{bytes, c.number(piece) + 1}
	}
	return recent.number - 1
}

func (c *Counter) number(piece string) int32 {
	number, known := c.numbers[piece]
	if !known {
		number = int32(len(c.numbers))
		c.numbers[piece], c.tally = number, append(c.tally, 0)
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
