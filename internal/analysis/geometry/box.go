package geometry

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"kernellab/internal/figure/surface"
)

// box maps a block of space on to the box that is drawn.
type box struct {
	middle r3.Vec
	unit   r3.Vec // the length along each axis that becomes 1
}

func boxAround(points []r3.Vec) box {
	low, high := points[0], points[0]
	for _, p := range points {
		low = r3.Vec{X: min(low.X, p.X), Y: min(low.Y, p.Y), Z: min(low.Z, p.Z)}
		high = r3.Vec{X: max(high.X, p.X), Y: max(high.Y, p.Y), Z: max(high.Z, p.Z)}
	}
	half := r3.Scale(0.5, r3.Sub(high, low))
	return box{r3.Add(low, half), r3.Vec{X: cmp.Or(half.X, 1), Y: cmp.Or(half.Y, 1), Z: cmp.Or(half.Z, 1) / boxHeight}}
}

func (b box) fit(p r3.Vec) r3.Vec {
	p = r3.Sub(p, b.middle)
	return r3.Vec{X: p.X / b.unit.X, Y: p.Y / b.unit.Y, Z: p.Z / b.unit.Z}
}

// axis returns a line in a direction, from the origin or the nearest place in the box to just outside the box.
func (b box) axis(direction r3.Vec) [2]r3.Vec {
	const beyond = 1.3
	origin := b.fit(r3.Vec{})
	foot := r3.Vec{X: max(-1, min(origin.X, 1)), Y: max(-1, min(origin.Y, 1)), Z: max(-boxHeight, min(origin.Z, boxHeight))}
	along := b.fit(r3.Add(b.middle, direction))
	along = r3.Unit(along)
	room := func(start, change, end float64) float64 {
		if math.Abs(change) < 1e-6 {
			return math.Inf(1)
		}
		return (math.Copysign(beyond*end, change) - start) / change
	}
	length := min(room(foot.X, along.X, 1), room(foot.Y, along.Y, 1), room(foot.Z, along.Z, 1.2*boxHeight))
	return [2]r3.Vec{foot, r3.Add(foot, r3.Scale(length, along))}
}

// planeInBox returns the corners, in order, of the part of the plane normal·p = offset that is in the box.
func planeInBox(normal r3.Vec, offset float64) []r3.Vec {
	const corners = 8 // bits 0, 1 and 2 of a corner's number say at which end of x, y and z it is
	corner := func(k int) r3.Vec {
		end := func(bit int) float64 { return float64(2*(k>>bit&1) - 1) }
		return r3.Vec{X: end(0), Y: end(1), Z: 1.1 * boxHeight * end(2)}
	}
	var points []r3.Vec
	var sum r3.Vec
	for k := range corners {
		for _, other := range []int{k | 1, k | 2, k | 4} {
			if a, b := r3.Dot(normal, corner(k))-offset, r3.Dot(normal, corner(other))-offset; a < 0 != (b < 0) {
				points = append(points, surface.Between(corner(k), corner(other), a/(a-b)))
				sum = r3.Add(sum, points[len(points)-1])
			}
		}
	}
	if len(points) < 3 {
		return nil
	}
	middle := r3.Scale(1/float64(len(points)), sum)
	u := r3.Sub(points[0], middle)
	v := r3.Cross(r3.Unit(normal), u)
	angle := func(p r3.Vec) float64 { return math.Atan2(r3.Dot(r3.Sub(p, middle), v), r3.Dot(r3.Sub(p, middle), u)) }
	slices.SortFunc(points, func(a, b r3.Vec) int { return cmp.Compare(angle(a), angle(b)) })
	return points
}
