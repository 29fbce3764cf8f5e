// Package outer adds up the outer products φφᵀ of many vectors, a tile at a time.
package outer

import (
	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
)

// together is how many vectors are added in one pass over the sum, which is too large for the nearest caches.
// A tile of that many rows still fits the first of them.
const together = 3 * vec.Lanes

// Sum is the lower half of Σ φφᵀ.
type Sum struct {
	strips  [][]float64 // each has Lanes columns, from the diagonal down
	waiting []float64   // for each coordinate, its values in the vectors that are not yet added
	count   int         // of those vectors
	turned  []float64
}

// Bytes returns the memory of a sum for vectors of that size.
func Bytes(size int) int64 {
	return 4 * int64(vec.Pad(size)) * int64(vec.Pad(size)+vec.Lanes+2*together)
}

// New returns a zero sum for vectors of that size.
func New(size int) *Sum {
	s := &Sum{waiting: make([]float64, size*together)}
	for first := 0; first < size; first += vec.Lanes {
		s.strips = append(s.strips, make([]float64, (size-first)*vec.Lanes))
	}
	return s
}

// NewTile returns room for Lanes vectors of that size.
func NewTile(size int) []float64 { return make([]float64, size*vec.Lanes) }

// Add takes in the first count vectors of a tile.
func (s *Sum) Add(tile []float64, count int) {
	if s.count+count > together {
		s.flush()
	}
	for j := range len(s.waiting) / together {
		copy(s.waiting[j*together+s.count:], tile[j*vec.Lanes:][:count])
	}
	s.count += count
}

func (s *Sum) flush() {
	if s.count == 0 {
		return
	}
	for i, strip := range s.strips {
		rest := s.waiting[i*vec.Lanes*together:]
		s.turned = vec.Pack(s.turned, rest[:min(vec.Lanes*together, len(rest))], together)
		vec.Pairs{Rows: rest, Tiles: s.turned, Dim: s.count, Count: len(strip) / vec.Lanes, RowStep: together}.Measure(vec.AddDot, strip)
	}
	s.count = 0
}

// Merge adds a sum of the same size.
func (s *Sum) Merge(other *Sum) {
	other.flush()
	for i, strip := range s.strips {
		floats.Add(strip, other.strips[i])
	}
}

// At returns the entry of row i and column j, for j ≤ i.
func (s *Sum) At(i, j int) float64 {
	s.flush()
	strip := j / vec.Lanes
	return s.strips[strip][(i-strip*vec.Lanes)*vec.Lanes+j%vec.Lanes]
}
