package vec

import (
	"math"

	c "kernellab/engine/internal/vec/expconst"
)

// ExpLimit is the largest argument that Exp accepts.
const ExpLimit = 709

// Exp replaces each value of whole tiles by exp(scale·v), within 2 ulp. Results
// below 4e-308 become zero, because subnormal numbers stall many processors.
func Exp(v []float64, scale float64) { exp(wholeTiles(v), scale) }

// Power replaces each value of whole tiles by (scale·v + shift)^degree, for degree ≥ 1.
func Power(v []float64, scale, shift float64, degree int) { power(wholeTiles(v), scale, shift, degree) }

func wholeTiles(v []float64) []float64 {
	if len(v) == 0 || len(v)%Lanes != 0 {
		panic("vec: not whole tiles")
	}
	return v
}

func expGo(v []float64, scale float64) {
	for i, x := range v {
		x = float64(x * scale) // the conversion forbids fusing, so both twins see one argument
		t := x*math.Log2E + c.Shifter
		if t < c.Shifter+c.MinExponent {
			v[i] = 0
			continue
		}
		n := t - c.Shifter
		r := x - n*c.Ln2High - n*c.Ln2Low
		r2 := r * r
		r4 := r2 * r2
		q := c.C2 + (c.C3*r + r2*(c.C4+c.C5*r) + r4*(c.C6+c.C7*r+r2*(c.C8+c.C9*r)+r4*(c.C10+c.C11*r)))
		v[i] = math.Float64frombits(math.Float64bits(1+(r+r2*q)) + math.Float64bits(t)<<52)
	}
}

func powerGo(v []float64, scale, shift float64, degree int) {
	for i, x := range v {
		x = x*scale + shift
		p := x
		for range degree - 1 {
			p *= x
		}
		v[i] = p
	}
}
