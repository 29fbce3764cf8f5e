package figure

import (
	"image"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// tiling turns a raster of tiles into smooth outlines. It moves the corners of the cells, by less
// than a cell, so neighbouring areas still meet exactly and a border stays where the raster has it.
type tiling struct {
	w, h int
	tile func(i int) int
}

// outline is the shape of all cells of one tile.
type outline struct {
	area    vg.Path
	borders [][]vg.Point // with higher tiles, so that each border belongs to one outline
}

const outside = math.MinInt

func (m tiling) at(cell image.Point) int {
	if cell.X < 0 || cell.Y < 0 || cell.X >= m.w || cell.Y >= m.h {
		return outside
	}
	return m.tile(cell.Y*m.w + cell.X)
}

// step returns the unit step east, south, west or north, for a heading from 0 to 3.
func step(heading int) image.Point {
	return [...]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}[heading]
}

// sides returns the tiles on either hand of the edge that leaves a corner.
func (m tiling) sides(corner image.Point, heading int) (left, right int) {
	around := [...]image.Point{{0, -1}, {0, 0}, {-1, 0}, {-1, -1}}
	return m.at(corner.Add(around[heading])), m.at(corner.Add(around[(heading+1)%4]))
}

// outlines walks around every area, keeping it on the right. Holes then wind the other way and stay unfilled.
func (m tiling) outlines(c draw.Canvas) map[int]outline {
	moved := m.smoothCorners()
	place := func(corner image.Point) vg.Point {
		p, ok := moved[corner]
		if !ok {
			p = position(corner)
		}
		return vg.Point{X: c.X(real(p) / float64(m.w)), Y: c.Y(1 - imag(p)/float64(m.h))}
	}
	outlines := map[int]outline{}
	walked := make([]bool, 4*(m.w+1)*(m.h+1))
	for start := range walked {
		corner, heading := image.Pt(start/4%(m.w+1), start/4/(m.w+1)), start%4
		left, tile := m.sides(corner, heading)
		if walked[start] || left == tile || tile == outside {
			continue
		}
		o, bordering := outlines[tile], false
		var loop []vg.Point
		for edge := start; !walked[edge]; edge = 4*(corner.Y*(m.w+1)+corner.X) + heading {
			walked[edge] = true
			next := corner.Add(step(heading))
			loop = append(loop, place(corner))
			left, _ = m.sides(corner, heading)
			if left > tile {
				if !bordering {
					o.borders = append(o.borders, []vg.Point{place(corner)})
				}
				o.borders[len(o.borders)-1] = append(o.borders[len(o.borders)-1], place(next))
			}
			corner, heading, bordering = next, m.turn(next, heading, tile), left > tile
		}
		o.area = append(o.area, closedPath(loop)...)
		outlines[tile] = o
	}
	return outlines
}

// turn returns the heading on which the border of a tile goes on from a corner.
func (m tiling) turn(corner image.Point, heading, tile int) int {
	switch left, right := m.sides(corner, heading); {
	case right != tile:
		return (heading + 1) % 4
	case left == tile:
		return (heading + 3) % 4
	}
	return heading
}

func position(corner image.Point) complex128 { return complex(float64(corner.X), float64(corner.Y)) }

// smoothCorners returns the new place of each corner that lies on a border.
func (m tiling) smoothCorners() map[image.Point]complex128 {
	const reach = 0.6 // in cells, each way
	n := m.borderNet()
	original := make([]complex128, len(n.corners))
	for k, corner := range n.corners {
		original[k] = position(corner)
	}
	// Averaging shrinks a curve. Adding back the average of what it removed undoes that.
	places, residue := n.average(original, 60), make([]complex128, len(original))
	for k := range residue {
		residue[k] = original[k] - places[k]
	}
	for k, r := range n.average(residue, 60) {
		places[k] += r
	}
	for range 3 {
		for k, corner := range n.corners {
			shift := places[k] - original[k]
			dx, dy := max(-reach, min(real(shift), reach)), max(-reach, min(imag(shift), reach))
			places[k] = m.keepOnFrame(corner, original[k]+complex(dx, dy))
		}
		places = n.average(places, 1)
	}
	moved := make(map[image.Point]complex128, len(places))
	for k, corner := range n.corners {
		moved[corner] = m.keepOnFrame(corner, places[k])
	}
	return moved
}

func (m tiling) keepOnFrame(corner image.Point, p complex128) complex128 {
	switch {
	case corner.X == 0 || corner.X == m.w:
		return complex(float64(corner.X), imag(p))
	case corner.Y == 0 || corner.Y == m.h:
		return complex(real(p), float64(corner.Y))
	}
	return p
}

// net is the corners on the borders between tiles, and the neighbours that each is drawn toward.
type net struct {
	corners []image.Point
	links   [][]int
}

func (m tiling) borderNet() net {
	var n net
	index := map[image.Point]int{}
	number := func(corner image.Point) int {
		k, ok := index[corner]
		if !ok {
			k = len(n.corners)
			index[corner], n.corners, n.links = k, append(n.corners, corner), append(n.links, nil)
		}
		return k
	}
	for y := range m.h + 1 {
		for x := range m.w + 1 {
			for heading := range 2 {
				corner := image.Pt(x, y)
				if left, right := m.sides(corner, heading); left != right && left != outside && right != outside {
					a, b := number(corner), number(corner.Add(step(heading)))
					n.links[a], n.links[b] = append(n.links[a], b), append(n.links[b], a)
				}
			}
		}
	}
	return n
}

// average moves each value halfway to the mean of its two neighbours, so many times. Ends and junctions stay.
func (n net) average(values []complex128, times int) []complex128 {
	from, to := append([]complex128(nil), values...), append([]complex128(nil), values...)
	for range times {
		for k, links := range n.links {
			if len(links) == 2 {
				to[k] = 0.5*from[k] + 0.25*(from[links[0]]+from[links[1]])
			}
		}
		from, to = to, from
	}
	return from
}
