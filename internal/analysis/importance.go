package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/models"
)

// mostShuffled bounds the features whose importance is measured, each of which costs a prediction of every row.
const mostShuffled = 300

// Importances says how much worse a model does on rows that it did not see, when one column at a time is shuffled among
// them. See Breiman, "Random forests", Machine Learning 45 (2001).
type Importances struct {
	Score    *Score       // before any shuffle
	Features []Importance // the largest first
	Skipped  int          // the features of wide data that were not shuffled, since the answers hardly move with them
	Twins    []Twins
}

// Importance is what the shuffle of a feature costs: the fall of a score, or the rise of an error.
type Importance struct {
	Feature
	engine.Difference
	// Matters asks for more than an interval above 0, which one useless feature in 40 has: it allows for their number.
	Matters bool
}

// Twins are two features that say nearly the same, and so share their importance.
type Twins struct {
	Names       [2]string
	Correlation float64
}

// unseen is some unscaled rows, each with a model that was fitted without it.
type unseen struct {
	set     datasets.Set
	models  []*models.Model
	modelOf []int
	folds   int // zero for test rows
}

// Importances measures on e's test rows, or else on its folds.
func (w *Workspace) Importances(ctx context.Context, e experiment.Experiment) (*Importances, error) {
	type key experiment.Experiment
	return Cached(ctx, w, e.Source, key(e), func() (*Importances, error) {
		k, d, err := w.labelled(ctx, e)
		if err != nil {
			return nil, err
		}
		u, err := w.unseen(sched.Stage(ctx, 0, 0.3), e, k, d)
		if err != nil {
			return nil, err
		}
		if e.Score == "" && e.Machine.CanBeScored(u.set) && Imbalanced(u.set.Counts()) && slices.Min(u.set.Counts()) > 0 {
			e.Score = engine.AUC // a rare class can be lost whole at little cost in accuracy
		}
		return u.importances(sched.Stage(ctx, 0.3, 1), e, d)
	})
}

func (w *Workspace) unseen(ctx context.Context, e experiment.Experiment, k engine.Kernel, d *Data) (*unseen, error) {
	test, err := w.TestRows(ctx, e)
	switch {
	case err != nil:
		return nil, err
	case test.Len() == 0 && e.Model != "":
		return nil, errNoRows
	case test.Len() == 0:
		return fitFolds(ctx, e, k, d)
	}
	f, err := w.Fit(ctx, e)
	if err != nil {
		return nil, err
	}
	m, err := test.model(f, nil)
	return &unseen{set: test.Set, models: []*models.Model{m}, modelOf: make([]int, test.Len())}, err
}

// fitFolds keeps the models of the folds that score e.
func fitFolds(ctx context.Context, e experiment.Experiment, k engine.Kernel, d *Data) (*unseen, error) {
	folds := d.Folds(e, 0)
	split, err := d.Raw.Split(folds.Folding, folds.K, folds.Seed)
	if err != nil {
		return nil, err
	}
	if folds.Single {
		split = split.Last()
	}
	release, err := sched.ReserveIfBudgeted(ctx, int64(split.Folds+3)*int64(d.Raw.X.Bytes()), "the folds' models")
	if err != nil {
		return nil, err
	}
	defer release()
	scored := rowsWhere(d.Raw.Len(), func(i int) bool { return split.Fold[i] >= 0 })
	u := &unseen{set: d.Raw.Select(scored), folds: split.Folds}
	for _, i := range scored {
		u.modelOf = append(u.modelOf, split.Fold[i])
	}
	for fold := range split.Folds {
		kept, _ := split.Rows(fold)
		train := d.Raw.Select(kept)
		scaler, err := train.FitScaler(folds.Scaling, folds.Fill)
		if err != nil {
			return nil, err
		}
		if train.X, err = scaler.TransformData(train.X, datasets.Limits{}); err != nil {
			return nil, err
		}
		stage := sched.Stage(ctx, float64(fold)/float64(split.Folds), float64(fold+1)/float64(split.Folds))
		fit, err := engine.Fit(stage, k.InUnits(scaler), train, e.Options())
		if err != nil {
			return nil, fmt.Errorf("fold %d: %w", fold+1, err)
		}
		m, err := models.New(fit.Model, scaler, d.Schema)
		if err != nil {
			return nil, err
		}
		u.models = append(u.models, m)
	}
	return u, nil
}

// evaluate predicts the given rows, each by its own model, with the objects that x gives for some places among them.
func (u *unseen) evaluate(ctx context.Context, rows []int, x func(places []int) datasets.Data) (*engine.Evaluation, error) {
	var parts []*engine.Evaluation
	order, done := make([]int, len(rows)), 0
	for at, m := range u.models {
		places := rowsWhere(len(rows), func(i int) bool { return u.modelOf[rows[i]] == at })
		if places == nil {
			continue
		}
		answers := datasets.Set{X: x(places), Classes: u.set.Classes, Y: picked(u.set.Y, picked(rows, places))}
		answers.Target = picked(u.set.Target, picked(rows, places))
		part, err := m.Evaluate(sched.WithProgress(ctx, nil), answers)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
		for _, place := range places {
			order[place] = done
			done++
		}
	}
	return engine.Join(parts...).Select(order), nil
}

func picked[T int | float64](values []T, places []int) (some []T) {
	for i := 0; i < len(places) && values != nil; i++ {
		some = append(some, values[places[i]])
	}
	return some
}

func (u *unseen) importances(ctx context.Context, e experiment.Experiment, d *Data) (*Importances, error) {
	const mostRounds = 10
	release, err := reserveForFeatures(ctx, u.set)
	if err != nil {
		return nil, err
	}
	defer release()
	features := featuresOf(d.Schema, u.set.X)
	if features == nil {
		return nil, errors.New("these rows have none of the model's features")
	}
	// So many predictions for each feature, from a sample of many rows or from several shuffles of a few.
	effort := min(max(300_000/len(features), 2000), 5000)
	sample := evenSample(u.set, effort)
	u.set, u.modelOf = u.set.Select(sample), picked(u.modelOf, sample)
	n, points := u.set.Len(), u.set.X
	base, err := u.evaluate(ctx, everyRow(n), points.Subset)
	if err != nil {
		return nil, err
	}
	x := &Importances{Score: NewScore(e, u.set, base), Skipped: max(len(features)-mostShuffled, 0)}
	x.Score.Folds, x.Score.Folding = u.folds, d.Raw.Folding(e.Folding)
	if x.Skipped > 0 {
		features = likeliest(features, u.set, base)[:mostShuffled]
	}
	var rows, donors []int
	random := rand.New(rand.NewPCG(e.Seed, 3))
	for range min(effort/n, mostRounds) {
		rows, donors = append(rows, everyRow(n)...), append(donors, random.Perm(n)...)
	}
	score, blocks := x.Score.Sought.Name, engine.NewBlocks(u.set, x.Score.Folding, u.folds > 1)
	stricter := max(distuv.UnitNormal.Quantile(0.025/float64(len(features)))/distuv.UnitNormal.Quantile(0.025), 1)
	x.Features = make([]Importance, len(features))
	err = sched.Parallel(ctx, len(features), func(ctx context.Context, j int) error {
		shuffled, err := u.shuffled(ctx, features[j], base, rows, donors)
		if err != nil {
			return err
		}
		x.Features[j] = Importance{Feature: features[j], Difference: shuffled.Less(base, score, blocks)}
		if !score.IsError() {
			x.Features[j].Difference = x.Features[j].Negated()
		}
		loss := x.Features[j].Difference
		x.Features[j].Matters = loss.Value > stricter*(loss.Interval[1]-loss.Value)
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(x.Features, func(a, b Importance) int { return cmp.Compare(b.Difference.Value, a.Difference.Value) })
	x.findTwins(points)
	return x, nil
}

// shuffled gives each of the rows the feature of its donor. Only those that change are predicted again, and in sparse points few do.
func (u *unseen) shuffled(ctx context.Context, f Feature, base *engine.Evaluation, rows, donors []int) (*engine.Evaluation, error) {
	x := u.set.X
	changed := rowsWhere(len(rows), func(i int) bool {
		own := f.at(x, rows[i])
		return own == nil || !floats.Same(own, f.at(x, donors[i]))
	})
	if changed == nil {
		return base, nil
	}
	release, err := sched.ReserveIfBudgeted(ctx, 2*int64(x.Bytes()/x.Len())*int64(len(changed)), "the shuffled rows")
	if err != nil {
		return nil, err
	}
	defer release()
	changedRows, changedDonors := picked(rows, changed), picked(donors, changed)
	again, err := u.evaluate(ctx, changedRows, func(places []int) datasets.Data {
		return f.swapped(x, picked(changedRows, places), picked(changedDonors, places))
	})
	if err != nil {
		return nil, err
	}
	places := slices.Clone(rows)
	for k, i := range changed {
		places[i] = base.Len() + k
	}
	return engine.Join(base, again).Select(places), nil
}

// likeliest sorts features by how closely the model's answers follow them. It does not look at
// the labels, so choosing by it does not flatter the importances.
func likeliest(features []Feature, s datasets.Set, answers *engine.Evaluation) []Feature {
	n, dim := float64(s.Len()), s.Dim()
	outputs := [][]float64{slices.Clone(answers.Decision)}
	if answers.Classes() > 2 {
		outputs = make([][]float64, answers.Classes())
		for class := range outputs {
			outputs[class] = make([]float64, s.Len())
		}
		for i, class := range answers.Class {
			outputs[class][i] = 1
		}
	}
	closeness := make([]float64, dim)
	for _, output := range outputs {
		floats.AddConst(-floats.Sum(output)/n, output)
		products := make([]float64, dim)
		eachValue(s.X, func(row, j int, v float64) { products[j] += v * output[row] })
		floats.Mul(products, products)
		floats.Add(closeness, products)
	}
	for j, spread := range spreads(s) {
		if spread > 0 {
			closeness[j] /= spread * spread
		} else {
			closeness[j] = 0
		}
	}
	of := func(f Feature) float64 { return slices.Max(closeness[f.first:][:f.Dim()]) }
	slices.SortStableFunc(features, func(a, b Feature) int { return cmp.Compare(of(b), of(a)) })
	return features
}

// spreads returns the standard deviation of each coordinate.
func spreads(s datasets.Set) []float64 {
	s.Indicators = nil
	scaler, _ := s.FitScaler(datasets.Standard, true) // with gaps filled, it refuses no points
	for j, low := range scaler.Offset {
		if s.IsDense() && scaler.Divisor[j] == 1 && !slices.ContainsFunc(Column(s.Points(), j), func(v float64) bool { return v > low }) {
			scaler.Divisor[j] = 0 // a scaler gives a constant the divisor 1
		}
	}
	return scaler.Divisor
}

// findTwins looks among the features that lead, since it is their order that a reader would trust.
func (x *Importances) findTwins(points datasets.Data) {
	const leading, near = 20, 0.9
	var names []string
	var columns [][]float64
	for _, f := range x.Features[:min(len(x.Features), leading)] {
		if f.Categories != nil || f.at(points, 0) == nil {
			continue
		}
		own := f.numbers(points)
		for k, other := range columns {
			both := rowsWhere(len(own), func(i int) bool { return !math.IsNaN(own[i] + other[i]) })
			if r := stat.Correlation(picked(own, both), picked(other, both), nil); math.Abs(r) >= near {
				x.Twins = append(x.Twins, Twins{[2]string{names[k], f.Name}, r})
			}
		}
		names, columns = append(names, f.Name), append(columns, own)
	}
}
