package grid

import (
	"context"
	"hash/fnv"
	"math"
	"slices"

	"kernellab/datasets/internal/cell"
)

// spellings keeps the text of cells that a column's values cannot give back: words past
// MaxWords, and numbers among words. It has no index, so that free text costs only its bytes.
type spellings struct {
	rows []int32 // rising
	ends []int   // in text
	text []byte
}

func (s *spellings) add(row int, field string) {
	s.rows = append(s.rows, int32(row))
	s.text = append(s.text, field...)
	s.ends = append(s.ends, len(s.text))
}

func (s *spellings) at(k int) []byte {
	if k == 0 {
		return s.text[:s.ends[0]]
	}
	return s.text[s.ends[k-1]:s.ends[k]]
}

// Spelling returns cell i as printable text, even in a column of free text.
func (c *Column) Spelling(i int) string {
	if k, kept := slices.BinarySearch(c.spellings.rows, int32(i)); kept {
		return cell.Clean(string(c.spellings.at(k)))
	}
	return c.Text(i)
}

// RememberAll gives every word a level of its own, however many there are.
func (c *Column) RememberAll(ctx context.Context) error {
	for k, i := range c.spellings.rows {
		if err := Checkpoint(ctx, k); err != nil {
			return err
		}
		if c.Forms[i] == cell.Word {
			c.Values[i] = float64(c.remember(string(c.spellings.at(k))))
		}
	}
	return nil
}

// MeanLength returns the mean number of bytes in the column's first words.
func (c *Column) MeanLength() int {
	size := 0
	for _, word := range c.words {
		size += len(word)
	}
	return size / max(len(c.words), 1)
}

// MostlyDistinct reports whether more than two thirds of the cells have a value of their own.
// A long column is judged by a share of its values, chosen by their hash, so that repeats are found wherever they lie.
func (c *Column) MostlyDistinct() bool {
	const sampled = 1 << 16
	if c.Variety() < MaxWords {
		return 3*c.Variety() > 2*c.Filled()
	}
	stride, seen := uint64(c.Filled()/sampled+1), map[uint64]bool{}
	count := func(key uint64) {
		const spread = 0x9e3779b97f4a7c15 // 2⁶⁴ divided by the golden ratio
		if ((key^key>>32)*spread>>32)%stride == 0 {
			seen[key] = true
		}
	}
	for i, f := range c.Forms {
		if f.Numeric() || (f == cell.Word && c.Values[i] >= 0) {
			count(math.Float64bits(c.Values[i]))
		}
	}
	hash := fnv.New64a()
	for k, i := range c.spellings.rows {
		if c.Forms[i] == cell.Word {
			hash.Reset()
			_, _ = hash.Write(c.spellings.at(k)) // a hash cannot fail
			count(hash.Sum64())
		}
	}
	return 3*len(seen)*int(stride) > 2*c.Filled()
}
