package analysis

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/models"
)

// trial is some rows to train on, and others to score. Neither is filled or scaled yet.
type trial struct{ train, test datasets.Set }

// trials is the material for fitting one experiment many times.
type trials struct {
	experiment.Experiment
	kernel  engine.Kernel
	data    *Data
	folding datasets.Folding
	all     []trial
	crossed bool // they are the folds of the experiment's Split
}

// Renewable reports whether other samples can be drawn from where s's points came from.
func Renewable(s experiment.Source) bool {
	return s.Builtin().Generated && s.Edits == "" && s.Test == "" && s.Data != "hand" && s.Data != "xor4"
}

// newTrials returns the folds of e's Split or, where e has held-out points, count samples that are all scored on those.
func (w *Workspace) newTrials(ctx context.Context, e experiment.Experiment, count int) (*trials, error) {
	k, d, err := w.labelled(ctx, e)
	if err != nil {
		return nil, err
	}
	t := &trials{Experiment: e, kernel: k, data: d, folding: d.Raw.Folding(e.Folding), crossed: d.HeldOut.Len() == 0}
	if t.crossed {
		return t, t.addFolds()
	}
	e.Scale = string(datasets.NoScaling)
	raw, err := w.DataFor(ctx, e)
	for i := 0; i < count && err == nil; i++ {
		train := d.Raw
		if Renewable(e.Source) {
			train, err = w.freshSample(ctx, e, i)
		}
		t.all = append(t.all, trial{train, raw.HeldOut})
	}
	return t, err
}

func (t *trials) addFolds() error {
	folds, raw := t.data.Folds(t.Experiment, 0), t.data.Raw
	split, err := raw.Split(folds.Folding, folds.K, folds.Seed)
	if err != nil {
		return err
	}
	if folds.Single {
		split = split.Last()
	}
	for fold := range split.Folds {
		train, scored := split.Rows(fold)
		t.all = append(t.all, trial{raw.Select(train), raw.Select(scored)})
	}
	return nil
}

// otherSeed keeps the samples of one seed apart from those of the next. Sample zero is the experiment's own.
func otherSeed(seed uint64, sample int) uint64 { return seed + uint64(sample)*1_000_003 }

func (w *Workspace) freshSample(ctx context.Context, e experiment.Experiment, sample int) (datasets.Set, error) {
	e.Seed, e.HeldOut, e.Scale = otherSeed(e.Seed, sample), 0, string(datasets.NoScaling)
	d, err := w.DataFor(ctx, e)
	if err != nil {
		return datasets.Set{}, err
	}
	return d.Raw, nil
}

// fit learns the filling, the scaling and an automatic γ from train alone, as a fit to those rows would.
func (t *trials) fit(ctx context.Context, k engine.Kernel, o engine.Options, train datasets.Set) (*models.Model, error) {
	release, err := sched.ReserveIfBudgeted(ctx, 2*int64(train.X.Bytes()), "a sample")
	if err != nil {
		return nil, err
	}
	defer release()
	scaler, err := train.FitScaler(t.data.Scaling, t.data.Schema.Fill)
	if err != nil {
		return nil, err
	}
	if train.X, err = scaler.TransformData(train.X, datasets.Limits{}); err != nil {
		return nil, err
	}
	o.MaxIterations = sweepSteps(train.Len())
	fit, err := engine.Fit(sched.WithProgress(ctx, nil), k.InUnits(scaler), train, o)
	if err != nil {
		return nil, err
	}
	return models.New(fit.Model, scaler, t.data.Schema)
}

// portion returns about n rows, as a smaller study would have them: the latest of a series, or whole groups.
func portion(s datasets.Set, n int, folding datasets.Folding, seed uint64) datasets.Set {
	if n >= s.Len() || folding == datasets.Shuffled {
		return s.Sample(n, seed)
	}
	units := unitsOf(s, folding, 1)
	if folding == datasets.Forward {
		slices.Reverse(units)
	} else {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	}
	var rows []int
	for i := 0; len(rows) < n; i++ {
		rows = append(rows, units[i]...)
	}
	return s.Select(slices.Sorted(slices.Values(rows)))
}

// resample draws as many units as s has, with replacement. A series is drawn in stretches, since its neighbours are alike.
func resample(s datasets.Set, folding datasets.Folding, seed uint64) datasets.Set {
	units, random := unitsOf(s, folding, int(math.Sqrt(float64(s.Len())))), rand.New(rand.NewPCG(seed, 0))
	var rows []int
	for range units {
		rows = append(rows, units[random.IntN(len(units))]...)
	}
	drawn := s.Select(rows)
	drawn.Groups = nil // or a Gaussian process would count a row that was drawn twice only once
	return drawn
}

// unitsOf returns the rows that belong together: stretches of time in their order, or groups, or else single rows.
func unitsOf(s datasets.Set, folding datasets.Folding, stretch int) (units [][]int) {
	rows := slices.Concat(s.SortedRows()...)
	switch folding {
	case datasets.Forward:
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(s.Time(a), s.Time(b)) })
		return slices.Collect(slices.Chunk(rows, stretch))
	case datasets.Grouped:
		place := map[int]int{}
		for _, row := range rows {
			if _, seen := place[s.Groups[row]]; !seen {
				place[s.Groups[row]], units = len(units), append(units, nil)
			}
			units[place[s.Groups[row]]] = append(units[place[s.Groups[row]]], row)
		}
		return units
	default:
		return slices.Collect(slices.Chunk(rows, 1))
	}
}

// fillIn computes count points in turn, and passes those so far to show. A point that fails, as the smallest
// sample or the smallest λ may, is left out, unless all do.
func fillIn[P any](ctx context.Context, count int, point func(i int) (P, error), show func([]P)) (points []P, failure error) {
	for i := range count {
		p, err := point(i)
		if stopped := sched.Checkpoint(ctx); stopped != nil {
			return nil, stopped
		}
		sched.Report(ctx, float64(i+1)/float64(count))
		if err != nil {
			failure = err
			continue
		}
		points = append(slices.Clip(points), p)
		show(points)
	}
	if points == nil {
		return nil, failure
	}
	return points, nil
}

// each runs f for every i below n at once, and returns the answers in order.
func each[T any](ctx context.Context, n int, f func(ctx context.Context, i int) (T, error)) ([]T, error) {
	all := make([]T, n)
	return all, sched.Parallel(sched.WithProgress(ctx, nil), n, func(ctx context.Context, i int) (err error) {
		all[i], err = f(ctx, i)
		return err
	})
}
