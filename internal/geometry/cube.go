package geometry

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// Cube is lifted points and their plane, stretched to fill the cube from −1 to 1.
type Cube struct {
	Points []r3.Vec
	normal r3.Vec // the plane is normal·p = offset
	offset float64
}

// Cube fits the lifted points into the cube.
func (l *Lifted) Cube() Cube {
	var middle, half [3]float64
	c := Cube{offset: -l.Fit.Model.Bias[0]}
	for axis := range 3 {
		low, high := math.Inf(1), math.Inf(-1)
		for i := range l.Points.Len() {
			low, high = min(low, l.Points.Row(i)[axis]), max(high, l.Points.Row(i)[axis])
		}
		middle[axis], half[axis] = (low+high)/2, cmp.Or((high-low)/2, 1)
		c.offset -= l.W[axis] * middle[axis]
	}
	c.normal = r3.Vec{X: l.W[0] * half[0], Y: l.W[1] * half[1], Z: l.W[2] * half[2]}
	for i := range l.Points.Len() {
		p := l.Points.Row(i)
		c.Points = append(c.Points, r3.Vec{X: (p[0] - middle[0]) / half[0], Y: (p[1] - middle[1]) / half[1], Z: (p[2] - middle[2]) / half[2]})
	}
	return c
}

// Segment is a straight line between two points.
type Segment [2]r3.Vec

// Edges returns the cube's twelve edges: four along each axis, the first from the corner (−1, −1, −1).
func Edges() []Segment {
	var edges []Segment
	for axis := range 3 {
		for _, rest := range [][2]float64{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
			var ends Segment
			for end := range ends {
				var p [3]float64
				p[axis], p[(axis+1)%3], p[(axis+2)%3] = float64(2*end-1), rest[0], rest[1]
				ends[end] = r3.Vec{X: p[0], Y: p[1], Z: p[2]}
			}
			edges = append(edges, ends)
		}
	}
	return edges
}

// Plane returns the outline of the plane inside the cube, and lines across it. Both are empty if it misses the cube.
func (c Cube) Plane() (outline, hatching []Segment) {
	corners := cut(Edges(), c.normal, c.offset)
	if len(corners) < 3 {
		return nil, nil
	}
	var middle r3.Vec
	for _, p := range corners {
		middle = r3.Add(middle, r3.Scale(1/float64(len(corners)), p))
	}
	u := r3.Unit(r3.Sub(corners[1], corners[0]))
	v := r3.Cross(r3.Unit(c.normal), u)
	angle := func(p r3.Vec) float64 { return math.Atan2(r3.Dot(r3.Sub(p, middle), v), r3.Dot(r3.Sub(p, middle), u)) }
	slices.SortFunc(corners, func(a, b r3.Vec) int { return cmp.Compare(angle(a), angle(b)) })
	for i, p := range corners {
		outline = append(outline, Segment{p, corners[(i+1)%len(corners)]})
	}
	for step := -4.0; step <= 4; step++ {
		if ends := cut(outline, v, r3.Dot(middle, v)+0.4*step); len(ends) == 2 {
			hatching = append(hatching, Segment(ends))
		}
	}
	return outline, hatching
}

// cut returns where segments cross the plane normal·p = offset.
func cut(segments []Segment, normal r3.Vec, offset float64) []r3.Vec {
	var points []r3.Vec
	for _, s := range segments {
		if a, b := r3.Dot(normal, s[0])-offset, r3.Dot(normal, s[1])-offset; a < 0 != (b < 0) {
			points = append(points, r3.Add(s[0], r3.Scale(a/(a-b), r3.Sub(s[1], s[0]))))
		}
	}
	return points
}

// Camera looks at the cube after turning it about the vertical and tilting it towards the eye, in degrees.
type Camera struct{ Turn, Tilt float64 }

// EdgeOn returns a camera that sees the plane as a line.
func (c Cube) EdgeOn() Camera {
	return Camera{Turn: -math.Atan2(c.normal.Y, c.normal.X) * 180 / math.Pi}
}

// See returns where p appears, and how far behind the cube's centre it is.
func (c Camera) See(p r3.Vec) (x, y, depth float64) {
	sinTurn, cosTurn := math.Sincos(c.Turn * math.Pi / 180)
	sinTilt, cosTilt := math.Sincos(c.Tilt * math.Pi / 180)
	x, back := p.X*cosTurn-p.Y*sinTurn, p.X*sinTurn+p.Y*cosTurn
	return x, p.Z*cosTilt + back*sinTilt, back*cosTilt - p.Z*sinTilt
}
