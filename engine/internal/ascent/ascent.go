// Package ascent climbs to a peak of a smooth function within a box, by Newton's steps in a region of trust.
// It suits a function that is costly, and whose curvature is known roughly. Unlike gonum's methods, it stops on an error.
package ascent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Point is the function at one place.
type Point struct {
	X     []float64
	Value float64 // −Inf where the function has none
	// Slope is called only for a point that is higher than all before it. curvature stands for minus
	// the second derivatives, and has no negative eigenvalue.
	Slope func() (gradient []float64, curvature *mat.SymDense, err error)
}

// Problem is a function to climb.
type Problem struct {
	At        func(x []float64) (Point, error) // may round x
	Low, High []float64
	Tolerance float64            // the climb ends when it expects to gain less
	Report    func(done float64) // a guess at the progress
}

const (
	mostSteps                            = 100
	firstRadius, leastRadius, mostRadius = 1, 1e-5, 3
)

// Climb returns the highest point that it finds from start.
func (p Problem) Climb(start []float64) (Point, error) {
	best, err := p.At(p.inside(start))
	if err != nil || math.IsInf(best.Value, -1) {
		return best, err
	}
	var local *quadratic
	firstHope := 0.0
	for steps, radius := 0, float64(firstRadius); steps < mostSteps && radius > leastRadius; steps++ {
		if local == nil {
			if local, err = p.quadraticAt(&best); err != nil || local == nil {
				return best, err
			}
			hope := local.gain(local.step(mostRadius))
			if hope < p.Tolerance {
				break
			}
			firstHope = max(firstHope, hope)
			p.Report(math.Log(firstHope/hope+float64(steps)) / math.Log(firstHope/p.Tolerance+float64(steps)+1))
		}
		step := local.step(radius)
		promised := local.gain(step)
		if promised < p.Tolerance/10 {
			break
		}
		tried, err := p.At(p.inside(floats.AddTo(make([]float64, len(step)), best.X, step)))
		if err != nil {
			return best, err
		}
		switch kept := (tried.Value - best.Value) / promised; {
		case kept < 0.25:
			radius = floats.Norm(step, math.Inf(1)) / 3
		case kept > 0.6:
			radius = min(2*radius, mostRadius)
		}
		if tried.Value > best.Value {
			best, local = tried, nil
		}
	}
	return best, nil
}

func (p Problem) inside(x []float64) []float64 {
	x = slices.Clone(x)
	for i := range x {
		x[i] = min(max(x[i], p.Low[i]), p.High[i])
	}
	return x
}

// quadratic stands for the function near a point.
type quadratic struct {
	gradient  *mat.VecDense
	curvature *mat.SymDense
}

// quadraticAt holds still each coordinate that pushes against the box. It returns nil where the slope is not finite.
func (p Problem) quadraticAt(at *Point) (*quadratic, error) {
	gradient, curvature, err := at.Slope()
	at.Slope = nil // it may hold much memory
	if err != nil {
		return nil, err
	}
	if size := floats.Norm(gradient, 1) + mat.Norm(curvature, 1); !(size < math.Inf(1)) {
		return nil, nil
	}
	const near = 1e-5 // At may have rounded the point off its bound
	for i, g := range gradient {
		if g < 0 && at.X[i] < p.Low[i]+near || g > 0 && at.X[i] > p.High[i]-near {
			gradient[i] = 0
			for j := range gradient {
				curvature.SetSym(i, j, 0)
			}
		}
	}
	return &quadratic{mat.NewVecDense(len(gradient), gradient), curvature}, nil
}

func (q *quadratic) gain(step []float64) float64 {
	s := mat.NewVecDense(len(step), step)
	return mat.Dot(q.gradient, s) - mat.Inner(s, q.curvature, s)/2
}

// step is Newton's, damped in each coordinate that would otherwise move by more than radius.
// One damping for all would let a coordinate that has little effect hold the others back.
func (q *quadratic) step(radius float64) []float64 {
	const mostRounds = 200
	n := q.gradient.Len()
	damping, step := make([]float64, n), mat.NewVecDense(n, nil)
	for i := range damping {
		damping[i] = 1e-9*q.curvature.At(i, i) + 1e-6
	}
	damped := mat.NewSymDense(n, nil)
	for range mostRounds {
		damped.CopySym(q.curvature)
		for i, d := range damping {
			damped.SetSym(i, i, damped.At(i, i)+d)
		}
		var factor mat.Cholesky
		if !factor.Factorize(damped) {
			floats.Scale(100, damping)
			continue
		}
		_ = factor.SolveVecTo(step, q.gradient) // it only warns of a poor condition, and every step is tested
		if mat.Norm(step, math.Inf(1)) <= radius {
			return step.RawVector().Data
		}
		for i := range damping {
			if excess := math.Abs(step.AtVec(i)) / radius; excess > 1 {
				damping[i] = max(2*damping[i], 0.1*(excess-1)*math.Abs(q.gradient.AtVec(i))/(excess*radius))
			}
		}
	}
	return make([]float64, n)
}
