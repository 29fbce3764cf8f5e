// Package primal finds the linear SVM's α in time linear in the number of points.
//
// It minimises ½‖w‖² + Σ Cᵢ·H(rᵢ) over w and a free bias b, where rᵢ = 1 − yᵢ(w·xᵢ + b) and H is
// the hinge with its corner rounded over 0 < r < h. At the minimum, αᵢ = Cᵢ·clip(rᵢ/h, 0, 1) meets
// the dual's optimality conditions to within 2h. H is piecewise quadratic, so Newton's method
// with an exact line search ends; h then shrinks, down to the tolerance.
package primal

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

const (
	maxNewtonSteps = 100
	// h starts at widest, and is divided by narrowing at each stage.
	widest, narrowing = 2, 5
)

// piece is the part of H that a point is on.
type piece uint8

const (
	flat piece = iota
	corner
	slope
)

type problem struct {
	x, y, c []float64
	dim     int
	h       float64
	steps   int

	w        []float64 // then the bias
	r        []float64
	pieces   []piece
	slopeSum []float64 // Σ Cᵢyᵢ(xᵢ, 1) over the points on the slope
	drop     []float64 // how fast each r falls along the direction
}

// Solve writes to beta a feasible yᵢαᵢ for the row-major points x. It is nearly always
// optimal within the tolerance; the dual solver checks that, and finishes if not.
func Solve(ctx context.Context, x, y, c []float64, tolerance float64, beta []float64) error {
	p := newProblem(x, y, c)
	if err := p.solve(ctx, tolerance); err != nil {
		return err
	}
	p.writeBeta(beta)
	return nil
}

func newProblem(x, y, c []float64) *problem {
	n, dim := len(y), len(x)/len(y)
	p := &problem{
		x: x, y: y, c: c, dim: dim, h: widest,
		w: make([]float64, dim+1), slopeSum: make([]float64, dim+1),
		r: make([]float64, n), drop: make([]float64, n), pieces: make([]piece, n),
	}
	for i := range p.r {
		p.r[i], p.pieces[i] = 1, corner
	}
	return p
}

func (p *problem) solve(ctx context.Context, tolerance float64) error {
	for ; ; p.h = max(p.h/narrowing, tolerance/4) {
		if err := p.minimise(ctx); err != nil {
			return err
		}
		sched.Report(ctx, math.Log(widest/p.h)/math.Log(4*widest/tolerance))
		if p.h <= tolerance/4 {
			return nil
		}
	}
}

func (p *problem) writeBeta(beta []float64) {
	for i, r := range p.r {
		beta[i] = p.y[i] * p.c[i] * min(max(r/p.h, 0), 1)
	}
	Balance(beta, p.y, p.c)
}

// setDrop works out how fast each r falls along a direction.
func (p *problem) setDrop(ctx context.Context, direction []float64) error {
	span := max(1<<20/p.dim, 1)
	return sched.Parallel(ctx, (len(p.y)+span-1)/span, func(_ context.Context, part int) error {
		for i := part * span; i < min((part+1)*span, len(p.y)); i++ {
			p.drop[i] = p.y[i] * (floats.Dot(p.row(i), direction[:p.dim]) + direction[p.dim])
		}
		return nil
	})
}

func (p *problem) row(i int) []float64 { return p.x[i*p.dim:][:p.dim] }

// minimise starts from the pieces of the last h, whose corner points mostly stay on the corner.
func (p *problem) minimise(ctx context.Context) error {
	for step := range maxNewtonSteps {
		direction, err := p.newton(ctx)
		if direction == nil {
			return err
		}
		if err := p.setDrop(ctx, direction); err != nil {
			return err
		}
		p.steps++
		t := p.search(direction[:p.dim])
		floats.AddScaled(p.w, t, direction)
		floats.AddScaled(p.r, -t, p.drop)
		if moved := p.reclassify(); !moved && step > 0 {
			break
		}
	}
	return nil
}

// newton returns the step to the minimum of the present pieces, or nil if rounding hides it.
func (p *problem) newton(ctx context.Context) ([]float64, error) {
	m := p.dim + 1
	hessian, step, point := make([]float64, m*m), make([]float64, m), make([]float64, m)
	copy(step, p.slopeSum)
	floats.Sub(step[:p.dim], p.w[:p.dim])
	point[p.dim] = 1
	wide := p.dim >= vec.Lanes
	if wide {
		if err := p.addWideCorner(ctx, hessian); err != nil {
			return nil, err
		}
	}
	for i, on := range p.pieces {
		if i%256 == 0 {
			if err := sched.Checkpoint(ctx); err != nil {
				return nil, err
			}
		}
		if on != corner {
			continue
		}
		copy(point, p.row(i))
		weight := p.c[i] / p.h
		floats.AddScaled(step, weight*p.r[i]*p.y[i], point)
		if wide {
			continue
		}
		for a, v := range point {
			floats.AddScaled(hessian[a*m+a:][:m-a], weight*v, point[a:])
		}
	}
	for a := range p.dim {
		hessian[a*m+a]++
	}
	if bias := &hessian[m*m-1]; *bias == 0 {
		*bias = p.c[0] / p.h // no point is on the corner, and the line search sets the length
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: m, Stride: m, Data: hessian})
	if !ok {
		return nil, nil
	}
	lapack64.Potrs(factor, blas64.General{Rows: m, Cols: 1, Stride: 1, Data: step})
	if sum := floats.Sum(step); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, nil
	}
	return step, nil
}

// search returns the t ≥ 0 at which the derivative along the direction, which only rises, is zero.
func (p *problem) search(dw []float64) float64 {
	start, curvature := floats.Dot(p.w[:p.dim], dw), floats.Dot(dw, dw)
	t, low, high := 1.0, 0.0, math.Inf(1)
	for range 40 {
		first, second, inverse := start+t*curvature, curvature, 1/p.h
		for i, d := range p.drop {
			switch share := (p.r[i] - t*d) * inverse; {
			case share >= 1:
				first -= p.c[i] * d
			case share > 0:
				first -= p.c[i] * d * share
				second += p.c[i] * d * d * inverse
			}
		}
		next := t - first/second
		if first == 0 || math.Abs(next-t) <= 1e-9*t {
			break
		}
		if first < 0 {
			low = t
		} else {
			high = t
		}
		t = next
		if !(t > low && t < high) {
			t = min((low+high)/2, 4*low+1)
		}
		if high < 1e-9 {
			return 0
		}
	}
	return t
}

func (p *problem) reclassify() (moved bool) {
	for i, r := range p.r {
		now := corner
		if r <= 0 {
			now = flat
		} else if r >= p.h {
			now = slope
		}
		was := p.pieces[i]
		if now == was {
			continue
		}
		moved, p.pieces[i] = true, now
		if weight := p.c[i] * p.y[i]; now == slope || was == slope {
			if was == slope {
				weight = -weight
			}
			floats.AddScaled(p.slopeSum[:p.dim], weight, p.row(i))
			p.slopeSum[p.dim] += weight
		}
	}
	return moved
}

// Balance makes Σβ zero, moving free variables first.
func Balance(beta, y, c []float64) {
	excess := floats.SumCompensated(beta)
	for _, freeOnly := range []bool{true, false} {
		for i, b := range beta {
			alpha := y[i] * b
			if math.Abs(excess) <= 1e-15*c[i] {
				return
			}
			if !freeOnly || alpha > 0 && alpha < c[i] {
				beta[i] = y[i] * min(max(alpha-y[i]*excess, 0), c[i])
				excess += beta[i] - b
			}
		}
	}
}
