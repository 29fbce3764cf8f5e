package experiment

import (
	"context"

	"kernellab/engine"
)

// Spectrum is the spectrum of an experiment's Gram matrix.
type Spectrum struct {
	*engine.Spectrum
	Kernel    engine.Kernel // with γ worked out
	Dimension engine.Dimension
}

// Bytes is for the cache.
func (s *Spectrum) Bytes() int { return 8 * (len(s.Eigenvalues) + len(s.Witness)) }

type gramKey struct {
	source   Source
	kernel   string
	relative float64
}

// Spectrum analyses a kernel on s's training points. A relative tolerance of zero stands for N·ε.
func (b *Bench) Spectrum(ctx context.Context, s Source, kernel string, relative float64) (*Spectrum, error) {
	return Cached(ctx, b, s, gramKey{s, kernel, relative}, func() (*Spectrum, error) {
		k, d, err := b.Resolve(ctx, s, kernel)
		if err != nil {
			return nil, err
		}
		spectrum, err := engine.NewSpectrum(ctx, k, d.Train.X, relative)
		return &Spectrum{spectrum, k, k.Dimension(d.Train.X.Dim)}, err
	})
}

// Resolve returns a kernel with γ worked out from s's training points, and those points.
func (b *Bench) Resolve(ctx context.Context, s Source, kernel string) (engine.Kernel, *Data, error) {
	k, d, err := b.Kernel(ctx, Experiment{Source: s, Kernel: kernel})
	if err == nil {
		k, err = k.Resolve(d.Train.X)
	}
	return k, d, err
}

// Rank is a Gram matrix's size and numerical rank.
type Rank struct{ N, Rank int }

// Bytes is for the cache.
func (Rank) Bytes() int { return 16 }

// Rank returns a kernel's rank on n of s's points, or on all if there are fewer. A larger
// sample extends a smaller one. Pass a resolved kernel, so that γ is the same at every size.
func (b *Bench) Rank(ctx context.Context, s Source, kernel string, n int, relative float64) (Rank, error) {
	type key gramKey
	s = s.Resized(n)
	return Cached(ctx, b, s, key{s, kernel, relative}, func() (Rank, error) {
		k, d, err := b.Resolve(ctx, s, kernel)
		if err != nil {
			return Rank{}, err
		}
		rank, err := engine.Rank(ctx, k, d.Train.X, relative)
		return Rank{d.Train.Len(), rank}, err
	})
}

// Resized returns s with n training points and nothing else: no held-out points and no edits.
func (s Source) Resized(n int) Source {
	s.N, s.HeldOut, s.Edits = n, 0, ""
	return s
}

// Normal returns the source of standard-normal points.
func Normal(n, dim int, seed uint64) Source {
	return Source{Data: "normal", N: n, Dim: dim, Seed: seed, Scale: "auto"}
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
