package analysis

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// RankRequest asks for the ranks of some kernels on nested samples of a source.
type RankRequest struct {
	Source   experiment.Source
	Kernels  []engine.Kernel // with γ worked out, so that it is the same at every size
	Sizes    []int           // ascending
	Relative float64         // the tolerance; zero stands for N·ε
	Bits     int             // if not zero, the precision, which then sets the tolerance
	First    int             // the kernel to begin with
}

// RankCurve is one kernel's rank against N.
type RankCurve struct {
	Kernel  engine.Kernel
	Ceiling engine.Dimension
	Ranks   []Rank // for the first sizes, as far as they are known
	Err     error  // why the curve ends early
}

// RankCurves computes every rank at once, and stops at the first failure.
func (w *Workspace) RankCurves(ctx context.Context, r RankRequest) ([]RankCurve, error) {
	curves, err := w.emptyCurves(ctx, r)
	if err != nil {
		return nil, err
	}
	// The largest go first, so that no processor starts one when the others are done.
	place := func(cell int) (c *RankCurve, at int) {
		return &curves[cell%len(curves)], len(r.Sizes) - 1 - cell/len(curves)
	}
	weights := make([]float64, len(r.Sizes)*len(curves))
	for cell := range weights {
		c, at := place(cell)
		weights[cell] = float64(r.Sizes[at])
		if r.Bits != 0 {
			weights[cell] *= weights[cell]
		}
		c.Ranks = append(c.Ranks, Rank{})
	}
	report := sharedProgress(ctx, weights)
	return curves, sched.Parallel(ctx, len(weights), func(ctx context.Context, cell int) (err error) {
		c, at := place(cell)
		ctx = sched.WithProgress(ctx, func(done float64) { report(cell, done) })
		if c.Ranks[at], err = w.rankAsAsked(ctx, r, c.Kernel, r.Sizes[at]); err != nil {
			return fmt.Errorf("%s at N = %d: %w", c.Kernel, r.Sizes[at], err)
		}
		report(cell, 1)
		return nil
	})
}

// GrowRankCurves is RankCurves for a viewer: it goes from small sizes to large, passes the
// curves so far to show, and ends only that curve where a rank fails.
func (w *Workspace) GrowRankCurves(ctx context.Context, r RankRequest, show func([]RankCurve)) ([]RankCurve, error) {
	curves, err := w.emptyCurves(ctx, r)
	if err != nil {
		return nil, err
	}
	// The work grows about as fast as N.
	whole, done := 0.0, 0.0
	for _, n := range r.Sizes {
		whole += float64(n * len(curves))
	}
	for _, n := range r.Sizes {
		for turn := range curves {
			curves = slices.Clone(curves)
			c, stage := &curves[(r.First+turn)%len(curves)], sched.Stage(ctx, done/whole, (done+float64(n))/whole)
			done += float64(n)
			if c.Err != nil {
				continue
			}
			rank, err := w.rankAsAsked(stage, r, c.Kernel, n)
			if stopped := sched.Checkpoint(ctx); stopped != nil {
				return nil, stopped
			}
			c.Err = err
			if err == nil {
				c.Ranks = append(slices.Clip(c.Ranks), rank)
			}
			sched.Report(ctx, done/whole)
			// With the smallest sizes alone, a held key would show little but empty axes.
			if n >= min(r.Sizes[len(r.Sizes)-1]/2, 400) && (n > 400 || turn == len(curves)-1) {
				show(curves)
			}
		}
	}
	return curves, nil
}

func (w *Workspace) rankAsAsked(ctx context.Context, r RankRequest, k engine.Kernel, n int) (Rank, error) {
	if r.Bits != 0 {
		return w.RankInBits(ctx, r.Source.Resized(n), k.String(), r.Bits)
	}
	return w.Rank(ctx, r.Source, k.String(), n, r.Relative)
}

func (w *Workspace) emptyCurves(ctx context.Context, r RankRequest) ([]RankCurve, error) {
	curves := make([]RankCurve, len(r.Kernels))
	for i, k := range r.Kernels {
		ceiling, err := w.Dimension(ctx, r.Source, k)
		if err != nil {
			return nil, err
		}
		curves[i] = RankCurve{Kernel: k, Ceiling: ceiling}
	}
	return curves, nil
}

// Rank is a Gram matrix's size and numerical rank.
type Rank struct{ N, Rank int }

// Rank returns a kernel's rank on n of s's points, or on all if there are fewer. A larger
// sample extends a smaller one. Pass a resolved kernel, so that γ is the same at every size.
func (w *Workspace) Rank(ctx context.Context, s experiment.Source, kernel string, n int, relative float64) (Rank, error) {
	type key gramKey
	s = s.Resized(n)
	return Cached(ctx, w, s, key{s, kernel, relative}, func() (Rank, error) {
		k, d, err := w.Resolve(ctx, s, kernel)
		if err != nil {
			return Rank{}, err
		}
		rank, err := engine.RankOf(ctx, k, d.Train.Data(), relative)
		return Rank{d.Train.Len(), rank}, err
	})
}

// RankKernels are the kernels whose ranks are compared unless others are named.
func RankKernels() []string {
	return []string{"poly(degree=2)", "poly(degree=3)", "poly(degree=5)", "rbf(gamma=0.5)", "rbf(gamma=5)"}
}

// RankSizes returns up to five sizes that end at largest, each about twice the last.
// Past 3,200 they spread out, so that the first stays small.
func RankSizes(largest int) []int {
	ratio := 2
	if largest > 3200 {
		ratio = 5
	}
	sizes := []int{largest}
	for n := largest / ratio; len(sizes) < 5 && n >= 5; n /= ratio {
		sizes = append([]int{n}, sizes...)
	}
	return sizes
}

// sharedProgress returns a function by which parts that run at once, each with a weight, report to ctx.
func sharedProgress(ctx context.Context, weights []float64) func(part int, done float64) {
	var mu sync.Mutex
	parts, total := make([]float64, len(weights)), floats.Sum(weights)
	return func(part int, done float64) {
		mu.Lock()
		defer mu.Unlock()
		parts[part] = done
		sched.Report(ctx, floats.Dot(parts, weights)/total)
	}
}
