package datasets

import (
	"cmp"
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

// Scaler maps coordinate j of a point to (x − Offset[j]) / Divisor[j]. Where x is a gap (NaN),
// it first takes Fill[j] in its place.
// The zero value is the identity.
type Scaler struct {
	Scaling Scaling   `json:"scaling,omitempty"`
	Offset  []float64 `json:"offset,omitempty"`
	Divisor []float64 `json:"divisor,omitempty"`
	Fill    []float64 `json:"fill,omitempty"`
}

func fitDenseScaler(scaling Scaling, fill bool, p Points) (Scaler, error) {
	if err := scaling.Check(); err != nil {
		return Scaler{}, err
	}
	var values []float64
	if fill {
		values = medians(p)
		p = p.filled(values)
	}
	if p.Len() > 0 {
		if err := p.check(); err != nil {
			return Scaler{}, err
		}
	}
	s := NewScaler(scaling, p)
	s.Fill = values
	return s, nil
}

// NewScaler fits a scaling to p. A column that is constant, up to rounding, becomes 0 with divisor 1.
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
		s.Offset[j], s.Divisor[j] = scaling.fit(column, 0)
	}
	return s
}

// fit returns the offset and divisor of a column that has the values and as many further zeros. It overwrites the values.
func (s Scaling) fit(values []float64, zeros int) (offset, divisor float64) {
	if len(values) == 0 {
		return 0, 1
	}
	low, high := slices.Min(values), slices.Max(values)
	if zeros > 0 {
		low, high = min(low, 0), max(high, 0)
	}
	if isConstant(low, high) {
		return low, 1
	}
	offset, divisor = low, min(high-low, math.MaxFloat64)
	if s == Standard {
		offset, divisor = moments(values, zeros, low, high)
	}
	return offset, cmp.Or(divisor, 1)
}

// isConstant reports whether a column's range is only rounding, such as that of a sum or of a
// spreadsheet's 15 digits. Scaling would blow that up into a feature. Whole numbers are exact.
func isConstant(low, high float64) bool {
	const rounding, largestExact = 0x1p-46, 0x1p53
	size := max(-low, high)
	exact := low == math.Trunc(low) && high == math.Trunc(high) && size <= largestExact
	return low == high || (!exact && high-low <= rounding*size)
}

// moments returns the mean and population standard deviation of the values and as many
// further zeros, which span low to high. It overwrites the values.
func moments(values []float64, zeros int, low, high float64) (mean, deviation float64) {
	// Scaling by a power of two is exact, and keeps the squares from overflowing or vanishing.
	_, exponent := math.Frexp(max(-low, high))
	exponent = max(exponent, -1000)
	factor := math.Ldexp(1, -exponent)
	low, high = low*factor, high*factor
	span, n := high-low, float64(len(values)+zeros)

	var first, second unitSum
	for i, v := range values {
		values[i] = (v*factor - low) / span
		first.add(values[i], 1)
	}
	zero := -low / span
	first.add(zero, zeros)
	centre := first.value() / n
	for _, v := range values {
		second.add((v-centre)*(v-centre), 1)
	}
	second.add((zero-centre)*(zero-centre), zeros)
	return math.Ldexp(low+centre*span, exponent), math.Ldexp(math.Sqrt(second.value()/n)*span, exponent)
}

// unitSum adds up to 2³² numbers between 0 and 1 in fixed point, where their order cannot change the sum.
type unitSum [3]uint64

func (s *unitSum) add(v float64, times int) {
	for k := range s {
		v *= 1 << 30
		whole := int64(v)
		s[k] += uint64(whole) * uint64(times)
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
	case len(s.Fill) > 0 && len(s.Fill) != dim:
		return fmt.Errorf("the scaler fills %s, and the points have %d", phrase.Count(len(s.Fill), "feature"), dim)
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

// Apply returns a filled and scaled copy of p, or p itself for the identity. Results beyond the range of
// float64 stop at its edge. Where [Scaler.Transform] would give an error, every coordinate is NaN,
// so that no kernel accepts the points.
func (s Scaler) Apply(p Points) Points {
	if s.Check(p.Dim) != nil {
		return Points{Dim: p.Dim, Values: slices.Repeat([]float64{math.NaN()}, len(p.Values))}
	}
	p = p.filled(s.Fill)
	if len(s.Offset) == 0 {
		return p
	}
	result := Points{Dim: p.Dim, Values: make([]float64, len(p.Values))}
	s.scaleInto(result, p)
	return result
}

func (s Scaler) scaleInto(result, p Points) {
	for i := range p.Len() {
		out := result.Row(i)
		for j, v := range p.Row(i) {
			out[j] = scaled(v, s.Offset[j], s.Divisor[j])
		}
	}
}

func scaled(v, offset, divisor float64) float64 {
	result := (v - offset) / divisor
	if math.Abs(result) > math.MaxFloat64 {
		return max(-math.MaxFloat64, min(2*((v/2-offset/2)/divisor), math.MaxFloat64))
	}
	return result
}
