package primal

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/outer"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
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
	p := newProblem(x, y, c)
	if err := p.startFromSample(sched.Stage(ctx, 0, 0.1)); err != nil {
		return Answer{}, err
	}
	if err := p.solve(sched.Stage(ctx, 0.1, 1), tolerance); err != nil {
		return Answer{}, err
	}
	beta := make([]float64, len(y))
	p.writeBeta(beta)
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

// startFromSample skips the wide corners of a large problem, which hold many points and so take most of the time.
func (p *problem) startFromSample(ctx context.Context) error {
	const stride, fewestRows, narrowest, rowsPerWeight = 16, 1000, 0.01, 20
	n, enough := len(p.y)/stride, rowsPerWeight*p.dim
	if n < max(fewestRows, enough) {
		return nil
	}
	release, err := sched.ReserveIfBudgeted(ctx, 8*int64(n)*int64(p.dim+5), "a sample of the features")
	if err != nil {
		return err
	}
	defer release()
	x, y, c := make([]float64, 0, n*p.dim), make([]float64, n), make([]float64, n)
	for i := range n {
		x, y[i], c[i] = append(x, p.row(i*stride)...), p.y[i*stride], stride*p.c[i*stride]
	}
	sample := newProblem(x, y, c)
	if err := sample.solve(ctx, 4*narrowest); err != nil {
		return err
	}
	p.w = sample.w
	if err := p.setDrop(ctx, p.w); err != nil {
		return err
	}
	floats.Sub(p.r, p.drop)
	// Newton's steps are short unless the corner has many points for each weight.
	inNextCorner := func(r float64) bool { return r > 0 && r < p.h/narrowing }
	for p.h/narrowing > narrowest && floats.Count(inNextCorner, p.r) >= enough {
		p.h /= narrowing
	}
	p.reclassify()
	return nil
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
		count++
		if count < vec.Lanes {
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
