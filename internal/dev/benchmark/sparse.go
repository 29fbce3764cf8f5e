package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"kernellab/datasets"
	"kernellab/engine"
)

// sparseRows is compressed sparse rows, as SciPy takes them.
type sparseRows struct {
	Starts  []int     `json:"starts"`
	Indices []int32   `json:"indices"`
	Values  []float64 `json:"values"`
}

func (b *bench) loadSparse(name string) (datasets.Set, datasets.Sparse, error) {
	f, err := os.Open(filepath.Join(b.data, name))
	if err != nil {
		return datasets.Set{}, datasets.Sparse{}, fmt.Errorf("--data must name the folder that holds %s: %w", name, err)
	}
	defer func() { _ = f.Close() }() // nothing was written
	t, err := datasets.Read(f, datasets.ReadOptions{Allow: datasets.AllowSparse})
	if err != nil {
		return datasets.Set{}, datasets.Sparse{}, fmt.Errorf("%s: %w", name, err)
	}
	x, ok := t.X.(datasets.Sparse)
	if !ok {
		return t.Set, x, errors.New(name + " is not sparse")
	}
	return t.Set, x, nil
}

// sparseText fits and predicts tf-idf rows, with an RBF and with the linear kernel.
func (b *bench) sparseText(ctx context.Context) ([]row, error) {
	set, x, err := b.loadSparse("sms.svm.gz")
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, c := range []struct {
		kernel string
		cost   float64
	}{{"rbf(gamma=1)", 10}, {"linear", 1}} {
		k, err := engine.ParseKernel(c.kernel)
		if err != nil {
			return nil, err
		}
		o := b.options()
		o.C = c.cost
		peer := func(name, work string) runner {
			t := b.task(work, set)
			t.Sparse, t.Dim = &sparseRows{x.Starts, x.Indices, x.Values}, x.Dim
			t.Values, t.Gammas, t.Kernel = []float64{c.cost}, []float64{1}, k.Name()
			return b.python.runner(ctx, name, t)
		}
		title := fmt.Sprintf("sms, %s, C = %g", k, c.cost)
		ours := func() ([]timing, error) { return fitAndPredictData(ctx, k, set, o) }
		more, err := b.race([]goal{{"Fit " + title, 3}, {"Predict " + title, 3}},
			ours, peer("scikit-learn", "scikit_learn"), peer("oneDAL", "onedal"))
		rows = append(rows, more...)
		if err == nil && k.Name() == "linear" {
			// LIBLINEAR penalises the bias too, so its problem is another, and sets no target.
			more, err = b.race([]goal{{"Fit " + title + ", beside LIBLINEAR", 0}}, ours, peer("LIBLINEAR", "liblinear"))
			rows = append(rows, more...)
		}
		if err != nil {
			return rows, err
		}
	}
	return rows, nil
}

func fitAndPredictData(ctx context.Context, k engine.Kernel, set datasets.Set, o engine.Options) ([]timing, error) {
	start := time.Now()
	result, err := engine.Fit(ctx, k, set, o)
	if err != nil {
		return nil, err
	}
	fit := timing{since(start), fmt.Sprint(len(result.Rows), " SV")}
	if !result.Converged {
		fit.Answer += ", not converged"
	}
	start = time.Now()
	predicted, err := result.Model.PredictData(ctx, set.Data())
	return []timing{fit, {since(start), percent(predicted.Accuracy(set.Y))}}, err
}
