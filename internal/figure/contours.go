package figure

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/internal/figure/contour"
)

// At returns the raster's value at shares of its width and height from the top left,
// interpolated between the middles of its cells.
func (h *Heat) At(across, down float64) float64 {
	split := func(share float64, n int) (before, after int, t float64) {
		place := max(0, min(share*float64(n)-0.5, float64(n-1)))
		before = int(place)
		return before, min(before+1, n-1), place - float64(before)
	}
	left, right, s := split(across, h.W)
	top, bottom, t := split(down, h.H)
	row := func(y int) float64 { return (1-s)*h.Values[y*h.W+left] + s*h.Values[y*h.W+right] }
	return (1-t)*row(top) + t*row(bottom)
}

// Block returns one value of the raster as it looks at another size, w × rows: the mean of those that it covers.
// A lit row is never mixed with its neighbours, and all other rows are dim.
func (h *Heat) Block(x, y, w, rows int) (value float64, dim bool) {
	span := func(at, parts, n int) (from, to int) {
		if parts >= n {
			from = (2*at + 1) * n / (2 * parts)
			return from, from + 1
		}
		return at * n / parts, (at + 1) * n / parts
	}
	left, right := span(x, w, h.W)
	top, bottom := span(y, rows, h.H)
	lit := h.Lit > top && h.Lit <= bottom
	if lit {
		top, bottom = h.Lit-1, h.Lit
	}
	for row := top; row < bottom; row++ {
		value += floats.Sum(h.Values[row*h.W:][left:right])
	}
	return value / float64((right-left)*(bottom-top)), h.Lit > 0 && !lit
}

// Contour returns the curves on which the raster has the given values, as one solid series for a chart with these axes.
func (h *Heat) Contour(x, y Axis, levels ...float64) Series {
	s := Series{Ink: Plain, Line: Solid}
	// Values stand for the middles of their cells. The outermost are moved to the frame, so that curves reach it.
	share := func(place float64, n int) float64 {
		if place == 0 || place == float64(n-1) {
			return min(place, 1)
		}
		return (place + 0.5) / float64(n)
	}
	for _, level := range levels {
		for _, line := range contour.Lines(h.Values, h.W, h.H, level) {
			for _, p := range line {
				s.X = append(s.X, x.value(share(p.X, h.W)))
				s.Y = append(s.Y, y.value(1-share(p.Y, h.H)))
			}
			s.X = append(s.X, math.NaN())
			s.Y = append(s.Y, math.NaN())
		}
	}
	return s
}

// Levels returns up to about most round values strictly between the raster's Min and Max.
func (h *Heat) Levels(most int) []float64 {
	var levels []float64
	for _, tick := range h.scale().RoundTicks(max(most, 1)) {
		if tick.At > h.Min && tick.At < h.Max {
			levels = append(levels, tick.At)
		}
	}
	return levels
}
