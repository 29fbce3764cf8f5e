package graded

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/eigen"
	"kernellab/internal/base/sched"
)

// Factors is what the eigenvalues of L·D·Lᵀ depend on. Nothing changes it.
type Factors struct {
	pivots  []float64   // D
	overlap eigen.Lower // LᵀL
	largest float64     // max|λ|
}

// Bytes returns the memory that f takes.
func (f *Factors) Bytes() int { return 8*len(f.pivots) + int(eigen.Bytes(len(f.pivots))) }

func newFactors(ctx context.Context, n int, columns [][]float64, pivots []float64) (*Factors, error) {
	r := len(pivots)
	f := &Factors{pivots: pivots, overlap: eigen.NewLower(r)}
	if r == 0 {
		return f, nil
	}
	err := sched.Parallel(ctx, r, func(_ context.Context, i int) error {
		for j := range i + 1 {
			f.overlap.Row(i)[j] = floats.Dot(columns[i], columns[j])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	f.largest, err = f.largestEigenvalue(sched.WithProgress(ctx, nil), n)
	return f, err
}

// kept returns the columns whose pivots are above a size.
func (f *Factors) kept(size float64) (columns []int) {
	for k, d := range f.pivots {
		if math.Abs(d) > size {
			columns = append(columns, k)
		}
	}
	return columns
}

// largestEigenvalue uses that with LᵀL = C·Cᵀ, the small matrix Cᵀ·D·C has the eigenvalues of L·D·Lᵀ.
func (f *Factors) largestEigenvalue(ctx context.Context, n int) (float64, error) {
	columns := f.kept(0x1p-40 / float64(n))
	c, small := eigen.NewLower(len(columns)), eigen.NewLower(len(columns))
	for i, k := range columns {
		if err := sched.Checkpoint(ctx); err != nil {
			return 0, err
		}
		row, overlap := c.Row(i), f.overlap.Row(k)
		for j := range i {
			row[j] = (overlap[columns[j]] - floats.Dot(row[:j], c.Row(j)[:j])) / c.Row(j)[j]
		}
		row[i] = math.Sqrt(overlap[k] - floats.Dot(row[:i], row[:i]))
		if !(row[i] > 0) {
			return 0, ErrUnstable
		}
		for j, v := range row {
			floats.AddScaled(small.Row(j), f.pivots[k]*v, row[:j+1])
		}
	}
	reduced, err := eigen.Reduce(ctx, small)
	if err != nil {
		return 0, err
	}
	return max(reduced.Values[0], -reduced.Values[len(columns)-1]), nil
}

// Count returns the number of eigenvalues whose magnitude is above relative·max|λ|.
func (f *Factors) Count(ctx context.Context, relative float64) (int, error) {
	ctx = sched.WithProgress(ctx, nil)
	tolerance := relative * f.largest
	columns := f.kept(tolerance * 0x1p-32)
	positive, err := f.countBeyond(ctx, columns, tolerance)
	if err != nil {
		return 0, err
	}
	negative, err := f.countBeyond(ctx, columns, -tolerance)
	return positive + negative, err
}

// countBeyond counts the eigenvalues that lie past τ, seen from zero. By Sylvester's law of inertia
// they are as many as the positive eigenvalues of LᵀL − τD⁻¹, less the negative entries of τD⁻¹.
func (f *Factors) countBeyond(ctx context.Context, columns []int, tau float64) (int, error) {
	count := 0
	for _, k := range columns {
		if tau/f.pivots[k] < 0 {
			count--
		}
	}
	if -count == len(columns) {
		return 0, nil
	}
	// Scaling rows and columns alike keeps the signs of the eigenvalues, and brings all entries near 1.
	a, scales := eigen.NewLower(len(columns)), make([]float64, len(columns))
	for i, k := range columns {
		row, overlap, shift := a.Row(i), f.overlap.Row(k), tau/f.pivots[k]
		scales[i] = 1 / math.Sqrt(overlap[k]+math.Abs(shift))
		for j := range i {
			row[j] = overlap[columns[j]] * scales[i] * scales[j]
		}
		row[i] = (overlap[k] - shift) * scales[i] * scales[i]
	}
	reduced, err := eigen.Reduce(ctx, a)
	if err != nil {
		return 0, err
	}
	for _, v := range reduced.Values {
		if v > 0 {
			count++
		}
	}
	return count, nil
}
