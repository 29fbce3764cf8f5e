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
			upper := nthSmallest(column, n/2)
			middles[j] = midpoint(slices.Max(column[:(n+1)/2]), upper)
		}
	}
	return middles
}

// nthSmallest returns the value that sorting would put at index n, and leaves none larger before it.
// It is Hoare's selection, which takes linear time: every table is filled by default, so medians must cost little.
func nthSmallest(values []float64, n int) float64 {
	low, high := 0, len(values)-1
	for rounds := 0; low < high; rounds++ {
		const unlucky = 64 // only an order made to defeat the pivots takes so many
		if rounds == unlucky {
			slices.Sort(values[low : high+1])
			break
		}
		pivot, i, j := values[(low+high)/2], low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < n {
			low = i
		}
		if n < i {
			high = j
		}
	}
	return values[n]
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
