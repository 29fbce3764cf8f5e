package datasets

import (
	"fmt"
	"math"
	"slices"

	"kernellab/datasets/internal/phrase"
)

// Scaling is a way to bring features to a common range.
type Scaling string

// The scalings.
const (
	NoScaling Scaling = "none"
	Standard  Scaling = "standard" // mean 0, population standard deviation 1
	MinMax    Scaling = "minmax"   // from 0 to 1
)

// Check refuses a scaling that is not among the three. The empty one is [NoScaling].
func (s Scaling) Check() error {
	if s != "" && s != NoScaling && s != Standard && s != MinMax {
		return fmt.Errorf("there is no scaling %s: choose from %s, %s, %s", phrase.Quote(string(s)), NoScaling, Standard, MinMax)
	}
	return nil
}

// Scaler maps coordinate j of a point to (x − Offset[j]) / Divisor[j].
// The zero value is the identity.
type Scaler struct {
	Scaling Scaling   `json:"scaling,omitempty"`
	Offset  []float64 `json:"offset,omitempty"`
	Divisor []float64 `json:"divisor,omitempty"`
}

// NewScaler fits a scaling to p. A constant column becomes exactly 0, with divisor 1.
// The result does not depend on the order of the rows. An unknown scaling gives a scaler
// that [Scaler.Check] and [Scaler.Transform] refuse.
func NewScaler(scaling Scaling, p Points) Scaler {
	s := Scaler{Scaling: scaling}
	if (scaling != Standard && scaling != MinMax) || p.Len() == 0 {
		return s
	}
	s.Offset, s.Divisor = make([]float64, p.Dim), make([]float64, p.Dim)
	column := make([]float64, p.Len())
	for j := range p.Dim {
		for i := range column {
			column[i] = p.Values[i*p.Dim+j]
		}
		low, high := slices.Min(column), slices.Max(column)
		offset, divisor := low, min(high-low, math.MaxFloat64)
		if scaling == Standard && low < high {
			offset, divisor = moments(column, low, high)
		}
		if divisor == 0 {
			divisor = 1
		}
		s.Offset[j], s.Divisor[j] = offset, divisor
	}
	return s
}

// moments returns the mean and population standard deviation of values that span low to high.
// It overwrites the values.
func moments(values []float64, low, high float64) (mean, deviation float64) {
	// Scaling by a power of two is exact, and keeps the squares from overflowing or vanishing.
	_, exponent := math.Frexp(max(-low, high))
	exponent = max(exponent, -1000)
	factor := math.Ldexp(1, -exponent)
	low, high = low*factor, high*factor
	span, n := high-low, float64(len(values))

	var first, second unitSum
	for i, v := range values {
		values[i] = (v*factor - low) / span
		first.add(values[i])
	}
	centre := first.value() / n
	for _, v := range values {
		second.add((v - centre) * (v - centre))
	}
	return math.Ldexp(low+centre*span, exponent), math.Ldexp(math.Sqrt(second.value()/n)*span, exponent)
}

// unitSum adds up to 2³² numbers between 0 and 1 in fixed point, where their order cannot change the sum.
type unitSum [3]uint64

func (s *unitSum) add(v float64) {
	for k := range s {
		v *= 1 << 30
		whole := int64(v)
		s[k] += uint64(whole)
		v -= float64(whole)
	}
}

func (s *unitSum) value() float64 {
	return float64(s[0])*0x1p-30 + (float64(s[1])*0x1p-60 + float64(s[2])*0x1p-90)
}

// Check reports why s cannot scale points of the given dimension.
func (s Scaler) Check(dim int) error {
	switch {
	case len(s.Offset) != len(s.Divisor):
		return fmt.Errorf("the scaler has %s and %s", phrase.Count(len(s.Offset), "offset"), phrase.Count(len(s.Divisor), "divisor"))
	case len(s.Offset) > 0 && len(s.Offset) != dim:
		return fmt.Errorf("the scaler was fitted to %s, and the points have %d", phrase.Count(len(s.Offset), "feature"), dim)
	}
	return s.Scaling.Check()
}

// Transform is [Scaler.Apply] with an error for an unknown scaling or the wrong dimension.
func (s Scaler) Transform(p Points) (Points, error) {
	if err := s.Check(p.Dim); err != nil {
		return Points{}, err
	}
	return s.Apply(p), nil
}

// Apply returns a scaled copy of p, or p itself for the identity. Results beyond the range of
// float64 stop at its edge. Where [Scaler.Transform] would give an error, every coordinate is NaN,
// so that no kernel accepts the points.
func (s Scaler) Apply(p Points) Points {
	if s.Check(p.Dim) != nil {
		return Points{Dim: p.Dim, Values: slices.Repeat([]float64{math.NaN()}, len(p.Values))}
	}
	if len(s.Offset) == 0 {
		return p
	}
	scaled := Points{Dim: p.Dim, Values: make([]float64, len(p.Values))}
	for i := range p.Len() {
		out := scaled.Row(i)
		for j, v := range p.Row(i) {
			out[j] = (v - s.Offset[j]) / s.Divisor[j]
			if math.IsInf(out[j], 0) {
				half := (v/2 - s.Offset[j]/2) / s.Divisor[j]
				out[j] = max(-math.MaxFloat64, min(2*half, math.MaxFloat64))
			}
		}
	}
	return scaled
}
