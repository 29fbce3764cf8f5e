package primal

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/outer"
	"kernellab/engine/internal/vec"
	"kernellab/internal/sched"
)

// Answer is a linear SVM, with the proof of how good it is.
type Answer struct {
	W         []float64
	Bias      float64
	Objective float64 // ½αᵀ(YKY)α − Σα
	Gap       float64 // between primal and dual
	Steps     int
}

// Weights is [Solve] for a caller who wants w, and has no dual solver to finish with.
func Weights(ctx context.Context, x, y, c []float64, tolerance float64) (Answer, error) {
	beta := make([]float64, len(y))
	p, err := solve(ctx, x, y, c, tolerance, beta)
	if err != nil {
		return Answer{}, err
	}
	a := Answer{W: p.w[:p.dim], Bias: p.w[p.dim], Steps: p.steps}
	dualW, loss := make([]float64, p.dim), 0.0
	for i, b := range beta {
		loss += c[i] * max(p.r[i], 0)
		if b != 0 {
			floats.AddScaled(dualW, b, p.row(i))
			a.Objective -= math.Abs(b)
		}
	}
	a.Objective += floats.Dot(dualW, dualW) / 2
	a.Gap = floats.Dot(a.W, a.W)/2 + loss + a.Objective
	return a, nil
}

// addWideCorner adds the corner's share of the Hessian by tiles, which pays from about a tile's width on.
func (p *problem) addWideCorner(ctx context.Context, hessian []float64) error {
	m := p.dim + 1
	sum, tile, count := outer.New(m), outer.NewTile(m), 0
	for i, on := range p.pieces {
		if on != corner {
			continue
		}
		root := math.Sqrt(p.c[i] / p.h)
		for a, v := range p.row(i) {
			tile[a*vec.Lanes+count] = root * v
		}
		tile[p.dim*vec.Lanes+count] = root
		if count++; count < vec.Lanes {
			continue
		}
		sum.Add(tile, count)
		count = 0
		if err := sched.Checkpoint(ctx); err != nil {
			return err
		}
	}
	sum.Add(tile, count)
	for a := range m {
		for b := a; b < m; b++ {
			hessian[a*m+b] += sum.At(b, a)
		}
	}
	return nil
}
