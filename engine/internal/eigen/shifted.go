package eigen

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
)

// SolveShifted returns the x for which (A + shift·I)x = y, and the logarithm of that matrix's determinant,
// in time N². ok is false if the matrix is not positive definite. Several goroutines may call it at once.
func (b *Banded) SolveShifted(shift float64, y []float64) (x []float64, logDeterminant float64, ok bool) {
	factor := b.band.clone()
	if !factor.factorise(shift / b.scale) {
		return nil, 0, false
	}
	x = factor.vector(y)
	b.toBand(x)
	factor.solve(x)
	b.fromBand(x)
	floats.Scale(1/b.scale, x)
	for i := range factor.n {
		logDeterminant += math.Log(*factor.at(i, i) * b.scale)
	}
	return x[:factor.n], logDeterminant, true
}

// factorise replaces B + shift·I by LDLᵀ, with D on the diagonal, and reports whether D is positive.
func (b band) factorise(shift float64) bool {
	var zero vec.Run
	for j := range b.n {
		pivot, below := b.at(j, j), b.below(j)
		*pivot += shift
		if !(*pivot > 0) {
			return false
		}
		column := *below
		floats.Scale(1 / *pivot, below[:])
		b.block(j+1, j+1).Subtract(&column, below, &zero, &zero)
	}
	return true
}

// solve overwrites x, which comes from vector, with (LDLᵀ)⁻¹x.
func (b band) solve(x []float64) {
	for j := range b.n {
		vec.AddScaled(x[j+1:][:lanes], b.below(j)[:], -x[j])
	}
	for j := b.n - 1; j >= 0; j-- {
		x[j] = x[j] / *b.at(j, j) - vec.Inner(b.below(j)[:], x[j+1:])
	}
}
