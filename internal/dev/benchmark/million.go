package main

import (
	"context"
	"fmt"

	"kernellab/engine"
)

// The trials on a million points, each in a process of its own.
const (
	millionRank = "rank1m"
	millionFit  = "nystrom1m"
	million     = 1_000_000
)

func (b *bench) millionRank(ctx context.Context) ([]row, error) {
	return b.inChild(ctx, millionRank, "Rank of `"+rankKernel+"` at N = 1,000,000", func(footprint) (int64, string) { return 1e9, "1 GB" })
}

func (b *bench) millionFit(ctx context.Context) ([]row, error) {
	return b.inChild(ctx, millionFit, "Fit moons, 1,000,000 points, on 100 Nyström features", func(footprint) (int64, string) { return 1.5e9, "1.5 GB" })
}

// fitOfMillion fits on a million points, and tests on some more.
func (b *bench) fitOfMillion(ctx context.Context) (answer string, dataBytes int64, err error) {
	const heldOut = 20_000
	p, err := noisyMoons(million + heldOut)
	if err != nil {
		return "", 0, err
	}
	k, err := rbf(p.gamma)
	if err != nil {
		return "", 0, err
	}
	rows := make([]int, p.Len())
	for i := range rows {
		rows[i] = i
	}
	o, test := b.options(), p.Select(rows[million:])
	o.Approx = engine.Approximation{Method: engine.Nystrom, Size: 100}
	result, err := engine.Fit(ctx, k, p.Select(rows[:million]), o)
	if err != nil {
		return "", 0, err
	}
	predicted, err := result.Model.Predict(ctx, test.X)
	answer = fmt.Sprintf("%d centres, converged %t, %.2f%% of %d held out", len(result.Rows), result.Converged, 100*predicted.Accuracy(test.Y), heldOut)
	return answer, int64(8 * (len(p.X.Values) + len(p.Y))), err
}
