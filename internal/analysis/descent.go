package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// NoPenalty is a λ so small that ridge passes through its points wherever it can.
const NoPenalty = 1e-8

// descentDraws is how many draws of the features and the rows have their median taken. The mean would be ruled by the peak's worst draw.
const descentDraws = 9

// DescentPoint is the median RMSE of ridge on Size explicit features.
type DescentPoint struct {
	Size           int
	Rows           int // that it was trained on
	Train, HeldOut float64
}

// DescentAt fits e, with its explicit features, to so many rows of each sample or fold, and scores the held-out ones.
func (w *Workspace) DescentAt(ctx context.Context, e experiment.Experiment, rows int) (DescentPoint, error) {
	const mostScored = 500
	if e.Approx.Method == engine.Neurons {
		e.Kernel = engine.Neurons.Kernels()[0]
	}
	if Renewable(e.Source) {
		e.N, e.HeldOut = rows, cmp.Or(e.HeldOut, mostScored)
	}
	type key struct {
		experiment.Experiment
		rows int
	}
	return Cached(ctx, w, e.Source, key{e, rows}, func() (DescentPoint, error) {
		t, err := w.newTrials(ctx, e, descentDraws)
		if err != nil {
			return DescentPoint{}, err
		}
		trained, sizes := make([]float64, descentDraws), make([]float64, descentDraws)
		tested, err := each(ctx, descentDraws, func(ctx context.Context, draw int) (float64, error) {
			one, o := t.all[len(t.all)-1-draw%len(t.all)], e.Options() // of a series, the last folds have most rows
			o.Approx.Seed = otherSeed(e.Seed, draw)
			train := portion(one.train, rows, t.folding, o.Approx.Seed)
			m, err := t.fit(ctx, t.kernel, o, train)
			if err != nil {
				return 0, err
			}
			own, ownErr := m.Evaluate(ctx, train)
			other, otherErr := m.Evaluate(ctx, one.test.Sample(mostScored, e.Seed))
			if err := cmp.Or(ownErr, otherErr); err != nil {
				return 0, err
			}
			trained[draw], sizes[draw] = own.Score(engine.RMSE), float64(train.Len())
			return other.Score(engine.RMSE), nil
		})
		return DescentPoint{e.Approx.Size, int(median(sizes)), median(trained), median(tested)}, err
	})
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// Descent is the error against the number of features, as far as it is known.
type Descent struct {
	Own     DescentPoint // at the experiment's own number
	Sizes   []int        // all that will be tried
	Points  []DescentPair
	Penalty float64
}

// DescentPair is one number of features, with the experiment's λ and with [NoPenalty].
type DescentPair struct{ Penalised, Free DescentPoint }

// Descent tries numbers of features that are dense around the number of rows, where the peak is.
func (w *Workspace) Descent(ctx context.Context, e experiment.Experiment, rows int, show func(*Descent)) (_ *Descent, err error) {
	d := Descent{Penalty: e.MainValue()}
	if d.Own, err = w.DescentAt(ctx, e, rows); err != nil {
		return nil, err
	}
	for _, times := range []float64{0.05, 0.125, 0.25, 0.375, 0.5, 0.7, 0.85, 1, 1.15, 1.4, 2, 3, 5, 10, 25} {
		d.Sizes = append(d.Sizes, min(max(int(math.Round(times*float64(d.Own.Rows))), 1), engine.MaxApproxSize))
	}
	d.Sizes = slices.Compact(d.Sizes)
	d.Points, err = fillIn(ctx, len(d.Sizes), func(i int) (p DescentPair, err error) {
		e.Approx.Size = d.Sizes[i]
		if p.Penalised, err = w.DescentAt(ctx, e, rows); err != nil {
			return p, err
		}
		p.Free, err = w.DescentAt(ctx, e.WithMainValue(min(NoPenalty, d.Penalty)), rows)
		return p, err
	}, func(points []DescentPair) { show(&Descent{d.Own, d.Sizes, points, d.Penalty}) })
	return &d, err
}
