// Package outer adds up the outer products φφᵀ of many vectors, a tile at a time.
package outer

import (
	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
)

const square = vec.Lanes * vec.Lanes

// Sum is the lower half of Σ φφᵀ.
type Sum struct {
	strips [][]float64 // each has Lanes columns, from the diagonal down
	turned []float64
}

// Bytes returns the memory of a sum for vectors of that size.
func Bytes(size int) int64 { return 4 * int64(vec.Pad(size)) * int64(vec.Pad(size)+vec.Lanes) }

// New returns a zero sum for vectors of that size.
func New(size int) *Sum {
	s := new(Sum)
	for first := 0; first < size; first += vec.Lanes {
		s.strips = append(s.strips, make([]float64, (size-first)*vec.Lanes))
	}
	return s
}

// NewTile returns room for Lanes vectors of that size, with zeros for the coordinates up to vec.Pad(size).
func NewTile(size int) []float64 { return make([]float64, vec.Pad(size)*vec.Lanes) }

// Add takes in the first count vectors of a tile from NewTile, and clears the others.
func (s *Sum) Add(tile []float64, count int) {
	for at := 0; count < vec.Lanes && at < len(tile); at += vec.Lanes {
		clear(tile[at+count : at+vec.Lanes])
	}
	for i, strip := range s.strips {
		rest := tile[i*square:]
		s.turned = vec.Pack(s.turned, rest[:square], vec.Lanes)
		vec.Down(rest[:len(strip)], s.turned).Measure(vec.AddDot, strip)
	}
}

// Merge adds a sum of the same size.
func (s *Sum) Merge(other *Sum) {
	for i, strip := range s.strips {
		floats.Add(strip, other.strips[i])
	}
}

// At returns the entry of row i and column j, for j ≤ i.
func (s *Sum) At(i, j int) float64 {
	strip := j / vec.Lanes
	return s.strips[strip][(i-strip*vec.Lanes)*vec.Lanes+j%vec.Lanes]
}
