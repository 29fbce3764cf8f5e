package engine

import (
	"cmp"
	"context"
	"math"
	"sync"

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
func Validate(ctx context.Context, k Kernel, data datasets.Set, folds Folds, o Options) (v *Validation, err error) {
	g := Grid{Kernels: []Kernel{k}, Folds: folds, Options: o}
	failure := crossValidate(ctx, data, g, o.detail(), func(_, _ int, only *Validation, fault error) { v, err = only, fault })
	return v, cmp.Or(failure, err)
}

// crossValidate calls finished for each of a kernel's cells in turn, as soon as all its folds are done.
// A cell has either a validation or a fault of its kernel. Without Values, the one cell has the options' own.
func crossValidate(
	ctx context.Context, data datasets.Set, g Grid, kept detail, finished func(kernel, at int, v *Validation, fault error),
) error {
	p, err := g.partition(data)
	if err != nil {
		return err
	}
	classes, cells := len(data.Classes), max(len(g.Values), 1)
	perCell := evaluationBytes(data.Len(), [...]int{noPairs: 1, ownPairs: classes, allPairs: classes * (classes + 1) / 2}[kept])
	release, err := sched.ReserveIfBudgeted(ctx, 2*perCell*int64(cells), "the decision values")
	if err != nil {
		return err
	}
	defer release()
	var mu sync.Mutex
	count, spare := p.split.Folds, new(spareSolvers)
	fits, foldsDone := make([][]foldFit, len(g.Kernels)*count), make([]int, len(g.Kernels)) // by kernel and fold, then by value
	done := 0
	return sched.Parallel(sched.WithProgress(ctx, nil), len(fits), func(own context.Context, task int) error {
		kernel, fold := task/count, task%count
		path, err := p.fit(own, fold, g.Kernels[kernel], g.Options, g.Values, kept, spare)
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		fits[task] = path
		done++
		sched.Report(ctx, ratio(done, len(fits)))
		foldsDone[kernel]++
		if foldsDone[kernel] < count {
			return nil
		}
		paths := fits[kernel*count:][:count]
		for at := range cells {
			v, fault := p.validation(func(fold int) foldFit { return paths[fold][at] })
			finished(kernel, at, v, fault)
		}
		clear(paths)
		return nil
	})
}

// detail is what a validation has to keep of each row.
func (o Options) detail() detail {
	if o.Probability && !o.Balanced && o.Machine.Task() == Classification {
		return allPairs
	}
	return ownPairs
}
