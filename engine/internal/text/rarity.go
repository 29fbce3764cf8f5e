package text

import (
	"maps"
	"math"
	"slices"

	"kernellab/datasets"
)

// Rarity says in how many of some texts each word stands.
type Rarity struct {
	Texts int            `json:"texts"`
	Words map[string]int `json:"words"`
}

// NewRarity counts the words of the training texts.
func NewRarity(texts []string) *Rarity {
	r, seen := &Rarity{len(texts), map[string]int{}}, map[string]bool{}
	for _, s := range texts {
		clear(seen)
		for word := range words(Fold(s), true) {
			if !seen[word] {
				seen[word] = true
				r.Words[word]++
			}
		}
	}
	return r
}

// weight is a word's tf-idf in a text that has it so often. Without a Rarity it is that count.
func (r *Rarity) weight(word string, count float64) float64 {
	if r == nil || count == 0 {
		return count
	}
	return (1 + math.Log(count)) * r.of(word)
}

func (r *Rarity) of(word string) float64 {
	return 1 + math.Log(float64(1+r.Texts)/float64(1+r.Words[word]))
}

// weigh turns counts of numbered words into weights. It numbers the words in their order,
// so that the rounding of a product does not depend on the order of the texts.
func (r *Rarity) weigh(counts datasets.Sparse, numbers map[string]int32) {
	renumbered, rarities := make([]int32, len(numbers)), make([]float64, len(numbers))
	for place, word := range slices.Sorted(maps.Keys(numbers)) {
		renumbered[numbers[word]], rarities[place] = int32(place), r.of(word)
	}
	byPlace := make([]float64, len(numbers))
	for i := range counts.Len() {
		indices, values := counts.Row(i)
		for k, number := range indices {
			indices[k], byPlace[renumbered[number]] = renumbered[number], values[k]
		}
		slices.Sort(indices)
		for k, place := range indices {
			values[k] = (1 + math.Log(byPlace[place])) * rarities[place]
		}
	}
}
