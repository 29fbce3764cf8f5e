package engine

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/eigen"
	"kernellab/engine/internal/vec"
)

// byLowRank solves through K = LLᵀ, where L has few columns: (K + λI)⁻¹y = (y − L(LᵀL + λI)⁻¹Lᵀy)/λ.
// It returns errHighRank if K has no such L, or if least, the smallest λ, would magnify the rounding too much.
func byLowRank(ctx context.Context, source gramSource, least float64) (shiftedSolver, error) {
	const (
		mostCondition = 1e9
		missed        = 1e-5 // the trace that L may miss, as a share of λ
	)
	f, err := newFactor(source, roundingShare)
	if err != nil {
		return nil, err
	}
	n, whole := source.shape().rows, floats.Sum(f.residual)
	if whole > mostCondition*least || whole <= missed*least {
		return nil, errHighRank
	}
	// Beyond this many columns, factorising K itself is faster. A large L is read from memory for each, so it gets fewer.
	limit, column := min(n/4, 300+n/10), make([]float64, len(f.residual))
	for trace := whole; trace > missed*least; trace = floats.Sum(f.residual) {
		// Where the rank is low, the digits gained grow little faster than the columns.
		pace, gained := ratio(len(f.pivots), limit), math.Log(whole/trace)/math.Log(whole/(missed*least))
		if len(f.pivots) >= vec.Lanes && gained < pace*math.Sqrt(pace) {
			return nil, errHighRank
		}
		if err := f.extend(ctx, floats.MaxIdx(f.residual), column); err != nil {
			return nil, err
		}
	}
	product, err := f.product(ctx)
	if err != nil {
		return nil, err
	}
	reduced, err := eigen.ToBand(ctx, product)
	if err != nil {
		return nil, err
	}
	rank := len(f.pivots)
	l := make([]float64, 0, n*rank)
	for i := range n {
		for c := range rank {
			l = append(l, f.at(i, c))
		}
	}
	return func(ctx context.Context, lambda float64, y []float64) ([]float64, float64, error) {
		right := make([]float64, rank)
		for i, v := range y {
			floats.AddScaled(right, v, l[i*rank:][:rank])
		}
		w, logDeterminant, err := byBand(reduced)(ctx, lambda, right)
		if err != nil {
			return nil, 0, err
		}
		x := slices.Clone(y)
		for i := range x {
			x[i] = (x[i] - floats.Dot(l[i*rank:][:rank], w)) / lambda
		}
		return x, logDeterminant + float64(n-rank)*math.Log(lambda), nil
	}, nil
}
