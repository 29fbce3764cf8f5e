package logistic

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// direction is a change of β and b, and the change of f that they make.
type direction struct {
	beta, f []float64
	bias    float64
}

// mostProducts bounds the work of one step. A step that is cut short is only less exact.
const mostProducts = 500

// newton solves δβ + W·δf = r with Σδβ = 0, where r is what β lacks of its optimality condition,
// and W = S² is the curvature of each loss. With δβ = r − S·u this is (I + SKS)u = SKr + S·δb, which
// divides by no S, though some are nearly zero (Rasmussen and Williams, Gaussian Processes, §3.4).
//
// The residual bounds the step's error in the objective's own norm. It ends below that share of the step's length.
func (s *Solver) newton(ctx context.Context, cost []float64, share float64) (direction, error) {
	n := len(s.Y)
	d, root := direction{beta: make([]float64, n), f: make([]float64, n)}, make([]float64, n)
	for i, y := range s.Y {
		d.beta[i] = cost[i]*y*Pull(y*s.f[i]) - s.Beta[i]
		least := Pull(math.Abs(s.f[i]))
		root[i] = math.Sqrt(cost[i] * least * (1 - least))
	}
	fit, err := s.Near.newFit(ctx, root)
	if err != nil {
		return d, err
	}
	// along returns how much of S a vector holds. That part belongs to the bias.
	square := floats.Dot(root, root)
	along := func(v []float64) float64 { return floats.Dot(root, v) / square }

	// The start is the exact step for the features, which is the answer where they give K.
	u, scaled := make([]float64, n), make([]float64, n)
	if err := fit.smooth(ctx, d.beta, u); err != nil {
		return d, err
	}
	floats.AddScaled(u, (floats.Sum(d.beta)+floats.Sum(s.Beta))/square-along(u), root)
	floats.Sub(d.beta, floats.MulTo(scaled, root, u))
	if err := s.Multiply(ctx, d.beta, d.f); err != nil {
		return d, err
	}
	residual := floats.MulTo(make([]float64, n), root, d.f)
	floats.Sub(residual, u)

	z, p, product, last := u, make([]float64, n), make([]float64, n), math.Inf(1)
	for range mostProducts {
		shift := -along(residual)
		floats.AddScaled(residual, shift, root)
		floats.AddConst(shift, d.f)
		d.bias += shift
		floats.MulTo(scaled, root, d.f)
		length := math.Abs(floats.Dot(d.beta, d.f)) + floats.Dot(scaled, scaled)
		if !(floats.Dot(residual, residual) > share*share*length) {
			break
		}
		if err := fit.smooth(ctx, floats.MulTo(scaled, root, residual), z); err != nil {
			return d, err
		}
		floats.SubTo(z, residual, z)
		floats.AddScaled(z, -along(z), root)
		now := floats.Dot(residual, z)
		if !(now > 0) {
			break // only rounding is left
		}
		floats.AddScaledTo(p, z, now/last, p)
		last = now
		if err := s.Multiply(ctx, floats.MulTo(scaled, root, p), product); err != nil {
			return d, err
		}
		curvature := floats.Dot(p, p) + floats.Dot(scaled, product)
		if curvature <= 0 {
			return d, ErrNoMinimum
		}
		t := now / curvature
		floats.AddScaled(d.beta, -t, scaled)
		floats.AddScaled(d.f, -t, product)
		floats.AddScaled(residual, -t, p)
		floats.AddScaled(residual, -t, floats.MulTo(scaled, root, product))
	}
	return d, nil
}
