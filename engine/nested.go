package engine

import (
	"context"
	"fmt"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// Nested scores a whole search on rows that it never saw. The best cell's own score is too high,
// because the same rows chose it. Here each fold runs the search on its training rows alone, and
// the model that it chooses predicts the others. That takes about as long as one [Tune] for each fold.
func Nested(ctx context.Context, data datasets.Set, g Grid) (*Validation, error) {
	p, err := g.partition(data)
	if err != nil {
		return nil, err
	}
	fits := make([]foldFit, p.split.Folds)
	for fold := range fits {
		stage := sched.Stage(ctx, ratio(fold, len(fits)), ratio(fold+1, len(fits)))
		choice, err := g.searchWithin(stage, p, fold)
		if err != nil {
			return nil, fmt.Errorf("the search inside fold %d: %w", fold+1, err)
		}
		quiet := sched.WithProgress(ctx, nil)
		path, err := p.fit(quiet, fold, choice.Kernel, choice.Options, nil, g.Options.detail(), new(spareSolvers))
		if err != nil {
			return nil, err
		}
		fits[fold] = path[0]
	}
	return p.validation(func(fold int) foldFit { return fits[fold] })
}

func (g Grid) searchWithin(ctx context.Context, p *partition, fold int) (Choice, error) {
	release, err := sched.ReserveIfBudgeted(ctx, copyBytes(p.data.X), "a fold")
	if err != nil {
		return Choice{}, err
	}
	defer release()
	kept, _ := p.split.Rows(fold)
	train := p.data.Select(kept)
	g.Folds.K, g.Folds.Single = min(g.Folds.K, train.MaxFolds(g.Folds.Folding)), false
	cells, err := Tune(ctx, train, g)
	if err != nil {
		return Choice{}, err
	}
	return g.Choose(sched.WithProgress(ctx, nil), train, cells)
}
