package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"kernellab/datasets"
	"kernellab/internal/sched"
)

// Folds says how to cross-validate. The folds are stratified, and fixed by the seed.
type Folds struct {
	K       int // default 5, or the number of points if that is smaller
	Seed    uint64
	Scaling datasets.Scaling // fitted inside each fold, on its training rows; default none
}

// Cell is the cross-validation of one kernel at one C.
type Cell struct {
	Kernel    Kernel
	C         float64
	Accuracy  float64 // over every row, each predicted by the model that did not see it
	Converged bool    // in every fold
	// Err is why this kernel could not be fitted, such as an overflow. The accuracy is then zero.
	Err error
}

// Tune cross-validates every cell of the grid on unscaled data, and returns the cells by kernel, then by C.
// It fails only if no kernel can be fitted.
func Tune(ctx context.Context, data datasets.Set, g Grid) ([][]Cell, error) {
	if len(g.Kernels) == 0 || len(g.Cs) == 0 || !slices.IsSorted(g.Cs) {
		return nil, errors.New("a grid needs a kernel, and values of C in ascending order")
	}
	g.Options.MaxIterations = cmp.Or(g.Options.MaxIterations, max(100_000, 100*data.Len()))
	cells := make([][]Cell, len(g.Kernels))
	err := validate(ctx, data, g, func(kernel int, v *validation) {
		for c, predicted := range v.predicted {
			cell := Cell{Kernel: g.Kernels[kernel], C: g.Cs[c], Err: v.err}
			if v.err == nil {
				cell.Accuracy, cell.Converged = Prediction{Class: predicted}.Accuracy(data.Y), !v.unconverged[c]
			}
			cells[kernel] = append(cells[kernel], cell)
		}
	})
	if err == nil && !slices.ContainsFunc(cells, func(row []Cell) bool { return row[0].Err == nil }) {
		err = cells[0][0].Err
	}
	return cells, err
}

// Best returns the place of the most accurate cell, skipping kernels that have none yet. Among
// equals it takes the one with the most accurate neighbours, which lies inside a plateau and
// not on its edge; then the earliest kernel and the smallest C.
func Best(cells [][]Cell) (kernel, c int) {
	best := [2]float64{-1}
	for i, row := range cells {
		for j, cell := range row {
			around := 0.0
			for _, step := range [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
				if a, b := i+step[0], j+step[1]; a >= 0 && a < len(cells) && b >= 0 && b < len(cells[a]) {
					around += cells[a][b].Accuracy
				}
			}
			if score := [2]float64{cell.Accuracy, significant(around, 12)}; cell.Err == nil && slices.Compare(score[:], best[:]) > 0 {
				best, kernel, c = score, i, j
			}
		}
	}
	return kernel, c
}

// CrossValidate returns each row's class as predicted by the model of the fold that left it out.
func CrossValidate(ctx context.Context, k Kernel, data datasets.Set, folds Folds, o Options) ([]int, error) {
	var v *validation
	values, err := o.values()
	if err != nil {
		return nil, err
	}
	g := Grid{Kernels: []Kernel{k}, Cs: values[:1], Folds: folds, Options: o}
	if err := validate(ctx, data, g, func(_ int, done *validation) { v = done }); err != nil {
		return nil, err
	}
	return v.predicted[0], v.err
}

// validation gathers one kernel's folds.
type validation struct {
	predicted   [][]int // by C, then by row
	unconverged []bool
	folds       int
	err         error // of the first fold that failed
	failedFold  int
}

func validate(ctx context.Context, data datasets.Set, g Grid, finished func(kernel int, v *validation)) error {
	g.Options.Trace = nil
	if err := g.check(data); err != nil {
		return err
	}
	count := cmp.Or(g.Folds.K, min(5, data.Len()))
	if count < 2 || count > data.Len() {
		return fmt.Errorf("cross-validation needs from 2 folds to one for each of the %d rows, not %d", data.Len(), count)
	}
	foldOf, spare := data.Folds(count, g.Folds.Seed), new(sync.Pool)
	var mu sync.Mutex
	running, done, tasks := map[int]*validation{}, 0, len(g.Kernels)*count
	return sched.Parallel(sched.WithProgress(ctx, nil), tasks, func(own context.Context, task int) error {
		kernel := task / count
		held, results, predicted, err := runFold(own, g.Kernels[kernel], data, g, foldOf, task%count, spare)
		if err != nil && !isKernelFault(err) {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		v := running[kernel]
		if v == nil {
			v = &validation{unconverged: make([]bool, len(g.Cs))}
			for range g.Cs {
				v.predicted = append(v.predicted, make([]int, data.Len()))
			}
			running[kernel] = v
		}
		if fold := task % count; err != nil && (v.err == nil || fold < v.failedFold) {
			v.err, v.failedFold = err, fold
		}
		for c, classes := range predicted {
			v.unconverged[c] = v.unconverged[c] || !results[c].Converged
			for i, class := range classes {
				v.predicted[c][held[i]] = class
			}
		}
		if v.folds++; v.folds == count {
			finished(kernel, v)
			delete(running, kernel)
		}
		done++
		sched.Report(ctx, float64(done)/float64(tasks))
		return nil
	})
}

func runFold(ctx context.Context, k Kernel, data datasets.Set, g Grid, foldOf []int, fold int, spare *sync.Pool) (held []int, results []*Result, predicted [][]int, err error) {
	release, err := sched.ReserveIfBudgeted(ctx, 2*int64(data.Data().Bytes()), "a fold") // its rows, and those scaled
	if err != nil {
		return nil, nil, nil, err
	}
	defer release()
	var kept []int
	for row, f := range foldOf {
		if f == fold {
			held = append(held, row)
		} else {
			kept = append(kept, row)
		}
	}
	train := data.Select(kept)
	scaler := datasets.NewScaler(cmp.Or(g.Folds.Scaling, datasets.NoScaling), train.X)
	train.X = scaler.Apply(train.X)
	k, source, err := newGramSource(k, train.Data())
	if err == nil && !source.shape().symmetric {
		_, err = judge(ctx, k, source, train)
	}
	if err == nil {
		results, err = fitPath(ctx, k, source, train, g.Options, g.Cs, spare)
	}
	if bad, ok := errors.AsType[*asymmetryError](err); ok {
		bad.Rows = [2]int{kept[bad.Rows[0]], kept[bad.Rows[1]]}
	}
	if err != nil {
		return nil, nil, nil, locate(err, train, kept)
	}
	test := data.Select(held)
	test.X = scaler.Apply(test.X)
	for _, r := range results {
		r.Model.setSupport(train.Data().Subset(r.Rows))
		p, err := r.Model.predict(ctx, test.Data())
		r.Model = nil // so that only one copy of the support vectors lives at a time
		if err != nil {
			return nil, nil, nil, err
		}
		predicted = append(predicted, p.Class)
	}
	return held, results, predicted, nil
}
