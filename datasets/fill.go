package datasets

import (
	"math"
	"slices"
)

// medians returns the median of each coordinate of p, gaps aside. It is 0 for one that has only gaps.
func medians(p Points) []float64 {
	middles := make([]float64, p.Dim)
	column := make([]float64, 0, p.Len())
	for j := range p.Dim {
		column = column[:0]
		for i := range p.Len() {
			if v := p.Values[i*p.Dim+j]; !math.IsNaN(v) {
				column = append(column, v)
			}
		}
		if n := len(column); n > 0 {
			slices.Sort(column)
			middles[j] = midpoint(column[(n-1)/2], column[n/2])
		}
	}
	return middles
}

// midpoint is (a + b) / 2 without overflow.
func midpoint(a, b float64) float64 {
	if math.IsInf(a+b, 0) {
		return a/2 + b/2
	}
	return (a + b) / 2
}

// hasGaps reports whether some coordinate is NaN, which stands for a value that a [Scaler] is to fill.
func (p Points) hasGaps() bool { return slices.ContainsFunc(p.Values, math.IsNaN) }

// filled returns a copy of p with the given values in its gaps, or p itself if there is nothing to do.
func (p Points) filled(values []float64) Points {
	if len(values) == 0 || !p.hasGaps() {
		return p
	}
	p.Values = slices.Clone(p.Values)
	for at, v := range p.Values {
		if math.IsNaN(v) {
			p.Values[at] = values[at%p.Dim]
		}
	}
	return p
}
