// Package logistic fits kernel logistic regression by Newton's method.
//
// It minimises ½βᵀKβ + Σ cᵢ·log(1 + exp(−yᵢfᵢ)), where f = Kβ + b and b is free. At the minimum
// βᵢ = cᵢyᵢ/(1 + exp(yᵢfᵢ)) and Σβ = 0. Each step is solved by conjugate gradients, so K is only ever
// multiplied by a vector. Features whose products are close to K keep the number of those products small.
package logistic

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/internal/base/sched"
)

// ErrNoMinimum says that the objective curves downwards, as it can only if K has a negative eigenvalue.
var ErrNoMinimum = errors.New("the objective has no minimum")

// Loss returns log(1 + exp(−m)), in a form that cannot overflow. m is y·f.
func Loss(m float64) float64 { return max(-m, 0) + math.Log1p(math.Exp(-math.Abs(m))) }

// Pull returns how steeply the loss falls at m, which is the probability of the wrong class.
func Pull(m float64) float64 { return 1 / (1 + math.Exp(m)) }

// Solver holds a problem and its latest answer, from which the next [Solver.Solve] starts.
type Solver struct {
	Y        []float64 // −1 or +1, with both present
	Multiply func(ctx context.Context, v, out []float64) error
	Near     Features // their products are close to K; there may be none in a row

	Beta []float64
	Bias float64
	f    []float64
}

// Account says how a solution was reached.
type Account struct {
	Primal, Gap float64
	Steps       int
	Converged   bool
}

// mostSteps is far above the 5 to 30 that a fit takes. Only rounding keeps the solver going for so long.
const mostSteps = 100

// Solve steps until no f moves by more than the tolerance, or by that share of itself. cost has each point's c.
func (s *Solver) Solve(ctx context.Context, cost []float64, tolerance float64) (Account, error) {
	if s.Beta == nil {
		s.Beta, s.f = make([]float64, len(s.Y)), make([]float64, len(s.Y))
	}
	var a Account
	for move := math.Inf(1); !a.Converged && a.Steps < mostSteps; a.Steps++ {
		// Far from the minimum, an exact step would be wasted.
		d, err := s.newton(ctx, cost, min(max(move/10, 1e-3), 0.1))
		if err != nil {
			return a, err
		}
		move = 0
		for i, change := range d.f {
			move = max(move, math.Abs(change)/max(math.Abs(s.f[i]), 1))
		}
		if math.IsNaN(move) {
			return Account{Primal: move}, nil
		}
		length := s.search(d, cost, move)
		floats.AddScaled(s.Beta, length, d.beta)
		floats.AddScaled(s.f, length, d.f)
		s.Bias += length * d.bias
		a.Converged = move <= tolerance
		sched.Report(ctx, 1-math.Pow(0.8, float64(a.Steps+1)))
	}
	a.Primal, a.Gap = s.values(cost)
	return a, nil
}

// search returns how far to go along d, on which the slope of a convex objective only rises.
// move is the most that a whole step changes an f.
func (s *Solver) search(d direction, cost []float64, move float64) float64 {
	// Σδβ = 0, so the bias drops out of these products.
	start, bend := floats.Dot(d.beta, s.f), floats.Dot(d.beta, d.f)
	slope := func(t float64) float64 {
		sum := start + t*bend
		for i, y := range s.Y {
			sum -= cost[i] * y * d.f[i] * Pull(y*(s.f[i]+t*d.f[i]))
		}
		return sum
	}
	first := slope(0)
	if move < 0.1 || !(first < 0) || bend < 0 {
		// A short step needs no search, and a kernel that is not valid allows none.
		return min(1, 1/move)
	}
	const longest, levelled = 4, 0.1
	t, low, high := 1.0, 0.0, float64(longest)
	for range 40 {
		now := slope(t)
		if math.Abs(now) <= -levelled*first || now < 0 && high-t < 0.1*t {
			break
		}
		if now < 0 {
			low = t
		} else {
			high = t
		}
		t = (low + high) / 2
	}
	return t
}

// values returns the objective, and how far the dual's value lies below it.
func (s *Solver) values(cost []float64) (primal, gap float64) {
	timesLog := func(p float64) float64 { return p * math.Log(max(p, math.SmallestNonzeroFloat64)) }
	for i, y := range s.Y {
		m, share := y*s.f[i], min(max(y*s.Beta[i]/cost[i], 0), 1)
		primal += s.Beta[i]*(s.f[i]-s.Bias)/2 + cost[i]*Loss(m)
		gap += cost[i] * (Loss(m) + share*m + timesLog(share) + timesLog(1-share))
	}
	return primal, max(gap, 0)
}
