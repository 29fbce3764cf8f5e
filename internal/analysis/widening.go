package analysis

import (
	"context"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// widening returns the factor by which a Gaussian process's interval must grow to hold 95% of its forecasts.
// Its own interval trusts the kernel to hold in the future too, which a real series seldom allows.
// The factor is zero where the rows are no series, or the interval is wide enough.
func (w *Workspace) widening(ctx context.Context, f *Fit) (float64, error) {
	e, d := f.Experiment, f.Data
	if !e.Machine.Solution().HasStd || d.Raw.Folding(e.Folding) != datasets.Forward || d.CheckFolds(d.Folds(e, 0)) != nil {
		return 0, nil
	}
	k, _, err := w.labelled(ctx, e)
	if err != nil {
		return 0, err
	}
	ctx = sched.WithProgress(ctx, nil)
	u, err := fitFolds(ctx, e, k, d)
	if err != nil {
		return 0, err
	}
	var misses []float64
	for fold := len(u.models) / 2; fold < len(u.models); fold++ { // the early ones have seen too little to stand for the last
		ahead := u.set.Select(rowsWhere(u.set.Len(), func(i int) bool { return u.modelOf[i] == fold }))
		answers, err := u.models[fold].Evaluate(ctx, ahead)
		if err != nil {
			return 0, err
		}
		doubt, err := u.models[fold].Doubt(ctx, ahead.X)
		if err != nil {
			return 0, err
		}
		for i, reach := range doubt.Reach {
			if reach > 0 {
				misses = append(misses, math.Abs(ahead.Target[i]-answers.Decision[i])/reach)
			}
		}
	}
	slices.Sort(misses)
	// A new miss is as likely to fall in any of the n + 1 gaps among these.
	if at := min(int(math.Ceil(0.95*float64(len(misses)+1))), len(misses)) - 1; at >= 0 && misses[at] > 1 {
		return misses[at], nil
	}
	return 0, nil
}
