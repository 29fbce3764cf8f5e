package geometry

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"kernellab/datasets"
	"kernellab/internal/figure/surface"
)

// The page is a disc around the points, meshed in rings of nodes. Lifted, it is stretched to fill a box.
const (
	meshRings, meshSpokes = 25, 97
	boxHeight             = 0.64 // above and below the middle; the box reaches 1 to each side
)

// Solid is a lift made ready to draw: the page, the points and the plane, stretched to fill a box.
type Solid struct {
	Points, Marks []Path
	Axes          [3][2]r3.Vec // each lifted coordinate's, from its foot to its tip
	mesh          []Path       // empty unless the points have two features
	side          []float64    // f at each node of the mesh
	plane         []Path
	normal        r3.Vec
	graph, saddle bool
}

// Path is where something lies on the flat page, and where the lift takes it.
type Path struct{ Flat, Lifted r3.Vec }

// At returns the place after a share of the way.
func (p Path) At(rise float64) r3.Vec { return surface.Between(p.Flat, p.Lifted, rise) }

// Solid lifts the page on which the points x lie, and some further points to mark on it.
func (l *Lifted) Solid(ctx context.Context, x, marks datasets.Points) (*Solid, error) {
	all := datasets.Points{Dim: x.Dim, Values: slices.Concat(x.Values, marks.Values)}
	shown := all.Len()
	if x.Dim == 2 {
		all.Values = append(all.Values, disc(all)...)
	}
	rest, err := l.Apply(ctx, datasets.Points{Dim: x.Dim, Values: all.Values[len(x.Values):]})
	if err != nil {
		return nil, err
	}
	lifted := vectors(datasets.Points{Dim: 3, Values: slices.Concat(l.Points.Values, rest.Values)})
	w, bias := r3.Vec{X: l.W[0], Y: l.W[1], Z: l.W[2]}, l.Fit.Model.Bias[0]
	s := &Solid{graph: l.Graph, saddle: l.saddle}
	for _, p := range lifted[shown:] {
		s.side = append(s.side, r3.Dot(w, p)+bias)
	}

	for i, p := range lifted {
		lifted[i] = l.upright(p)
	}
	box := boxAround(lifted)
	if l.saddle {
		box.unit.Z /= 0.78 // at the full height its two ends are thin horns
	}
	floor := max(-boxHeight, min(box.fit(r3.Vec{}).Z, boxHeight))
	page := lifted // points of more features lie flat in their first two lifted coordinates
	if x.Dim == 2 {
		page = vectors(all)
	}
	pageBox := boxAround(page)
	paths := make([]Path, len(lifted))
	for i := range paths {
		paths[i] = Path{pageBox.fit(page[i]), box.fit(lifted[i])}
		paths[i].Flat.Z = floor
	}
	s.Points, s.Marks, s.mesh = paths[:x.Len()], paths[x.Len():shown], paths[shown:]

	w = l.upright(w)
	s.normal = r3.Vec{X: w.X * box.unit.X, Y: w.Y * box.unit.Y, Z: w.Z * box.unit.Z}
	for _, corner := range planeInBox(s.normal, -bias-r3.Dot(w, box.middle)) {
		s.plane = append(s.plane, Path{r3.Vec{X: corner.X, Y: corner.Y, Z: floor}, corner})
	}
	for axis, direction := range [...]r3.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
		s.Axes[axis] = box.axis(l.upright(direction))
	}
	return s, nil
}

// vectors returns points of two or three coordinates as vectors.
func vectors(x datasets.Points) []r3.Vec {
	all := make([]r3.Vec, x.Len())
	for i := range all {
		var p [3]float64
		copy(p[:], x.Row(i))
		all[i] = r3.Vec{X: p[0], Y: p[1], Z: p[2]}
	}
	return all
}

// disc returns the nodes of a disc that holds the points. Where the origin is among them
// and the features have like ranges, it is round and centred there, so that a bowl has a level rim.
func disc(x datasets.Points) []float64 {
	points := vectors(x)
	box := boxAround(points)
	middle, unit := box.middle, box.unit
	if math.Abs(middle.X) < 0.7*unit.X && math.Abs(middle.Y) < 0.7*unit.Y {
		middle = r3.Vec{}
	}
	if max(unit.X, unit.Y) < 2.5*min(unit.X, unit.Y) {
		unit.Y = unit.X
	}
	radius := 1.0
	for _, p := range points {
		radius = max(radius, 1.04*math.Hypot((p.X-middle.X)/unit.X, (p.Y-middle.Y)/unit.Y))
	}
	nodes := make([]float64, 0, 2*meshRings*meshSpokes)
	for ring := range meshRings {
		r := radius * float64(ring) / (meshRings - 1)
		for spoke := range meshSpokes {
			sin, cos := math.Sincos(2 * math.Pi * float64(spoke) / (meshSpokes - 1))
			nodes = append(nodes, middle.X+r*cos*unit.X, middle.Y+r*sin*unit.Y)
		}
	}
	return nodes
}

// Scene returns the surface after a share of its rise. The plane rises with a page that is only
// raised. Any other page passes through shapes that no plane parts, so its plane comes at the end.
func (s *Solid) Scene(rise float64, camera surface.Camera) *surface.Scene {
	scene := &surface.Scene{Camera: camera}
	if len(s.mesh) > 0 {
		scene.Mesh = surface.Mesh{W: meshSpokes, H: meshRings, Nodes: placesAt(s.mesh, rise), Side: s.side}
	}
	if rise == 1 || s.graph && rise > 0 {
		scene.Plane = placesAt(s.plane, rise)
	}
	extent := s.mesh
	if len(extent) == 0 {
		extent = s.Points
	}
	scene.Frame = slices.Concat(placesAt(extent, rise), placesAt(s.plane, rise))
	return scene
}

func placesAt(paths []Path, rise float64) []r3.Vec {
	places := make([]r3.Vec, len(paths))
	for i, p := range paths {
		places[i] = p.At(rise)
	}
	return places
}

// Turn returns a turn from which the picture reads well: across a saddle, or nearly along
// a steep plane, which from the front would cover everything.
func (s *Solid) Turn() float64 {
	const usual, aside = -32, 15
	if s.saddle || math.Hypot(s.normal.X, s.normal.Y) < math.Abs(s.normal.Z) {
		return usual
	}
	turn := -math.Atan2(s.normal.Y, s.normal.X)*180/math.Pi - aside
	// The plane can be seen from either end. The better one has the points in front.
	sin, cos := math.Sincos(turn * math.Pi / 180)
	behind := 0.0
	for _, p := range s.Points {
		behind += p.Lifted.X*sin + p.Lifted.Y*cos
	}
	if behind > 0 {
		turn += 180
	}
	return math.Round(math.Remainder(turn, 360))
}

// EdgeOn returns a camera that sees the plane as a line, turned as little as need be from the given one.
func (s *Solid) EdgeOn(rise float64, from surface.Camera) surface.Camera {
	if !s.graph {
		rise = 1
	}
	const degree = math.Pi / 180
	sin, cos := math.Sincos(from.Turn * degree)
	// The line of sight lies in the plane at this tilt. A steep plane is better seen by turning.
	tilt := math.Atan(rise*(s.normal.X*sin+s.normal.Y*cos)/s.normal.Z) / degree
	if math.Abs(tilt) < 20 {
		return surface.Camera{Turn: from.Turn, Tilt: tilt}
	}
	return surface.Camera{Turn: -math.Atan2(s.normal.Y, s.normal.X) / degree}
}
