// Package bigfloat is floating-point arithmetic with 320 bits, and the elementary functions.
//
// Unlike math/big's, a Float is a plain value, and its operations allocate nothing. The price is
// that the last ten or so bits of a result may be wrong. Infinities and NaN behave as in float64.
package bigfloat

import (
	"cmp"
	"math"
	"slices"
)

// Float is ±mantissa·2^exponent. The zero value is 0.
type Float struct {
	mantissa fraction // from ½ to below 1, or zero
	exponent int32
	negative bool
	class    class
}

type class uint8

const (
	zero class = iota
	ordinary
	infinite
	notANumber
)

// maxExponent is where numbers overflow to infinity. At its negative they become zero.
const maxExponent = 1 << 24

const topBit = 1 << 63

// From returns v exactly.
func From(v float64) Float {
	switch {
	case v == 0:
		return Float{negative: math.Signbit(v)}
	case math.IsNaN(v):
		return Float{class: notANumber}
	case math.IsInf(v, 0):
		return Float{class: infinite, negative: v < 0}
	}
	m, e := math.Frexp(v)
	return Float{fraction{math.Float64bits(m)<<11 | topBit}, int32(e), v < 0, ordinary}
}

func one() Float { return Float{fraction{topBit}, 1, false, ordinary} }

// Float64 returns x to within a unit of float64's last place.
func (x Float) Float64() float64 {
	var v float64
	switch x.class {
	case ordinary:
		v = math.Ldexp(float64(x.mantissa[0]), int(x.exponent)-64)
	case infinite:
		v = math.Inf(1)
	case notANumber:
		v = math.NaN()
	}
	if x.negative {
		return -v
	}
	return v
}

// clamped is Float64, but an ordinary number stays finite and not zero.
// It is for the cases that zeros, infinities and NaN decide.
func (x Float) clamped() float64 {
	x.exponent = min(max(x.exponent, -1000), 1000)
	return x.Float64()
}

// Finite reports whether x is neither infinite nor NaN.
func (x Float) Finite() bool { return x.class <= ordinary }

// Exponent returns the e for which 2^(e−1) ≤ |x| < 2^e. For zero it is lower than for any other number.
func (x Float) Exponent() int {
	if x.class == zero {
		return -maxExponent - 1
	}
	return int(x.exponent)
}

// Ldexp returns x·2^e.
func (x Float) Ldexp(e int) Float {
	if x.class == ordinary {
		x.setExponent(int(x.exponent) + e)
	}
	return x
}

func (x *Float) setExponent(e int) {
	x.exponent = int32(e)
	if e > maxExponent {
		*x = Float{class: infinite, negative: x.negative}
	} else if e < -maxExponent {
		*x = Float{negative: x.negative}
	}
}

// normalise moves the first bit that is set to the front of the mantissa.
func (x *Float) normalise() {
	zeros := x.mantissa.leadingZeros()
	if zeros == Precision {
		*x = Float{}
		return
	}
	x.mantissa.shiftLeft(uint(zeros))
	x.setExponent(int(x.exponent) - zeros)
}

// Neg returns −x.
func (x Float) Neg() Float {
	x.negative = !x.negative
	return x
}

// Abs returns |x|.
func (x Float) Abs() Float {
	x.negative = false
	return x
}

// Add returns x + y.
func (x Float) Add(y Float) Float {
	switch {
	case x.class == ordinary && y.class == ordinary:
	case x.class == ordinary && y.class == zero:
		return x
	case x.class == zero && y.class == ordinary:
		return y
	default:
		return From(x.clamped() + y.clamped())
	}
	if x.exponent < y.exponent {
		x, y = y, x
	}
	y.mantissa.shiftRight(uint(x.exponent - y.exponent))
	if x.negative == y.negative {
		if x.mantissa.add(&x.mantissa, &y.mantissa) != 0 {
			x.mantissa.shiftRight(1)
			x.mantissa[0] |= topBit
			x.setExponent(int(x.exponent) + 1)
		}
		return x
	}
	if x.mantissa.sub(&x.mantissa, &y.mantissa) != 0 {
		x.mantissa.sub(&fraction{}, &x.mantissa)
		x.negative = y.negative
	}
	x.normalise()
	return x
}

// Sub returns x − y.
func (x Float) Sub(y Float) Float { return x.Add(y.Neg()) }

// Mul returns x·y.
func (x Float) Mul(y Float) Float {
	if x.class != ordinary || y.class != ordinary {
		return From(x.clamped() * y.clamped())
	}
	x.mantissa.mul(&x.mantissa, &y.mantissa)
	x.negative = x.negative != y.negative
	e := int(x.exponent) + int(y.exponent)
	for x.mantissa[0] < topBit {
		x.mantissa.add(&x.mantissa, &x.mantissa)
		e--
	}
	x.setExponent(e)
	return x
}

// newtonSteps take the 52 bits of a first guess past Precision.
const newtonSteps = 3

// Div returns x/y.
func (x Float) Div(y Float) Float {
	if x.class != ordinary || y.class != ordinary {
		return From(x.clamped() / y.clamped())
	}
	e := int(y.exponent)
	y.exponent = 0
	inverse := From(1 / y.Float64())
	for range newtonSteps {
		inverse = inverse.Add(inverse.Mul(one().Sub(y.Mul(inverse))))
	}
	return x.Mul(inverse).rounded().Ldexp(-e)
}

// Sqrt returns √x.
func (x Float) Sqrt() Float {
	if x.class != ordinary || x.negative {
		return From(math.Sqrt(x.clamped()))
	}
	half := int(x.exponent >> 1)
	x.exponent &= 1
	inverse := From(1 / math.Sqrt(x.Float64()))
	for range newtonSteps {
		inverse = inverse.Add(inverse.Mul(one().Sub(x.Mul(inverse).Mul(inverse))).Ldexp(-1))
	}
	return x.Mul(inverse).rounded().Ldexp(half)
}

// rounded clears the bits that Newton's method leaves in doubt, so that 6/3 and √4 are exactly 2.
func (x Float) rounded() Float {
	const doubtful = 8
	if x.class != ordinary {
		return x
	}
	if x.mantissa.add(&x.mantissa, &fraction{words - 1: 1 << (doubtful - 1)}) != 0 {
		x.mantissa = fraction{topBit}
		return x.Ldexp(1)
	}
	x.mantissa[words-1] &^= 1<<doubtful - 1
	return x
}

// CmpAbs compares |x| with |y|. Neither may be NaN.
func (x Float) CmpAbs(y Float) int {
	if order := cmp.Or(cmp.Compare(x.class, y.class), cmp.Compare(x.exponent, y.exponent)); order != 0 {
		return order
	}
	return slices.Compare(x.mantissa[:], y.mantissa[:])
}

// Negative reports whether x is below zero.
func (x Float) Negative() bool { return x.negative && (x.class == ordinary || x.class == infinite) }

// Min returns the lower of x and y, or NaN if either is.
func (x Float) Min(y Float) Float {
	if x.class == notANumber || y.class != notANumber && x.Sub(y).Negative() {
		return x
	}
	return y
}

// Max returns the higher of x and y, or NaN if either is.
func (x Float) Max(y Float) Float { return x.Neg().Min(y.Neg()).Neg() }
