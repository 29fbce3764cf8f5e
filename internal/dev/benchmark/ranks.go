package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/sched"
)

func (b *bench) rankTable(ctx context.Context) ([]row, error) {
	goals := []goal{{"Rank table, against `matrix_rank`", 2}, {"Rank table, against `matrix_rank(hermitian=True)`", 0}}
	return b.ranks(ctx, "matrix_rank", goals, analysis.RankKernels(), analysis.RankSizes(800))
}

func (b *bench) oneRank(ctx context.Context) ([]row, error) {
	goals := []goal{{"Rank of `" + rankKernel + "` at N = 4,000, against `eigvalsh`", 15}}
	return b.ranks(ctx, "eigvalsh", goals, []string{rankKernel}, []int{4000})
}

const rankKernel = "rbf(gamma=0.5)"

// ranks times every kernel at every one of the ascending sizes. Our time includes the
// kernel's values, and NumPy's does not. The answer is each kernel's last rank, and the sum of all.
func (b *bench) ranks(ctx context.Context, work string, goals []goal, specs []string, sizes []int) ([]row, error) {
	set, err := normal(sizes[len(sizes)-1], 2)
	if err != nil {
		return nil, err
	}
	t, kernels := b.task(work, set), make([]engine.Kernel, len(specs))
	t.Sizes = sizes
	for i, spec := range specs {
		if kernels[i], err = engine.ParseKernel(spec); err != nil {
			return nil, err
		}
		params := map[string]float64{}
		for _, p := range kernels[i].Params() {
			params[p.Name] = p.Value
		}
		t.Kernels = append(t.Kernels, peerKernel{kernels[i].Name(), params})
	}
	ours := func() ([]timing, error) {
		ranks, start := make([]int, len(kernels)*len(sizes)), time.Now()
		err := sched.Parallel(ctx, len(ranks), func(ctx context.Context, cell int) (err error) {
			n := sizes[len(sizes)-1-cell/len(kernels)] // the largest first, as in the rank command
			ranks[cell], err = engine.RankOf(ctx, kernels[cell%len(kernels)], set.Points().Head(n), 0)
			return err
		})
		took, sum := since(start), 0
		for _, rank := range ranks {
			sum += rank
		}
		answer := fmt.Sprint(ranks[0])
		if len(ranks) > 1 {
			answer = fmt.Sprintf("%v, sum of all %d", ranks[:len(kernels)], sum)
		}
		return slices.Repeat([]timing{{took, answer}}, len(goals)), err
	}
	return b.race(goals, ours, b.python.runner(ctx, "NumPy", t))
}
