package engine

import (
	"cmp"
	"slices"

	"kernellab/datasets"
	"kernellab/engine/internal/text"
)

// Learned is what a kernel knows of its training data beyond its SPEC. A saved model keeps it.
type Learned struct {
	// Units has what one scaled unit of each coordinate is in the file's own, in which a period is given.
	Units []float64 `json:"units,omitempty"`
	// Rarity says in how many of the training texts each word stands.
	Rarity *text.Rarity `json:"rarity,omitempty"`
	// Lengths has ard's length for each scaled coordinate.
	Lengths []float64 `json:"lengths,omitempty"`
	// Gains says how much each of those adds to the log likelihood of the labels. Only a fit has them.
	Gains []float64 `json:"-"`
}

// Learned returns what k knows.
func (k Kernel) Learned() (l Learned) {
	for _, t := range k.root.find(familyTerm) {
		if t.learned.Lengths != nil {
			l.Lengths, l.Gains = t.learned.Lengths, t.learned.Gains
		} else if t.learned.Units != nil {
			l.Units = t.learned.Units
		}
		l.Rarity = cmp.Or(t.learned.Rarity, l.Rarity)
	}
	return l
}

// WithLearned returns k with those parts of l that are set, and that it has a use for.
func (k Kernel) WithLearned(l Learned) Kernel {
	learns := func(t *term) bool { return t.family.inUnits || t.family.weighsWords || t.family.hasLengths }
	if !slices.ContainsFunc(k.root.find(familyTerm), learns) {
		return k
	}
	root := k.root.clone()
	for _, t := range root.find(familyTerm) {
		if t.family.inUnits && l.Units != nil {
			t.learned.Units = l.Units
		}
		if t.family.hasLengths && l.Lengths != nil {
			t.learned = Learned{Lengths: l.Lengths, Gains: l.Gains}
			for _, length := range l.Lengths {
				t.learned.Units = append(t.learned.Units, 1/length) // the factor of a difference, as for a period
			}
		}
		if t.family.weighsWords && l.Rarity != nil {
			t.learned.Rarity = l.Rarity
		}
	}
	return Kernel{root}
}

// InUnits returns k for points that a scaler has scaled, with any period still in the points' own units.
// [Validate] and [Tune] do this for each fold.
func (k Kernel) InUnits(scaler datasets.Scaler) Kernel {
	return k.WithLearned(Learned{Units: scaler.Divisor})
}

// lacksRarity reports whether k has yet to count the words of its training texts.
func (k Kernel) lacksRarity() bool {
	return slices.ContainsFunc(k.root.find(familyTerm), func(t *term) bool { return t.family.weighsWords && t.learned.Rarity == nil })
}

// features returns the pieces that a kernel on text counts.
func (t *term) features() text.Features {
	f := t.family.features(t.params)
	f.Rarity = t.learned.Rarity
	return f
}

// unit returns the factor of a coordinate. One that the training file lacked was not scaled.
func unit(units []float64, coordinate int) float64 {
	if coordinate < len(units) {
		return units[coordinate]
	}
	return 1
}
