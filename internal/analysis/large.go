package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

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

// OnePartSuffices reports whether each of e's fits takes seconds, and one fold of d has enough of every kind of row to rank them.
func (d *Data) OnePartSuffices(e experiment.Experiment) bool {
	const fewestUnits = 1000 // groups, times, or rows of a class
	most := 2 * MostCrossedRows
	if e.Machine.MaxPoints() > 0 { // its time grows as N³
		most = MostCrossedRows
	}
	if d.Train.Len() <= most || e.Machine.Task() == engine.Novelty {
		return false
	}
	hasRareClass := e.Classifies() && Imbalanced(d.Raw.Counts()) && slices.Min(d.Raw.Counts()) < fewestUnits
	return !hasRareClass && d.Raw.MaxFolds(e.Folding) >= fewestUnits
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

// tuneLarge searches on a sample of the rows outside the held-out part, so that part's score is already the honest one.
// If the table is too large for an exact fit, the search has a fixed number of features, which then grow.
func (w *Workspace) tuneLarge(ctx context.Context, e experiment.Experiment, s Search) (*Tuning, error) {
	const sampleRows = 40_000
	searching := 0.95 // of the progress
	_, d, err := w.labelled(ctx, e)
	if err != nil {
		return nil, err
	}
	if e.Sought().OnTraining() { // with so many rows, the score on held-out ones is sure enough, and needs no climb
		e.Score = cmp.Or(e.Score, e.Judged())
	}
	grows := d.IsTooLarge(e)
	if grows {
		e, searching = WithSearchFeatures(e), 0.5
	}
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
	ctx = sched.Stage(ctx, searching, 1)
	if !grows {
		o := t.Adopted.Options()
		o.Probability = s.Probability
		t.Best, err = w.CrossValidate(ctx, t.Adopted, d.heldOutPart(e), o)
	} else if t.Growth, err = w.Grow(ctx, t.Adopted); err == nil {
		t.Adopted, t.Best = t.Growth.Experiment, t.Growth.Score
	}
	t.Nested, t.Sample = t.Best, sample.Len()
	return t, err
}
