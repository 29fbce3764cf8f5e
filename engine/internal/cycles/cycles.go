// Package cycles finds the periods with which a series repeats.
package cycles

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	mostPoints = 2000 // the work grows as their square
	oversample = 8    // frequencies within the width of one peak
	harmonics  = 3    // of a cycle's shape, when its period is made exact
	trendTerms = 3    // a parabola
)

// Periods returns up to count periods of y along x, the strongest first. They are the peaks of the
// periodogram (Schuster, 1898) of what a trend leaves, each made exact by least squares. x need not be evenly spaced.
func Periods(x, y []float64, count int) (periods []float64) {
	s := newSeries(x, y)
	if len(s.t) <= 2*(trendTerms+2*harmonics) || s.span == 0 {
		return nil
	}
	power := s.periodogram()
	var peaks []int
	for i := oversample; i < len(power); i++ { // a period has to repeat, so it is shorter than the series
		if power[i] > power[i-1] && (i+1 == len(power) || power[i] >= power[i+1]) {
			peaks = append(peaks, i)
		}
	}
	slices.SortStableFunc(peaks, func(a, b int) int { return cmp.Compare(power[b], power[a]) })
	for _, peak := range peaks[:min(count, len(peaks))] {
		periods = append(periods, s.span/s.refine(float64(peak)/oversample))
	}
	return periods
}

// series has its times from 0 to 1, so that a frequency counts the cycles in all of it.
type series struct {
	t, y []float64
	span float64
}

// newSeries keeps the latest points, since a thinner sample would hide short periods.
func newSeries(x, y []float64) (s series) {
	order := make([]int, len(x))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(x[a], x[b]), cmp.Compare(y[a], y[b])) })
	order = order[max(len(order)-mostPoints, 0):]
	s.span = x[order[len(order)-1]] - x[order[0]]
	for _, i := range order {
		s.t, s.y = append(s.t, (x[i]-x[order[0]])/s.span), append(s.y, y[i])
	}
	return s
}

// periodogram goes up to two points a cycle. Each point's wave turns by the same angle from one frequency to the next.
func (s series) periodogram() []float64 {
	times := len(slices.Compact(slices.Clone(s.t)))
	sums := make([]complex128, oversample*(times-1)/2+1)
	for i, residual := range s.residuals(0, 0) {
		wave, turn := complex(residual, 0), cmplx.Rect(1, 2*math.Pi*s.t[i]/oversample)
		for f := range sums {
			sums[f] += wave
			wave *= turn
		}
	}
	power := make([]float64, len(sums))
	for f, sum := range sums {
		power[f] = cmplx.Abs(sum)
	}
	return power
}

// residuals is what least squares leaves of y, after the trend and so many harmonics of a frequency.
func (s series) residuals(frequency float64, waves int) []float64 {
	terms := mat.NewDense(len(s.t), trendTerms+2*waves, nil)
	for i, t := range s.t {
		row := append(terms.RawRowView(i)[:0], 1, t, t*t)
		for h := range waves {
			sin, cos := math.Sincos(2 * math.Pi * frequency * float64(h+1) * t)
			row = append(row, sin, cos)
		}
	}
	// On an even grid some harmonics are the same wave, so the rank may be lower.
	var svd mat.SVD
	var weights, left mat.VecDense
	y := mat.NewVecDense(len(s.y), s.y)
	if !svd.Factorize(terms, mat.SVDThin) {
		return s.y
	}
	svd.SolveVecTo(&weights, y, svd.Rank(1e-8))
	left.MulVec(terms, &weights)
	left.SubVec(y, &left)
	return left.RawVector().Data
}

// refine halves its step around the best frequency so far.
func (s series) refine(frequency float64) float64 {
	misfit := func(f float64) float64 { return floats.Norm(s.residuals(f, harmonics), 2) }
	least := misfit(frequency)
	for step := 1.0 / oversample; step > 1e-4; step /= 2 {
		for _, f := range []float64{frequency - step, frequency + step} {
			if m := misfit(f); m < least {
				frequency, least = f, m
			}
		}
	}
	return frequency
}
