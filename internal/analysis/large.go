package analysis

import (
	"cmp"
	"context"
	"math"

	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Growth is how the explicit features of a table that is too large for an exact fit were chosen.
type Growth struct {
	Experiment experiment.Experiment // with the chosen features
	Score      *Score                // of those, on one held-out part
	Sizes      []int                 // that were tried
	Scores     []float64
	Settled    bool // more features stopped helping. Otherwise time or memory ended it
}

// IsTooLarge reports whether e's machine cannot fit d exactly, and e does not say which features to use.
func (d *Data) IsTooLarge(e experiment.Experiment) bool {
	limit := e.Machine.MaxPoints()
	return limit > 0 && d.Train.Len() > limit && !e.Approximate()
}

func withFeatures(e experiment.Experiment, size int) experiment.Experiment {
	e.Approx = experiment.Approx{Method: engine.Nystrom, Size: size}
	return e
}

// WithSearchFeatures returns e with as many features as a search of a large table can afford for each kernel.
func WithSearchFeatures(e experiment.Experiment) experiment.Experiment { return withFeatures(e, 1000) }

// growthSizes doubles for as long as a fit takes seconds, and not minutes. Its work is the rows times the size squared.
func growthSizes(ctx context.Context, e experiment.Experiment, d *Data) []int {
	const first, always, mostWork = 500, 1000, 5e11
	most := 4000
	if e.Machine.Solution().HasStd {
		most = 2000 // its model keeps a number for each pair of features
	}
	sizes := []int{first}
	for size := 2 * first; size <= most; size *= 2 {
		tooLong := size > always && float64(d.Train.Len())*float64(size*size) > mostWork
		if tooLong || withFeatures(e, size).Approximation().CheckMemory(ctx, e.Machine, d.Train) != nil {
			break
		}
		sizes = append(sizes, size)
	}
	return sizes
}

// heldOutPart is the split of a large table.
func (d *Data) heldOutPart(e experiment.Experiment) engine.Folds {
	folds := d.Folds(e, 0)
	folds.Single = true
	return folds
}

// Grow doubles e's explicit features until the score on one held-out part stops improving.
func (w *Workspace) Grow(ctx context.Context, e experiment.Experiment) (*Growth, error) {
	const leastGain = 0.002 // as a share of the score
	_, d, err := w.labelled(ctx, e)
	if err != nil {
		return nil, err
	}
	g, sizes := new(Growth), growthSizes(ctx, e, d)
	last, done := float64(sizes[len(sizes)-1]), 0.0
	for _, size := range sizes {
		tried, share := withFeatures(e, size), float64(size*size)/(last*last)
		score, err := w.CrossValidate(sched.Stage(ctx, done, share), tried, d.heldOutPart(e), tried.Options())
		if err != nil {
			return nil, err
		}
		now := score.Sought.Value
		g.Sizes, g.Scores, done = append(g.Sizes, size), append(g.Scores, now), share
		if g.Score != nil {
			before := g.Score.Sought.Value
			g.Settled = !score.Sought.Name.Better(now, before) || math.Abs(now-before) < leastGain*math.Abs(before)
		}
		if g.Settled {
			break
		}
		g.Experiment, g.Score = tried, score
	}
	return g, nil
}

// tuneLarge searches with a fixed number of features, on a sample of the rows outside the held-out part.
// The features then grow. The search never saw that part, so its score is already the honest one.
func (w *Workspace) tuneLarge(ctx context.Context, e experiment.Experiment, s Search) (*Tuning, error) {
	const sampleRows, searching = 40_000, 0.5
	_, d, err := w.labelled(ctx, e)
	if err != nil {
		return nil, err
	}
	e.Score = cmp.Or(e.Score, e.Judged()) // with so many rows, the score on held-out ones is sure enough, and needs no climb
	e = WithSearchFeatures(e)
	g, _, err := w.Grid(ctx, e, s)
	if err != nil {
		return nil, err
	}
	g.Folds = d.heldOutPart(e)
	split, err := d.Raw.Split(g.Folds.Folding, g.Folds.K, g.Folds.Seed)
	if err != nil {
		return nil, err
	}
	kept, _ := split.Last().Rows(0)
	sample := d.Raw.Select(kept).Sample(sampleRows, e.Seed)
	g.Folds.K = min(g.Folds.K, sample.MaxFolds(g.Folds.Folding))
	t, err := search(sched.Stage(ctx, 0, searching), e, g, sample, s.Watch)
	if err != nil {
		return nil, err
	}
	if t.Growth, err = w.Grow(sched.Stage(ctx, searching, 1), t.Adopted); err != nil {
		return nil, err
	}
	t.Adopted, t.Best, t.Nested = t.Growth.Experiment, t.Growth.Score, t.Growth.Score
	t.Sample = sample.Len()
	return t, nil
}
