// Package simplex minimises a function of a few variables by the method of Nelder and Mead (1965).
// gonum's optimize calls the function from goroutines of its own, which a job's context does not allow.
package simplex

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Point is a place and the function's value there.
type Point struct {
	X     []float64
	Value float64
}

// Minimise starts with a simplex of the given size at start. It returns the best point once the simplex's values
// are within tolerance of each other, or after about calls calls of f. f gives +Inf where it has no value.
func Minimise(f func(x []float64) (float64, error), start Point, size, tolerance float64, calls int) (Point, error) {
	var failure error
	at := func(x []float64) Point {
		p := Point{X: x}
		if failure == nil {
			p.Value, failure = f(x)
		}
		calls--
		return p
	}
	n, points := len(start.X), []Point{start}
	for j := range n {
		x := slices.Clone(start.X)
		x[j] += size
		points = append(points, at(x))
	}
	for failure == nil {
		slices.SortStableFunc(points, func(a, b Point) int { return cmp.Compare(a.Value, b.Value) })
		best, worst := points[0], points[n]
		if calls <= 0 || !(worst.Value-best.Value > tolerance) {
			return best, nil
		}
		centre := make([]float64, n)
		for _, p := range points[:n] {
			floats.AddScaled(centre, 1/float64(n), p.X)
		}
		reflected := at(along(centre, worst.X, -1))
		switch {
		case reflected.Value < best.Value:
			points[n] = better(reflected, at(along(centre, worst.X, -2)))
		case reflected.Value < points[n-1].Value:
			points[n] = reflected
		default:
			outer := better(worst, reflected)
			if inner := at(along(centre, outer.X, 0.5)); inner.Value < outer.Value {
				points[n] = inner
				continue
			}
			for i := 1; i <= n; i++ {
				points[i] = at(along(best.X, points[i].X, 0.5))
			}
		}
	}
	return Point{}, failure
}

// along returns from + share·(to − from).
func along(from, to []float64, share float64) []float64 {
	x := floats.ScaleTo(make([]float64, len(from)), 1-share, from)
	floats.AddScaled(x, share, to)
	return x
}

func better(a, b Point) Point {
	if b.Value < a.Value {
		return b
	}
	return a
}
