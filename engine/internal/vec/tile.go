package vec

import "math"

// Lanes is the number of points in a tile.
const Lanes = 32

// Pad rounds n up to whole tiles.
func Pad(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// Pack arranges the row-major points in tiles, reusing dst's memory. The last
// point fills the spare lanes, so that they hold values that are finite whenever the real ones are.
func Pack(dst, rows []float64, dim int) []float64 {
	n := len(rows) / dim
	dst = Grow(dst, Pad(n)*dim)
	point := func(i int) []float64 { return rows[min(i, n-1)*dim:][:dim] }
	for i := 0; i < Pad(n); i += 4 {
		scatter(dst[i/Lanes*Lanes*dim+i%Lanes:], point(i), point(i+1), point(i+2), point(i+3))
	}
	return dst
}

// PackRows is Pack for one tile of chosen points.
func PackRows(dst, rows []float64, dim int, chosen []int) []float64 {
	dst = Grow(dst, Lanes*dim)
	point := func(lane int) []float64 { return rows[chosen[min(lane, len(chosen)-1)]*dim:][:dim] }
	for lane := 0; lane < Lanes; lane += 4 {
		scatter(dst[lane:], point(lane), point(lane+1), point(lane+2), point(lane+3))
	}
	return dst
}

// scatter writes four points to neighbouring lanes, which share a line of the cache.
func scatter(lanes, a, b, c, e []float64) {
	b, c, e = b[:len(a)], c[:len(a)], e[:len(a)]
	for d, v := range a {
		four := (*[4]float64)(lanes[d*Lanes : d*Lanes+4])
		four[0], four[1], four[2], four[3] = v, b[d], c[d], e[d]
	}
}

// Grow returns a slice of length n, in s's memory if that is enough. Its content is arbitrary.
func Grow(s []float64, n int) []float64 {
	if cap(s) < n {
		return make([]float64, n)
	}
	return s[:n]
}

// Pairs is Count pairs of a point and a tile, each of which gives Lanes values. The point and
// the tile of one pair lie RowStep and TileStep after those of the last, and either step may be zero.
type Pairs struct {
	Rows, Tiles       []float64
	Dim, Count        int
	RowStep, TileStep int
}

// Across pairs the point x with every tile.
func Across(x, tiles []float64) Pairs {
	return Pairs{Rows: x, Tiles: tiles, Dim: len(x), Count: len(tiles) / (Lanes * len(x)), TileStep: Lanes * len(x)}
}

// Down pairs each of the row-major points with one tile. Its values are a tile themselves.
func Down(rows, tile []float64) Pairs {
	dim := len(tile) / Lanes
	return Pairs{Rows: rows, Tiles: tile, Dim: dim, Count: len(rows) / dim, RowStep: dim}
}

// Measure is a sum over the coordinates of two points.
type Measure uint8

// The measures. Distances come from differences, since norms cancel far from the origin.
const (
	Dot    Measure = iota // x·z
	AddDot                // x·z, added to what is there
	Dist2                 // ‖x−z‖²
	L1                    // ‖x−z‖₁
)

// Measure writes p's Count·Lanes values to out.
func (p Pairs) Measure(m Measure, out []float64) {
	if p.Count == 0 {
		return
	}
	// The assembly checks no bounds.
	_ = out[p.Count*Lanes-1]
	_ = p.Rows[(p.Count-1)*p.RowStep+p.Dim-1]
	_ = p.Tiles[(p.Count-1)*p.TileStep+p.Dim*Lanes-1]
	measure(p, m, out)
}

func measureGo(p Pairs, m Measure, out []float64) {
	sum := [...]func(*[8]float64, []float64, []float64){Dot: dot8, AddDot: dot8, Dist2: dist8, L1: absolute8}[m]
	if m != AddDot {
		clear(out[:p.Count*Lanes])
	}
	for c := range p.Count {
		x, tile := p.Rows[c*p.RowStep:][:p.Dim], p.Tiles[c*p.TileStep:]
		for lane := 0; lane < Lanes; lane += 8 {
			sum((*[8]float64)(out[c*Lanes+lane:]), x, tile[lane:])
		}
	}
}

// These add to eight lanes at a time, which is as many sums as stay in registers.

func dot8(o *[8]float64, x, lanes []float64) {
	s0, s1, s2, s3, s4, s5, s6, s7 := o[0], o[1], o[2], o[3], o[4], o[5], o[6], o[7]
	for d, v := range x {
		z := (*[8]float64)(lanes[d*Lanes : d*Lanes+8])
		s0, s1, s2, s3 = s0+v*z[0], s1+v*z[1], s2+v*z[2], s3+v*z[3]
		s4, s5, s6, s7 = s4+v*z[4], s5+v*z[5], s6+v*z[6], s7+v*z[7]
	}
	*o = [8]float64{s0, s1, s2, s3, s4, s5, s6, s7}
}

func dist8(o *[8]float64, x, lanes []float64) {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	add := func(sum, difference float64) float64 { return sum + difference*difference }
	for d, v := range x {
		z := (*[8]float64)(lanes[d*Lanes : d*Lanes+8])
		s0, s1, s2, s3 = add(s0, z[0]-v), add(s1, z[1]-v), add(s2, z[2]-v), add(s3, z[3]-v)
		s4, s5, s6, s7 = add(s4, z[4]-v), add(s5, z[5]-v), add(s6, z[6]-v), add(s7, z[7]-v)
	}
	*o = [8]float64{s0, s1, s2, s3, s4, s5, s6, s7}
}

func absolute8(o *[8]float64, x, lanes []float64) {
	for d, v := range x {
		for lane, z := range (*[8]float64)(lanes[d*Lanes : d*Lanes+8]) {
			o[lane] += math.Abs(z - v)
		}
	}
}
