package bigfloat

import (
	"encoding/binary"
	"math/big"
	"sync"
)

// wide is the precision in which constants are worked out. It has room for π to reduce any float64.
const wide = Precision + 1088

func newWide(v float64) *big.Float { return big.NewFloat(v).SetPrec(wide) }

// fromBig returns the first bits of a finite v.
func fromBig(v *big.Float) Float {
	if v.Sign() == 0 {
		return Float{}
	}
	m := new(big.Float)
	x := Float{exponent: int32(v.MantExp(m)), negative: v.Signbit(), class: ordinary}
	whole, _ := m.SetMantExp(m, Precision).Int(nil)
	bytes := whole.FillBytes(make([]byte, 8*words))
	for i := range x.mantissa {
		x.mantissa[i] = binary.BigEndian.Uint64(bytes[8*i:])
	}
	return x
}

// big returns a finite x exactly.
func (x Float) big() *big.Float {
	var bytes []byte
	for _, word := range x.mantissa {
		bytes = binary.BigEndian.AppendUint64(bytes, word)
	}
	v := newWide(0).SetInt(new(big.Int).SetBytes(bytes))
	if x.negative {
		v.Neg(v)
	}
	return v.SetMantExp(v, int(x.exponent)-Precision)
}

// fixed returns |x|, which must be below 1, as a fraction.
func (x Float) fixed() fraction {
	x.mantissa.shiftRight(uint(-x.exponent))
	return x.mantissa
}

func fromFixed(f fraction) Float {
	x := Float{mantissa: f, class: ordinary}
	x.normalise()
	return x
}

// arcSeries returns Σ sign^k / ((2k+1)·n^(2k+1)): atan(1/n) for sign −1, and atanh(1/n) for +1.
func arcSeries(n, sign float64) *big.Float {
	sum, power, term := newWide(0), newWide(n), newWide(0)
	for k := 1.0; power.MantExp(nil) > -wide; k += 2 {
		power.Quo(power, big.NewFloat(n*n))
		sum.Add(sum, term.Quo(power, big.NewFloat(k)))
		power.Mul(power, big.NewFloat(sign))
	}
	return sum
}

// expConstants is what Exp needs.
type expConstants struct {
	log2e  Float
	powers [4][256]Float // powers[t][i] is 2^(i/256^(t+1))
	series [9]fraction   // (ln 2)^k / k!, from k = 1
}

var forExp = sync.OnceValue(func() *expConstants {
	c, ln2 := new(expConstants), arcSeries(3, 1)
	ln2.Add(ln2, ln2)
	c.log2e = fromBig(newWide(0).Quo(newWide(1), ln2))
	term := newWide(1)
	for k := range c.series {
		term.Mul(term, ln2).Quo(term, big.NewFloat(float64(k+1)))
		c.series[k] = fromBig(term).fixed()
	}
	root := big.NewFloat(2).SetPrec(Precision + 64)
	for t := range c.powers {
		for range 8 {
			root.Sqrt(root)
		}
		power := big.NewFloat(1).SetPrec(root.Prec())
		for i := range c.powers[t] {
			c.powers[t][i] = fromBig(power)
			power.Mul(power, root)
		}
	}
	return c
})

// sinConstants is what Sin and Cos need.
type sinConstants struct {
	wideHalfPi *big.Float
	halfPi     Float
	factorials [68]fraction // 1/k!, from k = 2
}

var forSin = sync.OnceValue(func() *sinConstants {
	// Machin: π/4 = 4·atan(1/5) − atan(1/239).
	halfPi := arcSeries(5, -1)
	halfPi.SetMantExp(halfPi, 2).Sub(halfPi, arcSeries(239, -1)).SetMantExp(halfPi, 1)
	c := &sinConstants{wideHalfPi: halfPi, halfPi: fromBig(halfPi)}
	term := newWide(1)
	for k := range c.factorials {
		c.factorials[k] = fromBig(term.Quo(term, big.NewFloat(float64(k+2)))).fixed()
	}
	return c
})

// Pi returns π.
func Pi() Float { return forSin().halfPi.Ldexp(1) }
