package surface

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// Pixel is what the eye sees in one direction.
type Pixel struct {
	depth   float32
	Light   uint8 // on the surface, from dark to fully lit
	Side    uint8 // of the plane on which the surface is: 0 or 1
	Surface bool
	Under   bool // the eye sees the underside of the surface
	Rim     bool // the last row of the mesh, which for a disc is its edge
	Plane   bool // the plane is there, and in front of the surface if that is there too
}

// Raster is a drawn scene. The zero value is ready for Draw, which uses its memory again.
type Raster struct {
	W, H     int
	pixels   []Pixel
	vertices []vertex
	view     view
}

// vertex is a node as the eye sees it.
type vertex struct {
	at     r3.Vec // in pixels, with its depth
	normal r3.Vec // in the eye's coordinates
	side   float64
}

// Draw draws a scene in w × h square pixels.
func (r *Raster) Draw(s *Scene, w, h int) {
	r.W, r.H, r.view = w, h, s.view(w, h)
	r.pixels = append(r.pixels[:0], make([]Pixel, w*h)...)
	r.drawMesh(s.Mesh)
	r.drawRim(s.Mesh)
	for i := 2; i < len(s.Plane); i++ {
		a, b, c := r.view.project(s.Plane[0]), r.view.project(s.Plane[i-1]), r.view.project(s.Plane[i])
		r.fill(a, b, c, func(p *Pixel, depth float32, _ r3.Vec) { p.Plane = !p.Surface || depth < p.depth })
	}
}

// At returns an empty pixel for a place outside the raster.
func (r *Raster) At(x, y int) Pixel {
	if x < 0 || y < 0 || x >= r.W || y >= r.H {
		return Pixel{}
	}
	return r.pixels[y*r.W+x]
}

func (r *Raster) drawMesh(m Mesh) {
	r.vertices = r.vertices[:0]
	for i, node := range m.Nodes {
		r.vertices = append(r.vertices, vertex{at: r.view.project(node), normal: r.view.rotate(m.normal(i%m.W, i/m.W)), side: m.Side[i]})
	}
	for y := range m.H - 1 {
		for x := range m.W - 1 {
			v := r.vertices[y*m.W+x:]
			r.drawTriangle(&v[0], &v[1], &v[m.W+1])
			r.drawTriangle(&v[0], &v[m.W+1], &v[m.W])
		}
	}
}

func (r *Raster) drawRim(m Mesh) {
	rim := m.Nodes[len(m.Nodes)-m.W:]
	for i := 1; i < len(rim); i++ {
		steps := min(math.Ceil(r3.Norm(r3.Sub(r.view.project(rim[i]), r.view.project(rim[i-1])))), float64(r.W))
		for k := 0.0; k < steps; k++ {
			if x, y, hidden := r.Locate(Between(rim[i-1], rim[i], k/steps)); !hidden && r.At(int(x), int(y)).Surface {
				r.pixels[int(y)*r.W+int(x)].Rim = true
			}
		}
	}
}

// normal returns the unit normal at a node, or zero where the mesh has none.
func (m Mesh) normal(x, y int) r3.Vec {
	node := func(x, y int) r3.Vec { return m.Nodes[max(0, min(y, m.H-1))*m.W+max(0, min(x, m.W-1))] }
	y = max(y, 1) // the first row of a disc is a single point
	n := r3.Cross(r3.Sub(node(x+1, y), node(x-1, y)), r3.Sub(node(x, y+1), node(x, y-1)))
	if length := r3.Norm(n); length > 0 {
		return r3.Scale(1/length, n)
	}
	return n
}

func (r *Raster) drawTriangle(a, b, c *vertex) {
	// Which face the eye sees follows from the order of the corners on the screen.
	facing := math.Copysign(1, -area(a.at, b.at, c.at))
	r.fill(a.at, b.at, c.at, func(p *Pixel, depth float32, w r3.Vec) {
		if p.Surface && depth >= p.depth {
			return
		}
		normal := r3.Add(r3.Scale(w.X, a.normal), r3.Add(r3.Scale(w.Y, b.normal), r3.Scale(w.Z, c.normal)))
		*p = Pixel{depth: depth, Surface: true, Under: facing > 0, Light: light(r3.Scale(facing, normal))}
		if w.X*a.side+w.Y*b.side+w.Z*c.side > 0 {
			p.Side = 1
		}
	})
}

// light returns the brightness of a face with the given normal, under a lamp above the eye's left shoulder.
// The light wraps around, so that a face turned away from the lamp still shows its shape.
func light(normal r3.Vec) uint8 {
	lamp := r3.Vec{X: -0.6, Y: 0.36, Z: -0.71}
	length := r3.Norm(normal)
	if !(length > 0) {
		return math.MaxUint8 / 2
	}
	const wrap = 0.45
	share := max(0, min((r3.Dot(normal, lamp)/length+wrap)/(1+wrap), 1))
	return uint8(math.MaxUint8 * share * (0.45 + 0.55*share))
}

// area returns twice the signed area of a triangle on the screen.
func area(a, b, c r3.Vec) float64 { return (b.X-a.X)*(c.Y-a.Y) - (b.Y-a.Y)*(c.X-a.X) }

// fill visits the pixels whose middles lie in a triangle, with the depth and the corners' weights at each.
func (r *Raster) fill(a, b, c r3.Vec, visit func(p *Pixel, depth float32, weights r3.Vec)) {
	whole := area(a, b, c)
	if whole == 0 || math.IsNaN(whole) || math.IsInf(whole, 0) {
		return
	}
	span := func(a, b, c float64, n int) (from, to int) {
		pixel := func(v float64) int { return int(max(0, min(v+0.5, float64(n)))) }
		return pixel(min(a, b, c)), pixel(max(a, b, c))
	}
	left, right := span(a.X, b.X, c.X, r.W)
	top, bottom := span(a.Y, b.Y, c.Y, r.H)
	const seam = -1e-9 // a pixel on the edge between two triangles belongs to both
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			p := r3.Vec{X: float64(x) + 0.5, Y: float64(y) + 0.5}
			w := r3.Vec{X: area(p, b, c) / whole, Y: area(a, p, c) / whole}
			w.Z = 1 - w.X - w.Y
			if w.X >= seam && w.Y >= seam && w.Z >= seam {
				visit(&r.pixels[y*r.W+x], float32(w.X*a.Z+w.Y*b.Z+w.Z*c.Z), w)
			}
		}
	}
}

// Locate returns where a point of the scene appears, in pixels from the top left, and whether
// the surface hides it. A point on the surface is not hidden by its own surroundings.
func (r *Raster) Locate(p r3.Vec) (x, y float64, hidden bool) {
	const slack = 0.02
	p = r.view.project(p)
	if !(p.X >= 0 && p.Y >= 0 && p.X < float64(r.W) && p.Y < float64(r.H)) {
		return p.X, p.Y, false
	}
	for _, step := range [...][2]int{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		if near := r.At(int(p.X)+step[0], int(p.Y)+step[1]); !near.Surface || float64(near.depth) > p.Z-slack {
			return p.X, p.Y, false
		}
	}
	return p.X, p.Y, true
}

// Outline reports whether a pixel is at an edge of the surface as seen: beside nothing, or beside a part far behind it.
func (r *Raster) Outline(x, y int) bool {
	p := r.At(x, y)
	if !p.Surface {
		return false
	}
	for _, step := range [...][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		const jump = 0.15
		next, before := r.At(x+step[0], y+step[1]), r.At(x-step[0], y-step[1])
		// A steep slope also changes the depth quickly, but by about as much on both sides.
		if !next.Surface || next.depth-p.depth > jump+3*max(p.depth-before.depth, 0) {
			return true
		}
	}
	return false
}
