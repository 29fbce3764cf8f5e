package engine

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// Folds says how to cross-validate. See [datasets.Set.Split].
type Folds struct {
	K       int // default 5, or fewer if the set has too few rows, groups or times
	Seed    uint64
	Folding datasets.Folding
	// Single holds out only one of the K parts, which is enough to score a large set. The searches within [Nested] use all.
	Single  bool
	Scaling datasets.Scaling // fitted inside each fold, on its training rows; default none
	// Fill lets the points have gaps (NaN). Each fold fills them with the medians of its training rows.
	Fill bool
}

func (f Folds) split(data datasets.Set) (datasets.Split, error) {
	const usual = 5
	split, err := data.Split(f.Folding, cmp.Or(f.K, max(min(usual, data.MaxFolds(f.Folding)), 2)), f.Seed)
	if f.Single {
		split = split.Last()
	}
	return split, err
}

// Validation has the answers for the scored rows, each from the model of the fold that left it out.
type Validation struct {
	Evaluation
	Split     datasets.Split
	Rows      []int // the scored rows of the set, ascending
	Converged bool  // in every fold

	parts    []*Evaluation // of each fold
	balanced bool
}

// Spread returns the standard deviation of a score over the folds in which it has a meaning. One fold has none.
func (v *Validation) Spread(s Score) float64 {
	var scores []float64
	for _, part := range v.parts {
		if score := part.Score(s); !math.IsNaN(score) {
			scores = append(scores, score)
		}
	}
	switch {
	case len(scores) == 0, len(v.parts) == 1:
		return math.NaN()
	case len(scores) == 1:
		return 0
	}
	return stat.PopStdDev(scores, nil)
}

// Validate cross-validates one kernel on unscaled data.
func Validate(ctx context.Context, k Kernel, data datasets.Set, folds Folds, o Options) (*Validation, error) {
	p, err := Grid{Folds: folds, Options: o}.partition(data)
	if err != nil {
		return nil, err
	}
	classes := len(data.Classes)
	if o.detail() == allPairs {
		classes *= (classes + 2) / 2
	}
	release, err := sched.ReserveIfBudgeted(ctx, 2*evaluationBytes(data.Len(), classes), "the decision values")
	if err != nil {
		return nil, err
	}
	defer release()
	fits, spare := make([]foldFit, p.split.Folds), new(spareSolvers)
	err = sched.InParts(ctx, len(fits), func(own context.Context, fold int) error {
		path, err := p.fit(own, fold, k, o, nil, o.detail(), spare)
		if err == nil {
			fits[fold] = path[0]
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return p.validation(fits)
}

// detail is what a validation has to keep of each row.
func (o Options) detail() detail {
	if o.Probability && o.Machine.Task() == Classification && !o.Machine.Solution().HasProbability {
		return allPairs
	}
	return ownPairs
}
