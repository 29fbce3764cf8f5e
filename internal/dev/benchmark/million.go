package main

import (
	"context"
	"fmt"
	"slices"

	"kernellab/engine"
)

// The trials on a million points, each in a process of its own.
const (
	millionRank = "rank1m"
	millionFit  = "nystrom1m"
	million     = 1_000_000

	millionFeatures, heldOut = 100, 20_000
)

func (b *bench) millionRank(ctx context.Context) ([]row, error) {
	return b.inChild(ctx, millionRank, "Rank of `"+rankKernel+"` at N = 1,000,000", func(footprint) (int64, string) { return 1e9, "1 GB" })
}

// millionFit times the peer once, since that takes minutes.
func (b *bench) millionFit(ctx context.Context) ([]row, error) {
	const target = 10
	const title = "Fit moons, 1,000,000 points, on 100 Nyström features"
	rows, err := b.inChild(ctx, millionFit, title, func(footprint) (int64, string) { return 1.5e9, "1.5 GB" })
	if err != nil || slices.Contains(b.skipped, "LinearSVC") {
		return rows, err
	}
	p, err := noisyMoons(million + heldOut)
	if err != nil {
		return rows, err
	}
	t := b.task("nystrom", p.Set)
	t.Gammas, t.Sizes = []float64{p.gamma}, []int{million, millionFeatures}
	peer, err := b.python.do(ctx, t)
	if err != nil {
		return rows, err
	}
	r := &rows[0]
	ratio := peer[0].Seconds / r.took
	r.peers, r.answers = "LinearSVC "+seconds(peer[0].Seconds), r.answers+"; LinearSVC "+peer[0].Answer
	r.ratio, r.target, r.met = fmt.Sprintf("%.2f×, %s", ratio, r.ratio), fmt.Sprintf("%d×, %s", target, r.target), r.met && ratio >= target
	return rows, nil
}

// fitOfMillion fits on a million points, and tests on some more.
func (b *bench) fitOfMillion(ctx context.Context) (answer string, dataBytes int64, err error) {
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
	o.Approx = engine.Approximation{Method: engine.Nystrom, Size: millionFeatures}
	result, err := engine.Fit(ctx, k, p.Select(rows[:million]), o)
	if err != nil {
		return "", 0, err
	}
	predicted, err := result.Model.PredictData(ctx, test.Points())
	answer = fmt.Sprintf("%d centres, converged %t, %.2f%% of %d held out",
		len(result.Rows), result.Converged, 100*predicted.Accuracy(test.Y), heldOut)
	return answer, int64(8 * (len(p.Points().Values) + len(p.Y))), err
}
