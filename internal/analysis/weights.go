package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/models"
)

// Weight is a named feature's or word's share in f.
type Weight struct {
	Name  string
	Value float64
	Usual float64 // for a feature, what one standard deviation of it adds
}

// Side is the weights that speak for one class against the others on average, or for a larger or a smaller f.
type Side struct {
	Name    string
	Weights []Weight // the strongest first
}

// sideNames returns the classes, or what stands for them where a model has none.
func sideNames(m *engine.Model) []string {
	switch m.Machine.Task() {
	case engine.Regression:
		return []string{"lower", "higher"}
	case engine.Novelty:
		return []string{"outlier", "inside"}
	}
	return m.Classes
}

// Weights returns those of a linear model, in the units of its file, or nil for any other.
// A model with one function has one side: where f is positive.
func Weights(m *models.Model, s datasets.Set) (sides []Side) {
	fitted, classes := m.Fitted(), sideNames(m.Fitted())
	if _, _, linear := fitted.Weights(0, 1, m.Scaler()); !linear {
		return nil
	}
	names, _ := m.Schema().Features()
	coordinates, spread := everyRow(len(names)), spreads(s)
	if names == nil {
		for _, f := range featuresOf(m.Schema(), s.X) {
			names, coordinates = append(names, f.Name), append(coordinates, f.first)
		}
	}
	for class, name := range classes {
		if len(classes) == 2 && class == 0 {
			continue
		}
		sum := make([]float64, m.Schema().Dim())
		for other := range classes {
			if w, _, ok := fitted.Weights(min(class, other), max(class, other), m.Scaler()); ok {
				floats.AddScaled(sum, float64(cmp.Compare(class, other))/float64(len(classes)-1), w)
			}
		}
		side := Side{Name: name}
		for k, j := range coordinates {
			side.Weights = append(side.Weights, Weight{names[k], sum[j], sum[j] * spread[j]})
		}
		slices.SortStableFunc(side.Weights, func(a, b Weight) int { return cmp.Compare(math.Abs(b.Usual), math.Abs(a.Usual)) })
		side.Weights = side.Weights[:min(len(side.Weights), mostShuffled)]
		sides = append(sides, side)
	}
	return sides
}

// Words returns the words of some texts that speak most for each class, or nil for other objects. A word's weight
// is how far it moves f as a text by itself. For the kernels on words, that is its weight in their feature space.
func Words(ctx context.Context, m *models.Model, s datasets.Set) (sides []Side, err error) {
	const most = 20
	texts, ok := s.X.(datasets.Texts)
	if !ok {
		return nil, nil
	}
	words, _, err := wordsOf(ctx, m.Fitted().Kernel, texts)
	if err != nil {
		return nil, err
	}
	classes := sideNames(m.Fitted())
	for class, name := range classes {
		against, err := pairValues(ctx, m, datasets.Texts(append(slices.Clip(words), "")), class)
		if err != nil {
			return nil, err
		}
		sum, side := make([]float64, len(words)+1), Side{Name: name}
		for other := range classes {
			if other != class {
				floats.AddScaled(sum, 1/float64(len(classes)-1), against(other))
			}
		}
		for i, word := range words {
			if pull := sum[i] - sum[len(words)]; pull > 0 {
				side.Weights = append(side.Weights, Weight{Name: word, Value: pull})
			}
		}
		slices.SortStableFunc(side.Weights, func(a, b Weight) int { return cmp.Compare(b.Value, a.Value) })
		side.Weights = side.Weights[:min(len(side.Weights), most)]
		sides = append(sides, side)
	}
	return sides, nil
}

// Explanation is all that is said of why a model answers as it does. A part that does not apply is nil.
type Explanation struct {
	*Importances
	Effect         *Effect
	Weights, Words []Side
}

// Explain adds to some importances what a model shows on unscaled rows. Without a name, the effect is of the leading feature.
func Explain(ctx context.Context, measured *Importances, m *models.Model, s datasets.Set, along string) (x *Explanation, err error) {
	release, err := reserveForFeatures(ctx, s)
	if err != nil {
		return nil, err
	}
	defer release()
	x = &Explanation{Importances: measured, Weights: Weights(m, s)}
	if x.Words, err = Words(ctx, m, s); err != nil {
		return nil, err
	}
	f, err := FindFeature(m.Schema(), cmp.Or(along, measured.Features[0].Name))
	switch {
	case err != nil && along == "":
		return x, nil
	case err != nil:
		return nil, err
	}
	x.Effect, err = NewEffect(ctx, m, s, f)
	return x, err
}
