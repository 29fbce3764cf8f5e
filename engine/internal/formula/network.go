package formula

import (
	"math"

	"kernellab/engine/internal/bigfloat"
)

// A network's kernel looks at u = (x, 1) and v = (z, 1): lengths is ‖u‖‖v‖, and angle is the θ between them.
// θ comes from the chords between their directions, as an arccosine would lose half of its digits near zero.
const (
	angleText    = ", θ between u = (x, 1) and v = (z, 1)"
	lengthsNumPy = "np.sqrt(np.outer((X * X).sum(1) + 1, (Z * Z).sum(1) + 1))"
	angleNumPy   = "(lambda U, V: 2 * np.arctan2(cdist(U, V), cdist(U, -V)))" +
		"(*(np.c_[A, np.ones(len(A))] / np.sqrt((A * A).sum(1, keepdims=True) + 1) for A in (X, Z)))"
)

func length(x []float64) number {
	square := summed(func(x, _ []float64, d int) number { return bigfloat.From(x[d]).Mul(bigfloat.From(x[d])) })
	return square(x, x, 0).Add(bigfloat.From(1)).Sqrt()
}

func lengths(x, z []float64, _ int) number { return length(x).Mul(length(z)) }

func angle(x, z []float64, _ int) number {
	chord := func(a, b number) number {
		squares := summed(func(x, z []float64, d int) number {
			return bigfloat.From(x[d]).Mul(b).Add(bigfloat.From(z[d]).Mul(a)).WholePower(2)
		})
		return squares(x, z, 0).Add(a.Add(b).WholePower(2)).Sqrt()
	}
	a, b := length(x), length(z)
	rise, run := chord(a.Neg(), b), chord(a, b)
	// Adding the tangent of the error triples the bits that are right: 53, 159, and then all.
	half := bigfloat.From(math.Atan2(rise.Float64(), run.Float64()))
	for range 2 {
		sin, cos := half.Sin(), half.Cos()
		half = half.Add(rise.Mul(cos).Sub(run.Mul(sin)).Div(run.Mul(cos).Add(rise.Mul(sin))))
	}
	return half.Ldexp(1)
}
