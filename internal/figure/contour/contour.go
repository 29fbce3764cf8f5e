// Package contour finds the curves on which a function has a given value, by marching squares.
package contour

import (
	"math"
	"slices"
)

// Point is a place among the values of a raster: value (x, y) is at X = x, Y = y.
type Point struct{ X, Y float64 }

// Lines returns the curves on which a raster of w × h values, row after row, equals level.
// The raster is taken to be linear between neighbouring values. A closed curve ends with its first
// point, and any other ends at the raster's edge or beside a value that is NaN or infinite.
func Lines(values []float64, w, h int, level float64) [][]Point {
	if w < 2 || h < 2 || len(values)/w < h {
		return nil
	}
	r := raster{values: values, w: w, level: level, links: map[edge][]edge{}}
	for y := range h - 1 {
		for x := range w - 1 {
			r.march(y*w + x)
		}
	}
	var lines [][]Point
	for _, neighbours := range []int{1, 2} { // open curves first, each from one of its ends
		for _, start := range r.crossed {
			if len(r.links[start]) == neighbours {
				lines = append(lines, r.follow(start))
			}
		}
	}
	return lines
}

// edge joins two neighbouring values, given by their indices.
type edge struct{ from, to int }

type raster struct {
	values  []float64
	w       int
	level   float64
	crossed []edge          // in the order found, so that the result does not depend on a map's order
	links   map[edge][]edge // the edges to which a curve goes on from each
}

func (r *raster) above(i int) bool { return r.values[i] > r.level }

// march links the crossed edges of the square whose first corner is value i.
func (r *raster) march(i int) {
	mean := (r.values[i] + r.values[i+1] + r.values[i+r.w] + r.values[i+r.w+1]) / 4
	if math.IsNaN(mean) || math.IsInf(mean, 0) {
		return
	}
	top, right, bottom, left := edge{i, i + 1}, edge{i + 1, i + r.w + 1}, edge{i + r.w, i + r.w + 1}, edge{i, i + r.w}
	crossed := make([]edge, 0, 4)
	for _, e := range [...]edge{top, right, bottom, left} {
		if r.above(e.from) != r.above(e.to) {
			crossed = append(crossed, e)
		}
	}
	switch {
	case len(crossed) == 2:
		r.link(crossed[0], crossed[1])
	case len(crossed) == 4 && (mean > r.level) == r.above(i): // a saddle whose middle joins the first corner to the opposite one
		r.link(top, right)
		r.link(bottom, left)
	case len(crossed) == 4:
		r.link(top, left)
		r.link(bottom, right)
	}
}

func (r *raster) link(a, b edge) {
	r.crossed = append(r.crossed, a, b)
	r.links[a] = append(r.links[a], b)
	r.links[b] = append(r.links[b], a)
}

// follow returns the curve that starts at an edge, and removes its links.
func (r *raster) follow(at edge) []Point {
	line := []Point{r.crossing(at)}
	for len(r.links[at]) > 0 {
		next := r.links[at][0]
		back := slices.Index(r.links[next], at)
		r.links[at] = r.links[at][1:]
		r.links[next] = slices.Delete(r.links[next], back, back+1)
		line = append(line, r.crossing(next))
		at = next
	}
	return line
}

func (r *raster) crossing(e edge) Point {
	t := (r.level - r.values[e.from]) / (r.values[e.to] - r.values[e.from])
	p := Point{float64(e.from % r.w), float64(e.from / r.w)}
	if e.to == e.from+1 {
		p.X += t
	} else {
		p.Y += t
	}
	return p
}
