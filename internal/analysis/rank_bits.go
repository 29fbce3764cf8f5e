package analysis

import (
	"context"
	"slices"

	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// RankInBits returns a kernel's rank on all of s's training points, as numbers with that many bits would give it.
func (w *Workspace) RankInBits(ctx context.Context, s experiment.Source, kernel string, bits int) (Rank, error) {
	return w.rankInBits(ctx, s, kernel, bits, bits)
}

// rankInBits takes the rank from a factorisation with depth bits, which serves every lower precision too.
func (w *Workspace) rankInBits(ctx context.Context, s experiment.Source, kernel string, bits, depth int) (Rank, error) {
	type rankKey struct {
		source experiment.Source
		kernel string
		bits   int
	}
	type factorsKey rankKey
	return Cached(ctx, w, s, rankKey{s, kernel, bits}, func() (Rank, error) {
		k, d, err := w.Resolve(ctx, s, kernel)
		if err != nil {
			return Rank{}, err
		}
		gram, err := Cached(ctx, w, s, factorsKey{s, kernel, depth}, func() (*engine.PreciseGram, error) {
			return engine.NewPreciseGram(ctx, k, d.Train.Data(), depth)
		})
		if err != nil {
			return Rank{}, err
		}
		rank, err := gram.Rank(ctx, bits)
		return Rank{d.Train.Len(), rank}, err
	})
}

// GrowBitsCurves returns the ranks of r's kernels on all of its source's points, at each of some
// ascending precisions. It passes the curves so far to show, and ends only that curve where a rank fails.
func (w *Workspace) GrowBitsCurves(ctx context.Context, r RankRequest, precisions []int, show func([]RankCurve)) ([]RankCurve, error) {
	curves, err := w.emptyCurves(ctx, r)
	if err != nil {
		return nil, err
	}
	for turn := range curves {
		curves = slices.Clone(curves)
		c := &curves[(r.First+turn)%len(curves)]
		stage := sched.Stage(ctx, float64(turn)/float64(len(curves)), float64(turn+1)/float64(len(curves)))
		c.Ranks, c.Err = w.ranksByBits(stage, r.Source, c.Kernel.String(), precisions)
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		sched.Report(stage, 1)
		show(curves)
	}
	return curves, nil
}

// ranksByBits factorises for the most bits there are, so that a viewer's next step needs only a count.
func (w *Workspace) ranksByBits(ctx context.Context, s experiment.Source, kernel string, precisions []int) (ranks []Rank, err error) {
	var rank Rank
	for i, bits := range precisions {
		// More bits never lower a rank.
		if i == 0 || rank.Rank < rank.N {
			if rank, err = w.rankInBits(ctx, s, kernel, bits, engine.MaxBits); err != nil {
				return ranks, err
			}
		}
		ranks = append(ranks, rank)
	}
	return ranks, nil
}
