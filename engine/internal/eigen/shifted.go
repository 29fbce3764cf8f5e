package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	lapack "gonum.org/v1/gonum/lapack/gonum"
)

// SolveShifted returns the x for which (A + shift·I)x = b, and the logarithm of that matrix's
// determinant, in time N². ok is false if the matrix is not positive definite.
func (t *Tridiagonal) SolveShifted(shift float64, b []float64) (x []float64, logDeterminant float64, ok bool) {
	x = slices.Clone(b)
	for k := t.a.N - 1; k > 0; k-- {
		t.reflect(k, x)
	}
	pivots := slices.Clone(t.diagonal)
	floats.AddConst(shift/t.scale, pivots)
	if !(lapack.Implementation{}).Dptsv(t.a.N, 1, pivots, slices.Clone(t.off[1:]), x, 1) || !(floats.Min(pivots) > 0) {
		return nil, 0, false
	}
	for k := 1; k < t.a.N; k++ {
		t.reflect(k, x)
	}
	floats.Scale(1/t.scale, x)
	for _, pivot := range pivots {
		logDeterminant += math.Log(pivot * t.scale)
	}
	return x, logDeterminant, true
}

// reflect applies the reflection that cleared row k.
func (t *Tridiagonal) reflect(k int, z []float64) {
	u := t.a.Row(k)[:k]
	floats.AddScaled(z[:k], -t.tau[k]*floats.Dot(u, z[:k]), u)
}
