package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// Folds says how to cross-validate. The folds are stratified, fixed by the seed, and keep each of a set's Groups whole.
type Folds struct {
	K       int // default 5, or the number of rows or groups if that is smaller
	Seed    uint64
	Scaling datasets.Scaling // fitted inside each fold, on its training rows; default none
	// Fill lets the points have gaps (NaN). Each fold fills them with the medians of its training rows.
	Fill bool
}

// Validation has each row's answer from the model of the fold that left it out.
type Validation struct {
	Evaluation
	Fold      []int // of each row
	Folds     int
	Converged bool // in every fold
}

// Spread returns the standard deviation of a score over the folds in which it has a meaning.
func (v *Validation) Spread(s Score) float64 {
	var scores []float64
	for _, rows := range rowsByFold(v.Fold, v.Folds) {
		part := v.withRows(len(rows))
		for at, i := range rows {
			part.copyRow(at, &v.Evaluation, i)
		}
		if score := part.Score(s); !math.IsNaN(score) {
			scores = append(scores, score)
		}
	}
	switch len(scores) {
	case 0:
		return math.NaN()
	case 1:
		return 0
	}
	return stat.PopStdDev(scores, nil)
}

// Validate cross-validates one kernel on unscaled data.
func Validate(ctx context.Context, k Kernel, data datasets.Set, folds Folds, o Options) (*Validation, error) {
	values, err := o.values()
	if err != nil {
		return nil, err
	}
	var only outcome
	g := Grid{Kernels: []Kernel{k}, Cs: values[:1], Folds: folds, Options: o}
	if err := crossValidate(ctx, data, g, true, func(_ int, done []outcome) { only = done[0] }); err != nil {
		return nil, err
	}
	if only.err != nil {
		return nil, only.err
	}
	return only.validation, nil
}

// CrossValidate returns the classes of [Validate].
func CrossValidate(ctx context.Context, k Kernel, data datasets.Set, folds Folds, o Options) ([]int, error) {
	v, err := Validate(ctx, k, data, folds, o)
	if err != nil {
		return nil, err
	}
	return v.Class, nil
}

// partition is the folds of one set.
type partition struct {
	data   datasets.Set
	folds  Folds
	foldOf []int
	held   [][]int // the rows of each fold
}

func newPartition(data datasets.Set, folds Folds) (*partition, error) {
	most, unit := data.MaxFolds(), "rows"
	if data.Groups != nil {
		unit = "groups"
	}
	count := cmp.Or(folds.K, min(5, most))
	if count < 2 || count > most {
		return nil, fmt.Errorf("cross-validation needs from 2 folds to one for each of the %d %s, not %d", most, unit, count)
	}
	foldOf := data.Folds(count, folds.Seed)
	return &partition{data, folds, foldOf, rowsByFold(foldOf, count)}, nil
}

func rowsByFold(foldOf []int, count int) [][]int {
	rows := make([][]int, count)
	for i, fold := range foldOf {
		rows[fold] = append(rows[fold], i)
	}
	return rows
}

// kept returns a fold's training rows.
func (p *partition) kept(fold int) []int {
	rows := make([]int, 0, len(p.foldOf)-len(p.held[fold]))
	for i, f := range p.foldOf {
		if f != fold {
			rows = append(rows, i)
		}
	}
	return rows
}

// scaled learns the filling and scaling from train alone, and applies them.
func (f Folds) scaled(train datasets.Set) (datasets.Set, datasets.Scaler, error) {
	scaler, err := datasets.FitDataScaler(cmp.Or(f.Scaling, datasets.NoScaling), f.Fill, train.Data())
	if err == nil {
		train, err = transformed(train, scaler)
	}
	return train, scaler, err
}

func transformed(s datasets.Set, scaler datasets.Scaler) (datasets.Set, error) {
	data, err := scaler.TransformData(s.Data(), datasets.Limits{})
	if err != nil {
		return s, err
	}
	return s.WithData(data), nil
}

// foldFit is what one model of a fold says about the rows that it did not see.
type foldFit struct {
	evaluation *Evaluation
	converged  bool
	err        error // a fault of the kernel
}

// fit returns a fold's answer for each value of the path.
func (p *partition) fit(ctx context.Context, fold int, k Kernel, o Options, path []float64, withPairs bool, spare *spareSolvers) ([]foldFit, error) {
	release, err := sched.ReserveIfBudgeted(ctx, 2*copyBytes(p.data.Data()), "a fold") // its rows, and those scaled
	if err != nil {
		return nil, err
	}
	defer release()
	kept := p.kept(fold)
	train, scaler, err := p.folds.scaled(p.data.Select(kept))
	if err != nil {
		return nil, err
	}
	results, err := fitUnjudged(ctx, k, train, o, path, spare)
	if bad, ok := errors.AsType[*asymmetryError](err); ok {
		bad.Rows = [2]int{kept[bad.Rows[0]], kept[bad.Rows[1]]}
	}
	if isKernelFault(err) {
		return slices.Repeat([]foldFit{{err: locate(err, train, kept)}}, len(path)), nil
	}
	if err != nil {
		return nil, err
	}
	test, err := transformed(p.data.Select(p.held[fold]), scaler)
	if err != nil {
		return nil, err
	}
	background := backgroundOf(o.Machine, train.Data(), test.Len(), uint64(fold))
	fits := make([]foldFit, len(path))
	for at, r := range results {
		if at > 0 && r == results[at-1] {
			fits[at] = fits[at-1]
			continue
		}
		fits[at] = foldFit{converged: r.Converged, err: r.failure}
		if r.failure != nil {
			continue
		}
		r.Model.setSupport(train.Data().Subset(r.Rows))
		fits[at].evaluation, fits[at].err = r.Model.evaluate(ctx, test, withPairs, background)
		r.Model = nil // so that only one copy of the support vectors lives at a time
		if err := fits[at].err; err != nil && !isKernelFault(err) {
			return nil, err
		}
	}
	return fits, nil
}

// outcome gathers the folds of one cell.
type outcome struct {
	validation *Validation
	err        error // of the first fold that failed
	failedFold int
}

func (o *outcome) add(p *partition, fold int, fit foldFit) {
	if fit.err != nil {
		if o.err == nil || fold < o.failedFold {
			o.err, o.failedFold = fit.err, fold
		}
		return
	}
	if o.validation == nil {
		o.validation = &Validation{Evaluation: *fit.evaluation.withRows(len(p.foldOf)), Fold: p.foldOf, Folds: len(p.held), Converged: true}
	}
	o.validation.Converged = o.validation.Converged && fit.converged
	for at, i := range p.held[fold] {
		o.validation.copyRow(i, fit.evaluation, at)
	}
}

// crossValidate calls finished with each kernel's outcomes, one for each of g.Cs, as soon as all its folds are done.
func crossValidate(ctx context.Context, data datasets.Set, g Grid, withPairs bool, finished func(kernel int, done []outcome)) error {
	g.Options.Trace = nil
	if err := g.check(data); err != nil {
		return err
	}
	p, err := newPartition(g.Options.Machine.relevant(data), g.Folds)
	if err != nil {
		return err
	}
	perCell := evaluationBytes(data.Len(), 1)
	if withPairs {
		perCell = evaluationBytes(data.Len(), len(data.Classes))
	}
	release, err := sched.ReserveIfBudgeted(ctx, 2*perCell*int64(len(g.Cs)), "the decision values")
	if err != nil {
		return err
	}
	defer release()

	var mu sync.Mutex
	count, spare := len(p.held), new(spareSolvers)
	outcomes, foldsDone := make([][]outcome, len(g.Kernels)), make([]int, len(g.Kernels))
	done, tasks := 0, len(g.Kernels)*count
	return sched.Parallel(sched.WithProgress(ctx, nil), tasks, func(own context.Context, task int) error {
		kernel, fold := task/count, task%count
		fits, err := p.fit(own, fold, g.Kernels[kernel], g.Options, g.Cs, withPairs, spare)
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		if outcomes[kernel] == nil {
			outcomes[kernel] = make([]outcome, len(fits))
		}
		for at, fit := range fits {
			outcomes[kernel][at].add(p, fold, fit)
		}
		foldsDone[kernel]++
		if foldsDone[kernel] == count {
			finished(kernel, outcomes[kernel])
			outcomes[kernel] = nil
		}
		done++
		sched.Report(ctx, float64(done)/float64(tasks))
		return nil
	})
}
