// Package arccos computes the kernels of a wide network of rectified neurons. With u = (x, 1), v = (z, 1)
// and the angle θ between them, both are ‖u‖‖v‖·(sin θ + layers·(π − θ)·cos θ)/π, where layers counts those that learn.
// See Cho and Saul, "Kernel methods for deep learning" (2009), and Jacot and others, "Neural tangent kernel" (2018).
package arccos

import "math"

// Length returns ‖u‖ from ‖x‖².
func Length(square float64) float64 { return math.Sqrt(square + 1) }

// nearLine is the 1 − |cos θ| below which the rounding of a cosine would cost θ more than a digit.
const nearLine = 1e-3

// Finish replaces each x·z in values by the kernel. length is ‖u‖, and lengths has each ‖v‖.
// Where u and v are nearly in line, it asks points for the coordinates of the pair.
func Finish(values []float64, layers, length float64, lengths []float64, points func(at int) (x, z []float64)) {
	for at, other := range lengths[:len(values)] {
		both := length * other
		cos := (values[at] + 1) / both
		sign, t := math.Copysign(1, cos), 1-math.Abs(cos)
		if t < nearLine {
			x, z := points(at)
			t = halfSquareChord(x, z, length, sign*other)
		}
		// With φ the smaller of θ and π − θ, sin θ is √t·√(2 − t), and (π − θ)·cos θ is max(0, π·cos θ) − φ·cos φ.
		shared := math.Sqrt(t) * (math.Sqrt(2-t)*(1/math.Pi) - layers*(1-t)*smoothAngle(t))
		values[at] = both * (shared + layers*(1-t)*(1+sign)/2)
	}
}

// halfSquareChord returns ½‖u/a − v/b‖², which for unit vectors is 1 − cos θ, with all its digits.
func halfSquareChord(x, z []float64, a, b float64) float64 {
	a, b = 1/a, 1/b
	sum := (a - b) * (a - b)
	for d, v := range x {
		difference := float64(v*a) - float64(z[d]*b) // not fused, so that equal points give zero
		sum += difference * difference
	}
	return sum / 2
}

// smoothAngle returns arccos(1 − t)/(π√t) for t from 0 to 1, several times as fast as math.Acos.
// It is the Taylor series, economised by Chebyshev polynomials to an error of 10⁻¹⁸.
func smoothAngle(t float64) float64 {
	t2 := t * t
	t4 := t2 * t2
	p0 := 0.45015815807855303 + 0.0375131798398802*t + t2*(0.008440465463870582+0.0025120432981595767*t)
	p1 := 0.0008547923637850593 + 0.0003147214944295933*t + t2*(0.00012202747195478892+4.9323217860635845e-05*t)
	p2 := 1.911499614511804e-05 + 1.3673815202346293e-05*t + t2*(-1.2770653980224514e-05+4.250895409888946e-05*t)
	p3 := -7.777262640990396e-05 + 0.00011641634651752223*t + t2*(-0.00013118754873441202+0.00011172308209083711*t)
	p4 := -6.917848754221565e-05 + 2.96291888564358e-05*t + t2*(-7.860629626202359e-06+9.923348883384228e-07*t)
	return p0 + t4*(p1+t4*p2+t4*t4*(p3+t4*p4))
}
