// Package surface draws a lit surface and a see-through plane into a raster with a depth buffer.
// It chooses no colours: each pixel says what it shows and how brightly that is lit.
package surface

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"kernellab/internal/figure/contour"
)

// Scene is a surface and a plane, both of about the size of the cube from −1 to 1. Z is up.
type Scene struct {
	Mesh   Mesh     // may be empty
	Plane  []r3.Vec // the corners of a convex polygon, in order; may be empty
	Camera Camera
	// Frame is the points that must be in view.
	Frame []r3.Vec
}

// Mesh is a surface through W × H nodes, row after row.
type Mesh struct {
	W, H  int
	Nodes []r3.Vec
	Side  []float64 // at each node: positive on one side of the plane, negative on the other
}

// Cut returns the curves on which Side is zero.
func (m Mesh) Cut() [][]r3.Vec {
	var curves [][]r3.Vec
	for _, line := range contour.Lines(m.Side, m.W, m.H, 0) {
		curve := make([]r3.Vec, len(line))
		for i, p := range line {
			// The point lies on an edge, between these two nodes.
			from := m.Nodes[int(p.Y)*m.W+int(p.X)]
			to := m.Nodes[int(math.Ceil(p.Y))*m.W+int(math.Ceil(p.X))]
			curve[i] = Between(from, to, p.X-math.Floor(p.X)+p.Y-math.Floor(p.Y))
		}
		curves = append(curves, curve)
	}
	return curves
}

// Wires returns about the given numbers of the mesh's rows and columns, evenly spaced, as curves.
func (m Mesh) Wires(rows, columns int) [][]r3.Vec {
	var wires [][]r3.Vec
	for y := m.H - 1; y > 0 && rows > 0; y -= max((m.H-1)/rows, 1) {
		wires = append(wires, m.Nodes[y*m.W:][:m.W])
	}
	for x := 0; x < m.W-1 && columns > 0; x += max((m.W-1)/columns, 1) {
		wire := make([]r3.Vec, m.H)
		for y := range wire {
			wire[y] = m.Nodes[y*m.W+x]
		}
		wires = append(wires, wire)
	}
	return wires
}

// Between returns the point a share t of the way from a to b.
func Between(a, b r3.Vec, t float64) r3.Vec { return r3.Add(a, r3.Scale(t, r3.Sub(b, a))) }

// Camera looks at the scene after turning it about the vertical and tilting it towards the eye, in degrees.
type Camera struct{ Turn, Tilt float64 }

// rotation returns the map to the eye's coordinates: X to the right, Y up and Z away.
func (c Camera) rotation() func(r3.Vec) r3.Vec {
	sinTurn, cosTurn := math.Sincos(c.Turn * math.Pi / 180)
	sinTilt, cosTilt := math.Sincos(c.Tilt * math.Pi / 180)
	return func(p r3.Vec) r3.Vec {
		back := p.X*sinTurn + p.Y*cosTurn
		return r3.Vec{X: p.X*cosTurn - p.Y*sinTurn, Y: p.Z*cosTilt + back*sinTilt, Z: back*cosTilt - p.Z*sinTilt}
	}
}

// view is a parallel projection on to a raster.
type view struct {
	rotate        func(r3.Vec) r3.Vec
	scale, offset r3.Vec
}

// view fits the frame to a raster of square pixels. The width allows for any turn, so turning does not zoom.
func (s *Scene) view(w, h int) view {
	// A wide raster may stretch the scene sideways, and a tall one upwards, by no more than these factors.
	const wider, taller, margin = 1.75, 1.2, 0.97
	v := view{rotate: s.Camera.rotation()}
	reach, low, high := 0.1, -0.1, 0.1
	for _, p := range s.Frame {
		up := v.rotate(p).Y
		reach, low, high = max(reach, math.Hypot(p.X, p.Y)), min(low, up), max(high, up)
	}
	across, up := float64(w)/(2*reach), margin*float64(h)/(high-low)
	v.scale = r3.Vec{X: min(across, wider*up), Y: -min(up, taller*across), Z: 1}
	v.offset = r3.Vec{X: float64(w) / 2, Y: float64(h)/2 - v.scale.Y*(low+high)/2}
	return v
}

// project returns a point's place in pixels from the top left, and in Z its depth.
func (v view) project(p r3.Vec) r3.Vec {
	p = v.rotate(p)
	return r3.Vec{X: v.offset.X + v.scale.X*p.X, Y: v.offset.Y + v.scale.Y*p.Y, Z: p.Z}
}
