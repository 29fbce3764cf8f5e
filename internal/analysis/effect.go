package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/models"
)

// Effect is a model's mean answer as one feature changes and the others stay as they are in some rows: its
// partial dependence. See Friedman, "Greedy function approximation", Annals of Statistics 29 (2001).
type Effect struct {
	Feature
	At      []float64 // the feature's values, or each category's place
	Values  []string  // the same as its file would write them
	Answer  string    // what is averaged
	Means   [][]float64
	Classes []string // one for each of Means, where there are several
}

// FindFeature returns the column of that name, which has coordinates.
func FindFeature(s datasets.Schema, name string) (Feature, error) {
	if s.Kind.Compared() != datasets.KindPoints {
		return Feature{}, fmt.Errorf("the model compares %s, so it has no column to move along", s.Kind)
	}
	features := featuresOf(s, nil)
	if features == nil {
		position, _ := strconv.Atoi(strings.TrimPrefix(name, "x"))
		before, excluded := slices.BinarySearch(s.Excluded, position)
		if position < 1 || position > s.Width || excluded {
			return Feature{}, fmt.Errorf("the model has no feature %.40q: its features are named from x1 to x%d", name, s.Width)
		}
		return sparseFeature(s, position-1-before), nil
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if at := slices.IndexFunc(features, func(f Feature) bool { return same(f.Name, name) }); at >= 0 {
			return features[at], nil
		}
	}
	var names []string
	for _, f := range features[:min(len(features), 20)] {
		names = append(names, f.Name)
	}
	return Feature{}, fmt.Errorf("the model has no feature %.40q: it has %s", name, strings.Join(names, ", "))
}

// NewEffect takes unscaled rows. Their labels play no part, so the model may have seen them.
func NewEffect(ctx context.Context, m *models.Model, s datasets.Set, f Feature) (*Effect, error) {
	const mostRows = 300
	fitted, rows := m.Fitted(), evenSample(s, mostRows)
	e := &Effect{Feature: f, Means: make([][]float64, 1)}
	switch classes := fitted.Classes; {
	case classes == nil:
		e.Answer = "mean " + cmp.Or(m.Schema().Label.Name, "y")
	case len(classes) > 2:
		e.Answer, e.Classes, e.Means = "share of answers", classes, make([][]float64, len(classes))
	case fitted.Platt != nil:
		e.Answer = "mean p(" + classes[1] + ")"
	case fitted.Machine.Task() == engine.Novelty:
		e.Answer = "mean f, > 0 inside"
	default:
		e.Answer = "mean f, > 0 for " + classes[1]
	}
	for place, donor := range f.typicalRows(s.X) {
		at := f.at(s.X, donor)[0]
		if f.Categories != nil {
			at = float64(place)
		}
		e.At, e.Values = append(e.At, at), append(e.Values, f.Value(s.X, donor))
		swapped := s.Select(rows).WithData(f.swapped(s.X, rows, slices.Repeat([]int{donor}, len(rows))))
		answers, err := m.Evaluate(sched.WithProgress(ctx, nil), swapped)
		if err != nil {
			return nil, err
		}
		for class := range e.Means {
			mean := stat.Mean(answers.Decision, nil)
			if e.Classes != nil {
				mean = answers.Accuracy(slices.Repeat([]int{class}, len(rows)))
			} else if fitted.Platt != nil {
				mean = stat.Mean(Column(answers.Probabilities, 1), nil)
			}
			e.Means[class] = append(e.Means[class], mean)
		}
	}
	return e, nil
}

// typicalRows returns a row for each of some values of f, in their order: the commonest categories, or numbers at even shares.
func (f Feature) typicalRows(x datasets.Data) (rows []int) {
	const most = 15
	if f.Categories != nil {
		holders := make([][]int, len(f.Categories))
		for i := range x.Len() {
			if category := slices.Index(f.at(x, i), 1); category >= 0 {
				holders[category] = append(holders[category], i)
			}
		}
		present := rowsWhere(len(holders), func(c int) bool { return holders[c] != nil })
		slices.SortStableFunc(present, func(a, b int) int { return len(holders[b]) - len(holders[a]) })
		for _, category := range slices.Sorted(slices.Values(present[:min(len(present), most)])) {
			rows = append(rows, holders[category][0])
		}
		return rows
	}
	values := f.numbers(x)
	sorted := rowsWhere(len(values), func(i int) bool { return !math.IsNaN(values[i]) })
	slices.SortFunc(sorted, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	same := func(a, b int) bool { return values[a] == values[b] }
	distinct := slices.CompactFunc(slices.Clone(sorted), same)
	if len(distinct) <= most {
		return distinct
	}
	if 2*len(distinct) < len(sorted) && values[sorted[len(sorted)/10]] == values[sorted[len(sorted)/2]] {
		sorted = distinct // or one common value, such as the zero of sparse points, would take most of the places
	}
	for i := range most {
		rows = append(rows, sorted[(2*i+1)*len(sorted)/(2*most)])
	}
	return slices.CompactFunc(rows, same)
}

// Part is what one feature adds to an answer.
type Part struct {
	Name, Value string
	Pull        float64 // f, less its mean if the row had the value of other rows
}

// Parts says which columns of an unscaled row decide the f between two classes, or a model's only f. The strongest come first.
func Parts(ctx context.Context, m *models.Model, s datasets.Set, row int, pair [2]int) (parts []Part, err error) {
	const others, mostFeatures = 32, 200
	if s.Kind().Compared() != datasets.KindPoints {
		return nil, nil
	}
	features, donors := featuresOf(m.Schema(), s.X.Subset([]int{row})), append(evenSample(s, others), row)
	if len(features) > mostFeatures { // in wide rows, what a row has says more than what it lacks
		features = slices.DeleteFunc(features, func(f Feature) bool { return f.Categories == nil && f.at(s.X, row)[0] == 0 })
	}
	for _, f := range features[:min(len(features), mostFeatures)] {
		values, err := pairValues(ctx, m, f.swapped(s.X, slices.Repeat([]int{row}, len(donors)), donors), pair[0])
		if err != nil {
			return nil, err
		}
		own := values(pair[1])
		last := len(own) - 1
		parts = append(parts, Part{f.Name, f.Value(s.X, row), stat.Mean(own[:last], nil) - own[last]})
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(math.Abs(b.Pull), math.Abs(a.Pull)) })
	return parts, nil
}

// pairValues returns the f between a class and any other at each object, signed so that it is positive for that class.
// A model with one function has the classes 0 and 1, with its f positive for 1.
func pairValues(ctx context.Context, m *models.Model, x datasets.Data, class int) (func(other int) []float64, error) {
	s := datasets.Set{X: x, Classes: m.Fitted().Classes, Y: slices.Repeat([]int{class}, x.Len()), Target: make([]float64, x.Len())}
	answers, err := m.Evaluate(sched.WithProgress(ctx, nil), s)
	return func(other int) []float64 {
		f := slices.Clone(answers.Decision)
		if len(s.Classes) > 2 {
			f, _ = answers.Pair(min(class, other), max(class, other))
		}
		if class < other {
			floats.Scale(-1, f)
		}
		return f
	}, err
}
