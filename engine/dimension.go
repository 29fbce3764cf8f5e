package engine

import (
	"fmt"
	"math/big"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/base/format"
)

// Dimension is the size of a kernel's feature space, which caps the rank of its Gram matrices.
// The zero value is unknown: k has no proof, or no map that the engine can count.
type Dimension struct {
	Finite   *big.Int // nil unless finite and known
	Infinite bool
}

// String returns decimal digits, "infinite" or "unknown".
func (d Dimension) String() string {
	switch {
	case d.Infinite:
		return "infinite"
	case d.Finite == nil:
		return "unknown"
	}
	return d.Finite.String()
}

// Dimension returns the size of k's feature space for points with dim coordinates.
func (k Kernel) Dimension(dim int) Dimension {
	if _, proved := k.Proof(); !proved || dim < 0 {
		return Dimension{}
	}
	present, ok := k.root.series(signOf)
	if !ok {
		return Dimension{Infinite: k.root.infinite()}
	}
	total := new(big.Int)
	for degree, weight := range present {
		if weight != 0 {
			total.Add(total, new(big.Int).Binomial(int64(dim+degree-1), int64(degree)))
		}
	}
	return Dimension{Finite: total}
}

// infinite reports whether a proved term certainly has no finite map.
func (t *term) infinite() bool {
	vanishes := func(t *term) bool { v, ok := t.constant(); return ok && v == 0 }
	switch _, constant := t.constant(); {
	case constant:
		return false
	case t.kind == familyTerm:
		return t.family.polynomial == nil && t.family.compares == datasets.KindPoints
	case t.is("*") && slices.ContainsFunc(t.factors(), vanishes):
		return false
	case t.is("exp"):
		point, _ := t.onePoint()
		return point == "" && !slices.ContainsFunc(t.args[0].factors(), vanishes)
	}
	return slices.ContainsFunc(t.args, (*term).infinite)
}

func identity(v float64) float64 { return v }

// series returns t's coefficients as a polynomial in x·z, if it is one of at most maxDegree.
// Every number first passes through weigh: signs alone show which powers appear, and cannot underflow.
func (t *term) series(weigh func(float64) float64) ([]float64, bool) {
	if v, ok := t.constant(); ok {
		return []float64{weigh(v)}, true
	}
	switch {
	case t.is("dot"):
		return []float64{0, 1}, true
	case t.kind == familyTerm && t.family.polynomial != nil:
		scale, shift, degree := t.family.polynomial(t.params)
		return raise([]float64{weigh(shift), weigh(scale)}, degree)
	case t.kind != operatorTerm || len(t.args) != 2:
		return nil, false
	}
	a, okA := t.args[0].series(weigh)
	b, okB := t.args[1].series(weigh)
	n, whole := t.wholeExponent()
	switch {
	case !okA || !okB:
	case t.is("+"):
		sum := make([]float64, max(len(a), len(b)))
		copy(sum, a)
		for i, v := range b {
			sum[i] += v
		}
		return sum, true
	case t.is("*"):
		return multiply(a, b)
	case t.is("/") && len(b) == 1:
		return multiply(a, []float64{1 / b[0]})
	case whole:
		return raise(a, n)
	}
	return nil, false
}

func multiply(a, b []float64) ([]float64, bool) {
	product := make([]float64, len(a)+len(b)-1)
	for i, u := range a {
		for j, v := range b {
			if u != 0 && v != 0 {
				product[i+j] += u * v
			}
		}
	}
	return product, len(product) <= maxDegree+1
}

func raise(a []float64, n int) (power []float64, ok bool) {
	for power, ok = a, true; ok && n > 1; n-- {
		power, ok = multiply(power, a)
	}
	return power, ok
}

// Brief writes the size of a feature space in a few columns.
func (d Dimension) Brief() string {
	switch digits := d.String(); {
	case d.Infinite:
		return "∞"
	case d.Finite == nil:
		return "?"
	case len(digits) > 16:
		return fmt.Sprintf("%s.%se%d", digits[:1], digits[1:3], len(digits)-1)
	default:
		return format.Grouped(digits)
	}
}
