package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// partition is the folds of one set.
type partition struct {
	data     datasets.Set
	folds    Folds
	split    datasets.Split
	balanced bool
	// rows lists the scored rows, ascending, and places where each comes when the folds are laid end to end.
	rows, places []int
	lengths      []foldLengths
}

// foldLengths is what ard learns from one fold's training rows. All the cells of a search share it.
type foldLengths struct {
	mu      sync.Mutex
	learned *Learned
}

// learn gives k the fold's own lengths, in place of any that other rows gave it.
func (f *foldLengths) learn(ctx context.Context, k Kernel, train datasets.Set) (Kernel, error) {
	if !k.HasLengths() {
		return k, nil
	}
	err := sched.Wait(ctx, f.mu.Lock)
	defer f.mu.Unlock()
	if err == nil && f.learned == nil {
		var learned Learned
		if learned, err = findLengths(ctx, train, false); err == nil {
			f.learned = &learned
		}
	}
	if err != nil {
		return k, err
	}
	return k.WithLearned(*f.learned), nil
}

// partition checks the search, and splits its data.
func (g Grid) partition(data datasets.Set) (*partition, error) {
	if err := g.check(data); err != nil {
		return nil, err
	}
	p := &partition{data: g.Options.Machine.scored(data), folds: g.Folds, balanced: g.Options.Balanced}
	var err error
	if p.split, err = g.Folds.split(p.data); err != nil {
		return nil, err
	}
	p.lengths = make([]foldLengths, p.split.Folds)
	p.layOut()
	return p, nil
}

// first returns a partition in which only the first folds are scored. It joins their answers, and does not fit.
func (p *partition) first(folds int) *partition {
	part := &partition{data: p.data, balanced: p.balanced}
	part.split = datasets.Split{Folding: p.split.Folding, Folds: folds, Fold: slices.Clone(p.split.Fold)}
	for i, fold := range part.split.Fold {
		if fold >= folds {
			part.split.Fold[i] = -1
		}
	}
	part.layOut()
	return part
}

func (p *partition) layOut() {
	next := make([]int, p.split.Folds+1) // first each fold's size, then its next place
	for i, fold := range p.split.Fold {
		if fold >= 0 {
			p.rows = append(p.rows, i)
			next[fold+1]++
		}
	}
	for fold := range p.split.Folds {
		next[fold+1] += next[fold]
	}
	for _, i := range p.rows {
		p.places = append(p.places, next[p.split.Fold[i]])
		next[p.split.Fold[i]]++
	}
}

// scaled learns the filling and scaling from train alone, and applies them. It may overwrite train, which must be a copy.
func (f Folds) scaled(train datasets.Set) (datasets.Set, datasets.Scaler, error) {
	scaler, err := train.FitScaler(cmp.Or(f.Scaling, datasets.NoScaling), f.Fill)
	if err == nil {
		train, err = transformed(train, scaler)
	}
	return train, scaler, err
}

func transformed(s datasets.Set, scaler datasets.Scaler) (_ datasets.Set, err error) {
	s.X, err = scaler.TransformCopy(s.X, datasets.Limits{})
	return s, err
}

// foldFit is what one model of a fold says about the rows that it did not see.
type foldFit struct {
	evaluation *Evaluation
	converged  bool
	err        error // a fault of the kernel
}

// fit returns a fold's answer for each value of the path.
func (p *partition) fit(
	ctx context.Context, fold int, k Kernel, o Options, path []float64, detail detail, spare *spareSolvers,
) ([]foldFit, error) {
	release, err := sched.ReserveIfBudgeted(ctx, 2*copyBytes(p.data.X), "a fold") // its rows, and those scaled
	if err != nil {
		return nil, err
	}
	defer release()
	kept, scored := p.split.Rows(fold)
	train, scaler, err := p.folds.scaled(o.Machine.relevant(p.data.Select(kept)))
	if err != nil {
		return nil, err
	}
	o.Trace, o.scoredOnly = nil, true
	var results []*Result
	if k, err = p.lengths[fold].learn(sched.WithProgress(ctx, nil), k, train); err == nil {
		results, err = fitUnjudged(sched.Stage(ctx, 0, 0.9), k.InUnits(scaler), train, o, path, spare)
	}
	if bad, ok := errors.AsType[*asymmetryError](err); ok {
		bad.Rows = [2]int{kept[bad.Rows[0]], kept[bad.Rows[1]]}
	}
	if isKernelFault(err) {
		return slices.Repeat([]foldFit{{err: locate(err, train, kept)}}, max(len(path), 1)), nil
	}
	if err != nil {
		return nil, err
	}
	test, err := transformed(p.data.Select(scored), scaler)
	if err != nil {
		return nil, err
	}
	together, err := evaluateTogether(ctx, results, test)
	if err != nil {
		return nil, err
	}
	fits := make([]foldFit, len(results))
	for at, r := range results {
		if at > 0 && r == results[at-1] {
			fits[at] = fits[at-1]
			continue
		}
		fits[at] = foldFit{converged: r.Converged, err: r.failure}
		if r.failure != nil {
			continue
		}
		answers, err := together[r], error(nil)
		if answers == nil {
			r.complete()
			answers, err = r.Model.evaluate(sched.WithProgress(ctx, nil), test, detail)
		}
		r.Model = nil // so that only one copy of the support vectors lives at a time
		switch {
		case isKernelFault(err):
			fits[at].err = err
		case err != nil:
			return nil, err
		case p.split.Folding == datasets.Forward || p.split.Folds == 1:
			fits[at].evaluation = answers.Against(train, test, p.split.Folding)
		default: // every row is scored, so the baseline can come from them all
			fits[at].evaluation = answers
		}
	}
	return fits, nil
}

// evaluateTogether computes each kernel value once for the regressions of a path that give a weight to the same rows.
// It returns nothing for other results, or if the kernel is at fault. Each is then evaluated by itself.
func evaluateTogether(ctx context.Context, results []*Result, test datasets.Set) (map[*Result]*Evaluation, error) {
	alike := slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r.failure != nil })
	differs := func(r *Result) bool {
		return r.Model.Machine.Task() != Regression || len(r.Rows) == 0 || r.Model.Kernel.linear() || !slices.Equal(r.Rows, alike[0].Rows)
	}
	if len(alike) < 2 || slices.ContainsFunc(alike, differs) {
		return nil, nil
	}
	source, err := newCrossSource(ctx, alike[0].Model.Kernel, alike[0].train.Subset(alike[0].Rows), test.X)
	if err != nil {
		return nil, unlessKernelFault(err)
	}
	var coef []float64
	for _, r := range alike {
		coef = append(coef, r.Model.Coef...)
	}
	sums := make([]float64, test.Len()*len(alike))
	if err := multiplyRows(ctx, source, coef, sums); err != nil {
		return nil, unlessKernelFault(err)
	}
	answers := map[*Result]*Evaluation{}
	for at, r := range alike {
		answers[r] = &Evaluation{Target: test.Target, machine: r.Model.Machine}
		for i := range test.Len() {
			answers[r].Decision = append(answers[r].Decision, sums[i*len(alike)+at]+r.Model.Bias[0])
		}
	}
	return answers, nil
}

// validation joins the folds of one cell. It fails as the first fold that failed.
func (p *partition) validation(fits []foldFit) (*Validation, error) {
	v := &Validation{Split: p.split, Rows: p.rows, Converged: true, balanced: p.balanced}
	for _, fit := range fits[:p.split.Folds] {
		if fit.err != nil {
			return nil, fit.err
		}
		v.parts, v.Converged = append(v.parts, fit.evaluation), v.Converged && fit.converged
	}
	v.Evaluation = *Join(v.parts...).Select(p.places)
	if v.pairs != nil {
		curves := v.curves()
		for _, e := range append(slices.Clip(v.parts), &v.Evaluation) {
			e.calibrate(curves, !v.balanced)
		}
	}
	return v, nil
}
