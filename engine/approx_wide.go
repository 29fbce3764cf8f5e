package engine

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/eigen"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// wideRidge is ridge on more features than points. It solves (ΦΦᵀ + λI)α = y − ȳ, the smaller system, and w is Φᵀα.
func wideRidge(ctx context.Context, p *problem, x *explicit, y target) ([]*Result, error) {
	release, err := sched.Reserve(ctx, x.wideBytes(), "the features of all the points")
	if err != nil {
		return nil, err
	}
	defer release()
	phi, err := x.matrix(sched.Stage(ctx, 0, 0.2))
	if err != nil {
		return nil, err
	}
	_, source, err := newGramSource(ctx, Linear(), phi)
	if err != nil {
		return nil, err
	}
	gram := eigen.NewLower(x.rows)
	if err := fillRows(ctx, source, gram.Row); err != nil {
		return nil, err
	}
	reduced, err := eigen.Reduce(sched.Stage(ctx, 0.5, 1), gram)
	if err != nil {
		return nil, err
	}
	return ridgePath(p, x, y, reduced, y.values, func(alpha []float64, _ float64) (w []float64, objective float64) {
		w = make([]float64, x.size)
		for i, a := range alpha {
			vec.AddScaled(w, phi.Row(i), a)
		}
		return w, -floats.Dot(alpha, y.values) / 2
	}), nil
}

// wideBytes counts the features, their copy in tiles, and their products.
func (x *explicit) wideBytes() int64 { return 2*x.matrixBytes() + eigen.Bytes(x.rows) }
