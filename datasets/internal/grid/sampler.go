package grid

import "math/bits"

// sampler bounds the memory of a column of long texts when only a sample of the rows is wanted. It forgets every text
// whose key starts with fewer zero bits than its level. So what is left is a random share that the order of rows cannot change.
type sampler struct {
	wanted int // how many texts must be left; zero keeps all
	level  int
	seen   int // bytes, forgotten ones too
	counts [maxLevel + 2]int32
	bytes  int // of the texts that are left
}

const (
	maxLevel = 12
	// textBudget is the memory up to which nothing is forgotten.
	textBudget = 64 << 20
)

func levelOf(w word) int { return min(bits.LeadingZeros64(w.key), maxLevel+1) }

// thin takes account of the newest word, and forgets about half of the texts if they pass the budget and enough would be left.
func (s *sampler) thin(words []word) {
	newest := &words[len(words)-1]
	s.seen += len(newest.text)
	if levelOf(*newest) < s.level {
		newest.text = ""
		return
	}
	s.bytes += len(newest.text)
	for level := range levelOf(*newest) + 1 {
		s.counts[level]++
	}
	for s.wanted > 0 && s.bytes > textBudget && s.level <= maxLevel && int(s.counts[s.level+1]) >= s.wanted {
		s.level++
		for k := range words {
			if levelOf(words[k]) < s.level {
				s.bytes -= len(words[k].text)
				words[k].text = ""
			}
		}
	}
}

// IsForgotten reports whether cell i held a text that the sample does without.
func (c *Column) IsForgotten(i int) bool {
	w := c.word(i)
	return w != nil && levelOf(*w) < c.sampler.level
}
