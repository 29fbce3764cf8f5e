package figure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"kernellab/internal/figure/surface"
)

// Curves returns curves in space as one solid series.
func Curves(ink Ink, curves ...[]r3.Vec) Series {
	s := Series{Ink: ink, Line: Solid}
	for _, curve := range curves {
		for _, p := range curve {
			s.Add(p)
		}
		s.Add(r3.Vec{X: math.NaN()})
	}
	return s
}

// Add appends a point in space to the series.
func (s *Series) Add(p r3.Vec) {
	s.X = append(s.X, p.X)
	s.Y = append(s.Y, p.Y)
	s.Z = append(s.Z, p.Z)
}

// Project returns the flat chart that shows the series and labels of a chart in space over its drawn scene.
// What the surface hides is left out, but for labels, stars and cursors.
func (c Chart) Project(r *surface.Raster) Chart {
	// The raster's rows run down, and a chart's axis runs up.
	c.X, c.Y = Axis{Max: float64(r.W), Hidden: true}, Axis{Min: -float64(r.H), Hidden: true}
	c.Series, c.Labels = slices.Clone(c.Series), slices.Clone(c.Labels)
	for i, s := range c.Series {
		c.Series[i] = s.project(r)
	}
	for i, l := range c.Labels {
		x, y, _ := r.Locate(r3.Vec{X: l.X, Y: l.Y, Z: l.Z})
		c.Labels[i].X, c.Labels[i].Y = x, -y
	}
	return c
}

func (s Series) project(r *surface.Raster) Series {
	const step, mostSteps = 0.02, 200 // a line is tested for being hidden this often
	flat := s
	flat.X, flat.Y, flat.Z = nil, nil, nil
	add := func(p r3.Vec) {
		x, y, hidden := r.Locate(p)
		if hidden && s.Mark != Cursor && s.Mark != Star {
			x = math.NaN()
		}
		flat.X = append(flat.X, x)
		flat.Y = append(flat.Y, -y)
	}
	last := r3.Vec{X: math.NaN()}
	for i := range min(s.len(), len(s.Z)) {
		p := r3.Vec{X: s.X[i], Y: s.Y[i], Z: s.Z[i]}
		if s.Line != NoLine {
			steps := min(math.Ceil(r3.Norm(r3.Sub(p, last))/step), mostSteps)
			for k := 1.0; k < steps; k++ {
				add(surface.Between(last, p, k/steps))
			}
		}
		add(p)
		last = p
	}
	return flat
}

// PlaneOutline returns the edge of a scene's plane.
func PlaneOutline(s *surface.Scene) Series {
	return Curves(Accent, slices.Concat(s.Plane, s.Plane[:min(len(s.Plane), 1)]))
}
