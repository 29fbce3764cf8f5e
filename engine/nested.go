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
	g.Watch = nil
	fits := make([]foldFit, p.split.Folds)
	// The rounds of one quick search leave processors idle, which the others can use.
	err = sched.InParts(ctx, len(fits), func(own context.Context, fold int) error {
		const searching = 0.95
		choice, err := g.searchWithin(sched.Stage(own, 0, searching), p, fold)
		if err != nil {
			return fmt.Errorf("the search inside fold %d: %w", fold+1, err)
		}
		path, err := p.fit(sched.Stage(own, searching, 1), fold, choice.Kernel, choice.Options, nil, g.Options.detail(), new(spareSolvers))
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

func (g Grid) searchWithin(ctx context.Context, p *partition, fold int) (Choice, error) {
	release, err := sched.ReserveIfBudgeted(ctx, copyBytes(p.data.X), "a fold")
	if err != nil {
		return Choice{}, err
	}
	defer release()
	kept, _ := p.split.Rows(fold)
	train := p.data.Select(kept)
	g.Folds.K, g.Folds.Single = min(g.Folds.K, train.MaxFolds(g.Folds.Folding)), false
	_, choice, err := g.Search(ctx, train)
	return choice, err
}
