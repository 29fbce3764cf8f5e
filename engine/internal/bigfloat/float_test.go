package bigfloat

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// random returns a number with every bit in use, of a size from 2^low to 2^high.
func random(rng *rand.Rand, low, high int) Float {
	x := Float{exponent: int32(low + rng.IntN(high-low+1)), negative: rng.IntN(2) == 0, class: ordinary}
	for i := range x.mantissa {
		x.mantissa[i] = rng.Uint64()
	}
	x.mantissa[0] |= topBit
	return x
}

// agree checks that got is within 2^(size−300) of want.
func agree(t *testing.T, name string, got Float, want *big.Float, size int) {
	t.Helper()
	if d := newWide(0).Sub(got.big(), want); !got.Finite() || d.Sign() != 0 && d.MantExp(nil) > size-300 {
		t.Fatalf("%s: got %.95g, want %.95g", name, got.big(), want)
	}
}

func TestArithmeticAgreesWithMathBig(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		x, y := random(rng, -i/4, i/4), random(rng, -i/4, i/4)
		agree(t, "sum", x.Add(y), newWide(0).Add(x.big(), y.big()), max(x.Exponent(), y.Exponent()))
		agree(t, "product", x.Mul(y), newWide(0).Mul(x.big(), y.big()), x.Exponent()+y.Exponent())
		agree(t, "quotient", x.Div(y), newWide(0).Quo(x.big(), y.big()), x.Exponent()-y.Exponent())
		agree(t, "root", x.Abs().Sqrt(), newWide(0).Sqrt(x.Abs().big()), x.Exponent()/2)
		if got, want := x.CmpAbs(y), x.Abs().big().Cmp(y.Abs().big()); got != want {
			t.Fatalf("CmpAbs gives %d, want %d", got, want)
		}
		if v := From(float64(i + 1)); x.Div(x) != one() || v.Mul(v).Sqrt() != v {
			t.Fatalf("an exact quotient or root is not exact at %d", i)
		}
	}
}

// taylor sums xᵏ/k! with the signs repeating.
func taylor(x Float, signs ...float64) *big.Float {
	sum, term, v := newWide(0), newWide(1), x.big()
	for k := 0; term.MantExp(nil) > -700; k++ {
		sum.Add(sum, newWide(0).Mul(term, big.NewFloat(signs[k%len(signs)])))
		term.Mul(term, v).Quo(term, big.NewFloat(float64(k+1)))
	}
	return sum
}

func TestFunctionsAgreeWithTheirSeries(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range 150 {
		x := random(rng, 3-i/3, 6)
		exp := taylor(x, 1)
		agree(t, "exp", x.Exp(), exp, exp.MantExp(nil))
		agree(t, "log", fromBig(exp).Log(), x.big(), 0)
		agree(t, "sin", x.Sin(), taylor(x, 0, 1, 0, -1), min(x.Exponent(), 0))
		agree(t, "cos", x.Cos(), taylor(x, 1, 0, -1, 0), 0)
		agree(t, "tanh", x.Tanh(), newWide(0).Quo(taylor(x, 0, 1), taylor(x, 1, 0)), min(x.Exponent(), 0)+4)
		power := x.Abs().Sqrt().WholePower(-3)
		agree(t, "power", x.Abs().Pow(From(-1.5)), power.big(), power.Exponent())
		far := random(rng, 10, 1000)
		agree(t, "sin 2x", far.Ldexp(1).Sin(), far.Sin().Mul(far.Cos()).Ldexp(1).big(), 0)
	}
}

func TestSpecialValuesBehaveAsInFloat64(t *testing.T) {
	values := []float64{0, 1, -1, 0.5, 2, -3, 1e8, -1e8, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, a := range values {
		for _, b := range values {
			x, y := From(a), From(b)
			got := []Float{x.Add(y), x.Mul(y), x.Div(y), x.Pow(y), x.Min(y), x.Max(y), x.Sqrt(), x.Exp(), x.Log(), x.Sin(), x.Cos(), x.Tanh()}
			want := []float64{a + b, a * b, a / b, math.Pow(a, b), min(a, b), max(a, b),
				math.Sqrt(a), math.Exp(a), math.Log(a), math.Sin(a), math.Cos(a), math.Tanh(a)}
			for i, w := range want {
				g := got[i].Float64()
				near := !math.IsInf(w, 0) && math.Abs(g-w) <= 1e-14*math.Abs(w)
				if bothNaN := math.IsNaN(g) && math.IsNaN(w); g != w && !near && !bothNaN {
					t.Errorf("operation %d on %g and %g gives %g, want %g", i, a, b, g, w)
				}
			}
		}
	}
}

func TestDigitsAreSmallAndGiveTheNumberBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	digits := make([]float64, MaxDigits)
	for range 1000 {
		x := random(rng, -330, 19)
		x.Digits(digits)
		agree(t, "digits", FromDigits(digits), x.big(), 7)
		for _, d := range digits {
			if math.Abs(d) > 1<<20 {
				t.Fatalf("digit %g", d)
			}
		}
	}
}
