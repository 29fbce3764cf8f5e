package vec

import (
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// leastShare is the part of ‖x‖² + ‖z‖² that a distance must keep, if it is to come from them. It loses five bits at most.
const leastShare = 1.0 / 32

// Products is row-major points, prepared for measuring by their products with tiles.
type Products struct {
	rows    []float64
	dim     int
	squares []float64

	// The coordinates that are not zero. starts is empty if zeros are not skipped.
	values []float64
	places []int // of each value's coordinate in a tile
	starts []int // of each point's values, and the end of the last
}

// Square returns ‖x‖². Both points of a pair take it from here, so that their distance is symmetric.
func Square(x []float64) float64 { return floats.Dot(x, x) }

// Index makes n stand for the given points, reusing its memory.
func (n *Products) Index(rows []float64, dim int, skipZeros bool) {
	n.rows, n.dim = rows, dim
	n.values, n.places, n.starts, n.squares = n.values[:0], n.places[:0], n.starts[:0], n.squares[:0]
	for x := range slices.Chunk(rows, dim) {
		n.squares = append(n.squares, Square(x))
	}
	if !skipZeros {
		return
	}
	for x := range slices.Chunk(rows, dim) {
		n.starts = append(n.starts, len(n.values))
		for d, v := range x {
			if v != 0 {
				n.values, n.places = append(n.values, v), append(n.places, d*Lanes)
			}
		}
	}
	n.starts = append(n.starts, len(n.values))
	n.values, n.places = append(n.values, 0), append(n.places, 0) // never empty
}

// SparseProducts returns points, given by their non-zeros, for [Products.Dot] alone. Point i has those from starts[i] on.
func SparseProducts(dim int, starts []int, indices []int32, values []float64) *Products {
	n := &Products{dim: dim, starts: starts, values: append(values, 0), places: make([]int, len(values)+1)} // never empty
	for k, j := range indices {
		n.places[k] = int(j) * Lanes
	}
	return n
}

// Dot fills out with the products of one tile and the points from first on, a tile of values for each.
func (n *Products) Dot(first int, tile, out []float64) {
	count, tile := len(wholeTiles(out))/Lanes, tile[:n.dim*Lanes]
	if len(n.starts) == 0 {
		Down(n.rows[first*n.dim:][:count*n.dim], tile).Measure(Dot, out)
		return
	}
	_ = n.starts[first+count] // the assembly checks no bounds
	nonzeroDot(n, n.starts[first:first+count+1], tile, out)
}

// Dist2 is like Dot for squared distances, and takes up to 64 points. squares has the [Square] of each of the tile's points.
// A distance that would cancel comes from differences.
func (n *Products) Dist2(first int, tile, squares, out []float64) {
	n.Dot(first, tile, out)
	for rows := distances(out, n.squares[first:][:len(out)/Lanes], squares[:Lanes]); rows != 0; rows &= rows - 1 {
		r := bits.TrailingZeros64(rows)
		row := (*[Lanes]float64)(out[r*Lanes:])
		fromProducts := *row
		Down(n.rows[(first+r)*n.dim:][:n.dim], tile[:n.dim*Lanes]).Measure(Dist2, row[:])
		// The others keep their values, which must not depend on their neighbours in the tile.
		for lane, v := range fromProducts {
			if !cancels(v, n.squares[first+r]+squares[lane]) {
				row[lane] = v
			}
		}
	}
}

func cancels(distance, squares float64) bool { return !(distance > leastShare*squares) }

func nonzeroDotGo(n *Products, starts []int, tile, out []float64) {
	clear(out)
	for r, end := range starts[1:] {
		sums := (*[Lanes]float64)(out[r*Lanes:])
		for at := starts[r]; at < end; at++ {
			v, z := n.values[at], (*[Lanes]float64)(tile[n.places[at]:])
			for lane := range sums {
				sums[lane] += v * z[lane]
			}
		}
	}
}

// distancesGo turns products into distances, and returns a bit for each row in which one cancels.
func distancesGo(out, rowSquares, tileSquares []float64) (rows uint64) {
	for r, x := range rowSquares {
		for lane, z := range tileSquares {
			v := x + z - 2*out[r*Lanes+lane]
			out[r*Lanes+lane] = v
			if cancels(v, x+z) {
				rows |= 1 << r
			}
		}
	}
	return rows
}
