package engine

import (
	"context"
	"fmt"
	"math"

	"kernellab/datasets"
	"kernellab/engine/internal/bigfloat"
	"kernellab/engine/internal/graded"
	"kernellab/internal/base/sched"
)

// The limits of [NewPreciseGram].
const (
	MinBits       = 24
	MaxBits       = 256
	MaxBitsPoints = 400
)

// CheckBits refuses a precision that [NewPreciseGram] does not offer.
func CheckBits(bits int) error {
	if bits < MinBits || bits > MaxBits {
		return fmt.Errorf("the precision must be from %d to %d bits, not %d", MinBits, MaxBits, bits)
	}
	return nil
}

// PreciseGram is a Gram matrix that was factorised in high precision. It knows the numerical rank
// at that precision and at every lower one, and is safe for concurrent use.
type PreciseGram struct {
	n, bits int
	factors *graded.Factors
}

// NewPreciseGram factorises k's Gram matrix on the points x, for ranks with up to the given bits.
// Coordinates and parameters count exactly as float64 holds them. Of an asymmetric matrix it takes
// (K + Kᵀ)/2. It fails for a Go function, whose values have only float64's bits.
func NewPreciseGram(ctx context.Context, k Kernel, x datasets.Data, bits int) (*PreciseGram, error) {
	if err := CheckBits(bits); err != nil {
		return nil, err
	}
	if x != nil && x.Len() > MaxBitsPoints {
		return nil, fmt.Errorf("a rank with more digits is limited to %d points, not %d", MaxBitsPoints, x.Len())
	}
	k, source, err := newGramSource(ctx, k, x)
	if err != nil {
		return nil, err
	}
	pair, err := pairsOf(k, x)
	if err != nil {
		return nil, err
	}
	m, err := preciseMatrix(k, pair, source)
	if err != nil {
		return nil, err
	}
	release, err := sched.Reserve(ctx, graded.Bytes(m.N, bits), "the Gram matrix")
	if err != nil {
		return nil, err
	}
	defer release()
	factors, err := graded.Factorise(ctx, m, bits)
	if err != nil {
		return nil, locate(err, unlabelled(x), nil)
	}
	return &PreciseGram{m.N, bits, factors}, nil
}

// Rank counts the eigenvalues whose magnitude is above N·2^(1−bits)·max|λ|. With 53 bits that is the rule of [RankOf].
func (g *PreciseGram) Rank(ctx context.Context, bits int) (int, error) {
	if err := CheckBits(bits); err != nil {
		return 0, err
	}
	if bits > g.bits {
		return 0, fmt.Errorf("the Gram matrix was factorised for up to %d bits, not %d", g.bits, bits)
	}
	return g.factors.Count(ctx, math.Ldexp(float64(g.n), 1-bits))
}

// pairsOf returns a way to get two points with all the coordinates that matter to k.
func pairsOf(k Kernel, data datasets.Data) (func(i, j int) (x, z []float64), error) {
	switch data := data.(type) {
	case datasets.Points:
		return func(i, j int) (x, z []float64) { return data.Row(i), data.Row(j) }, nil
	case datasets.Sparse:
		keep := max(len(data.Base), len(k.Learned().Units), len(k.Learned().Lengths))
		for _, t := range k.root.find(coordinateTerm) {
			keep = max(keep, t.index+1)
		}
		return func(i, j int) (x, z []float64) { return sparsePoints{data}.union(i, sparsePoints{data}, j, keep) }, nil
	}
	return nil, unsuitableError("a rank with more digits needs points with coordinates, from which to work the kernel out anew")
}

// preciseMatrix returns the symmetric part of a resolved kernel's Gram matrix.
func preciseMatrix(k Kernel, pair func(i, j int) (x, z []float64), source gramSource) (graded.Matrix, error) {
	shape := source.shape()
	f := k.root.expr().Precise()
	if f == nil {
		return graded.Matrix{}, unsuitableError(fmt.Sprintf("%s has no formula, so it cannot be worked out with more digits", k))
	}
	value := func(ctx context.Context, i, j int) (bigfloat.Float, error) {
		// A cheap kernel can leave the checkpoints to its caller, who has one for each tile.
		if shape.cost > 100 {
			if err := sched.Checkpoint(ctx); err != nil {
				return bigfloat.Float{}, err
			}
		}
		v := f(pair(i, j))
		if !v.Finite() {
			return v, source.fault(i, j, v.Float64())
		}
		return v, nil
	}
	_, proved := k.Proof()
	m := graded.Matrix{N: shape.rows, At: value, Semidefinite: proved}
	if !shape.symmetric {
		m.At = func(ctx context.Context, i, j int) (bigfloat.Float, error) {
			upper, err := value(ctx, i, j)
			if err != nil {
				return upper, err
			}
			lower, err := value(ctx, j, i)
			return upper.Ldexp(-1).Add(lower.Ldexp(-1)), err
		}
	}
	return m, nil
}
