package bigfloat

import (
	"math"
	"math/big"
)

// Exp returns eˣ. It is 2^(whole + rest): tables give the first 32 bits of rest, and a series the others.
func (x Float) Exp() Float {
	if x.class != ordinary || x.exponent > 24 {
		return From(math.Exp(x.clamped()))
	}
	c := forExp()
	t := x.Mul(c.log2e)
	whole, rest := 0, t.mantissa
	if t.exponent > 0 {
		whole = int(rest[0] >> (64 - t.exponent))
		rest.shiftLeft(uint(t.exponent))
	} else {
		rest = t.fixed()
	}
	if t.negative {
		borrow := rest.sub(&fraction{}, &rest)
		whole = -whole - int(borrow)
	}
	first := rest[0] >> 32
	rest[0] &= 1<<32 - 1

	y := Float{exponent: 1, class: ordinary}
	for k := len(c.series) - 1; k >= 0; k-- {
		y.mantissa.add(&y.mantissa, &c.series[k])
		y.mantissa.mul(&y.mantissa, &rest)
	}
	// The series lacks its first term, 1.
	y.mantissa.shiftRight(1)
	y.mantissa[0] |= topBit
	for i := range c.powers {
		y = y.Mul(c.powers[i][uint8(first>>(24-8*i))])
	}
	return y.Ldexp(whole)
}

// Log returns the natural logarithm. It corrects float64's answer g by the series of log(x·e^−g).
func (x Float) Log() Float {
	if x.class != ordinary || x.negative {
		return From(math.Log(x.clamped()))
	}
	sum := From(math.Log(x.Ldexp(1-int(x.exponent)).Float64()) + float64(x.exponent-1)*math.Ln2)
	ratio := x.Mul(sum.Neg().Exp())
	if ratio.class != ordinary {
		return From(math.NaN())
	}
	// log((1+u)/(1−u)) = 2(u + u³/3 + u⁵/5 + …)
	u := ratio.Sub(one()).Div(ratio.Add(one()))
	square := u.Mul(u)
	for k, power := 1.0, u.Ldexp(1); power.Exponent() > -Precision; k += 2 {
		sum = sum.Add(power.Div(From(k)))
		power = power.Mul(square)
	}
	return sum
}

// Pow returns xʸ.
func (x Float) Pow(y Float) Float {
	if x.class != ordinary || y.class != ordinary {
		return From(math.Pow(x.clamped(), y.clamped()))
	}
	rest := y.mantissa
	rest.shiftLeft(uint(max(y.exponent, 0)))
	whole := rest == fraction{}
	switch {
	case whole && y.exponent <= 32:
		return x.WholePower(int(y.Float64()))
	case !x.negative:
		return x.Log().Mul(y).Exp()
	case whole:
		size := x.Abs().Pow(y)
		size.negative = math.Mod(y.clamped(), 2) != 0
		return size
	}
	return From(math.NaN())
}

// WholePower returns xⁿ.
func (x Float) WholePower(n int) Float {
	if n < 0 {
		return one().Div(x.WholePower(-n))
	}
	y := one()
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			y = y.Mul(x)
		}
		if n > 1 {
			x = x.Mul(x)
		}
	}
	return y
}

// Tanh returns the hyperbolic tangent.
func (x Float) Tanh() Float {
	if x.class != ordinary {
		return From(math.Tanh(x.clamped()))
	}
	m := x.Abs().Ldexp(1).Neg().expm1()
	y := m.Div(m.Add(From(2)))
	y.negative = x.negative
	return y
}

// expm1 returns eˣ − 1, with all its bits also where x is small.
func (x Float) expm1() Float {
	if x.exponent > -12 {
		return x.Exp().Sub(one())
	}
	var sum Float
	for k, term := 2.0, x; term.class == ordinary && term.exponent > x.exponent-Precision; k++ {
		sum = sum.Add(term)
		term = term.Mul(x).Div(From(k))
	}
	return sum
}

// Sin returns the sine. It is NaN past the range of float64.
func (x Float) Sin() Float { return x.shiftedSin(0) }

// Cos returns the cosine. It is NaN past the range of float64.
func (x Float) Cos() Float { return x.shiftedSin(1) }

// shiftedSin returns sin(x + quarters·π/2).
func (x Float) shiftedSin(quarters int) Float {
	if !x.Finite() || x.exponent > 1024 {
		return From(math.NaN())
	}
	c := forSin()
	r, taken := c.reduce(x)
	quarters += taken
	// cos r = 1 − r²(1/2! − r²(1/4! − …)), and sin r = r·(1 − r²(1/3! − r²(1/5! − …))).
	square, sum := r.Mul(r).fixed(), fraction{}
	for k := len(c.factorials) - 1 - quarters&1; k >= 0; k -= 2 {
		sum.sub(&c.factorials[k], &sum)
		sum.mul(&sum, &square)
	}
	y := one().Sub(fromFixed(sum))
	if quarters&1 == 0 {
		y = y.Mul(r)
	}
	if quarters&2 != 0 {
		return y.Neg()
	}
	return y
}

// reduce returns x as quarters·π/2 + r, with |r| at most about π/4. Only quarters modulo 4 is right.
func (c *sinConstants) reduce(x Float) (r Float, quarters int) {
	if x.exponent <= 12 {
		q := math.Round(x.Float64() / (math.Pi / 2))
		return x.Sub(c.halfPi.Mul(From(q))), int(q)
	}
	// The subtraction cancels as many bits as x has before the point.
	v := x.big()
	ratio := newWide(0).Quo(v, c.wideHalfPi)
	q, _ := ratio.Add(ratio, big.NewFloat(0.5*float64(v.Sign()))).Int(nil)
	v.Sub(v, ratio.SetInt(q).Mul(ratio, c.wideHalfPi))
	return fromBig(v), int(q.Mod(q, big.NewInt(4)).Int64())
}
