package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Band is the filled area between two curves. X rises, and a NaN leaves a gap.
type Band struct {
	Name         string // for the legend; empty leaves it out
	X, Low, High []float64
	Ink          Ink
}

// Len returns the number of places at which the band is given.
func (b Band) Len() int { return min(len(b.X), len(b.Low), len(b.High)) }

func (m medium) bandColour(ink Ink) color.Color { return m.colour(ink).translucent(0.22) }

func (p *panel) drawBand(c draw.Canvas, b Band) {
	var lower, upper []vg.Point
	fill := func() {
		slices.Reverse(upper)
		if len(lower) > 1 {
			c.FillPolygon(p.bandColour(b.Ink), c.ClipPolygonXY(append(lower, upper...)))
		}
		lower, upper = nil, nil
	}
	for i := range b.Len() {
		x, low, high := p.X.Share(b.X[i]), p.Y.Share(b.Low[i]), p.Y.Share(b.High[i])
		if math.IsNaN(x + low + high) {
			fill()
			continue
		}
		lower = append(lower, vg.Point{X: c.X(x), Y: c.Y(low)})
		upper = append(upper, vg.Point{X: c.X(x), Y: c.Y(high)})
	}
	fill()
}
