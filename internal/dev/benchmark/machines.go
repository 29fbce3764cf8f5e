package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
)

const friedmanGamma = 0.1

// friedman has standardised features.
func friedman(n int) (set datasets.Set) {
	random, x := rand.New(rand.NewPCG(1, 1)), datasets.Points{Dim: 10}
	for range n {
		row := friedmanRow(x.Dim)(random)
		x.Values, set.Target = append(x.Values, row[:x.Dim]...), append(set.Target, row[x.Dim])
	}
	return set.WithData(datasets.NewScaler(datasets.Standard, x).Apply(x))
}

// machineTask is work on Friedman's points, with the machine's parameters by our names.
func (b *bench) machineTask(work string, set datasets.Set, params ...engine.Param) task {
	t := b.task(work, set)
	t.Target, t.Gammas, t.Params = set.Target, []float64{friedmanGamma}, map[string]float64{}
	for _, p := range params {
		t.Params[p.Name] = p.Value
	}
	return t
}

func (b *bench) machineOptions(name string, params ...engine.Param) (engine.Options, error) {
	o := b.options()
	machine, known := engine.MachineNamed(name)
	if !known {
		return o, fmt.Errorf("there is no machine %q", name)
	}
	o.Machine, o.C, o.Params = machine, 0, params
	return o, nil
}

// peer is a program, and the function of peers.py that runs it.
type peer struct{ name, work string }

// fitMachine times one fit on n of Friedman's points.
func (b *bench) fitMachine(g goal, machine string, n int, params []engine.Param, peers ...peer) func(context.Context) ([]row, error) {
	return func(ctx context.Context) ([]row, error) {
		set := friedman(n)
		o, err := b.machineOptions(machine, params...)
		if err != nil {
			return nil, err
		}
		k, err := rbf(friedmanGamma)
		if err != nil {
			return nil, err
		}
		ours := func() ([]timing, error) {
			start := time.Now()
			result, err := engine.Fit(ctx, k, set, o)
			if err != nil {
				return nil, err
			}
			took := since(start)
			first, err := result.Model.PredictData(ctx, set.Points().Select([]int{0}))
			if err != nil {
				return nil, err
			}
			return []timing{{took, fmt.Sprintf("%d SV, f(x₁) = %.3f", len(result.Rows), first.Decision[0])}}, nil
		}
		var runners []runner
		for _, p := range peers {
			runners = append(runners, b.python.runner(ctx, p.name, b.machineTask(p.work, set, params...)))
		}
		return b.race([]goal{g}, ours, runners...)
	}
}

func (b *bench) machineTrials() []trial {
	svr := []engine.Param{{Name: "C", Value: cost}, {Name: "epsilon", Value: 0.5}}
	nu, lambda := []engine.Param{{Name: "nu", Value: 0.1}}, []engine.Param{{Name: "lambda", Value: 0.1}}
	return []trial{
		{"svr", b.fitMachine(goal{"SVR, 20,000 × 10", 4}, "svr", 20_000, svr, peer{"scikit-learn", "svr"}, peer{"oneDAL", "onedal_svr"})},
		{"oneclass", b.fitMachine(goal{"One class, 20,000 × 10", 4}, "oneclass", 20_000, nu, peer{"scikit-learn", "one_class"})},
		{"ridge", b.fitMachine(goal{"Ridge, 5,000 × 10", 2}, "ridge", 5000, lambda, peer{"KernelRidge", "ridge"})},
		{"pca", b.components},
	}
}

func (b *bench) components(ctx context.Context) ([]row, error) {
	set := friedman(5000)
	k, err := rbf(friedmanGamma)
	if err != nil {
		return nil, err
	}
	ours := func() ([]timing, error) {
		start := time.Now()
		found, err := engine.NewComponents(ctx, k, set.Points(), 3)
		if err != nil {
			return nil, err
		}
		return []timing{{since(start), fmt.Sprintf("eigenvalues sum to %.4f", floats.Sum(found.Eigenvalues))}}, nil
	}
	peer := b.python.runner(ctx, "KernelPCA", b.machineTask("components", set))
	return b.race([]goal{{"Three kernel principal components of 5,000 points", 2}}, ours, peer)
}
