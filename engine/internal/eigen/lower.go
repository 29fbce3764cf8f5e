package eigen

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// Lower is the lower triangle of a symmetric matrix, a row after another.
// The rows of one panel, which has lanes of them, take the same room, so that it can be turned in place.
type Lower struct {
	N    int
	data []float64
}

// Bytes returns the memory that a Lower of order n takes, with the work of reducing it.
func Bytes(n int) int64 {
	const matrices = 7 + mostParts // of lanes columns
	padded := int64(vec.Pad(n))
	return 4*padded*(padded+lanes) + 8*matrices*lanes*padded + 2*8*int64(bandSize(n))
}

// NewLower returns a zero matrix of order n.
func NewLower(n int) Lower { return Lower{n, make([]float64, vec.Pad(n)*(vec.Pad(n)+lanes)/2)} }

// Row returns the first i+1 entries of row i.
func (a Lower) Row(i int) []float64 {
	first := i / lanes * lanes
	return a.panel(first)[(i-first)*(first+lanes):][:i+1]
}

func (a Lower) panel(first int) []float64 {
	return a.data[first*(first+lanes)/2:][:lanes*(first+lanes)]
}

// Trace returns the sum of the diagonal.
func (a Lower) Trace() (sum float64) {
	for i := range a.N {
		sum += a.Row(i)[i]
	}
	return sum
}

// Centre makes every row and column sum to zero, and returns the means that the rows had.
func (a Lower) Centre() []float64 {
	means := make([]float64, a.N)
	for i := range a.N {
		row := a.Row(i)
		means[i] = floats.Sum(row)
		floats.Add(means[:i], row[:i])
	}
	floats.Scale(1/float64(a.N), means)
	mean := floats.Sum(means) / float64(a.N)
	for i := range a.N {
		floats.Sub(a.Row(i), means[:i+1])
		floats.AddConst(mean-means[i], a.Row(i))
	}
	return means
}

// Multiply is the matrix as an [Operator].
func (a Lower) Multiply(ctx context.Context, vectors, products [][]float64) error {
	// A fixed number of parts keeps the order of the sums, and so the result, the same on any computer.
	parts := min(1+a.N/500, 4)
	sums := make([][][]float64, parts)
	err := sched.Parallel(ctx, parts, func(ctx context.Context, part int) error {
		sums[part] = zeros(len(vectors), a.N)
		for i := part; i < a.N; i += parts {
			if i/parts%32 == 0 {
				if err := sched.Checkpoint(ctx); err != nil {
					return err
				}
			}
			row := a.Row(i)
			for k, v := range vectors {
				sum := sums[part][k]
				sum[i] += vec.SymmetricRow(row[:i], v, sum, v[i]) + row[i]*v[i]
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, part := range sums {
		for k, sum := range part {
			floats.Add(products[k], sum)
		}
	}
	return nil
}
