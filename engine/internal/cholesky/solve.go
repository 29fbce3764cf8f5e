package cholesky

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// column returns the entries of column j in the panel that starts at row first.
func (f *Factor) column(first, j int) []float64 { return f.panels[first/lanes][j*lanes:][:lanes] }

func (f *Factor) padded(v []float64) []float64 {
	return slices.Concat(v, make([]float64, vec.Pad(f.n)-f.n))
}

// Solve returns the x for which LLᵀx = b.
func (f *Factor) Solve(ctx context.Context, b []float64) ([]float64, error) {
	x := f.padded(b)
	for first := 0; first < len(x); first += lanes {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		own := x[first:][:lanes]
		for j := range first {
			floats.AddScaled(own, -x[j], f.column(first, j))
		}
		for c := range lanes {
			column := f.column(first, first+c)
			own[c] /= column[c]
			floats.AddScaled(own[c+1:], -own[c], column[c+1:])
		}
	}
	for first := len(x) - lanes; first >= 0; first -= lanes {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		own := x[first:][:lanes]
		for c := lanes - 1; c >= 0; c-- {
			column := f.column(first, first+c)
			own[c] = (own[c] - floats.Dot(own[c+1:], column[c+1:])) / column[c]
		}
		for j := range first {
			x[j] -= floats.Dot(own, f.column(first, j))
		}
	}
	return x[:f.n], nil
}

// Multiply returns Lz.
func (f *Factor) Multiply(z []float64) []float64 {
	z = f.padded(z)
	product := make([]float64, len(z))
	for at, panel := range f.panels {
		vec.Down(z[:(at+1)*lanes], panel).Measure(vec.Dot, product[at*lanes:])
	}
	return product[:f.n]
}

// LogDeterminant returns the logarithm of the determinant of LLᵀ.
func (f *Factor) LogDeterminant() (sum float64) {
	for i := range f.n {
		sum += 2 * math.Log(f.column(i, i)[i%lanes])
	}
	return sum
}

// inverseColumns returns count tiles of the columns of L⁻¹, from the one at first. Each begins on the diagonal.
func (f *Factor) inverseColumns(ctx context.Context, first, count int) ([][]float64, error) {
	var tiles [][]float64
	for ; first < f.n && len(tiles) < count; first += lanes {
		tile := make([]float64, (vec.Pad(f.n)-first)*lanes)
		for j := range min(lanes, f.n-first) {
			tile[j*lanes+j] = 1
		}
		tiles = append(tiles, tile)
	}
	return tiles, f.Forward(ctx, tiles)
}

// InverseTrace returns the trace of (LLᵀ)⁻¹, which is the sum of the squares of L⁻¹.
func (f *Factor) InverseTrace(ctx context.Context) (sum float64, err error) {
	for first := 0; first < f.n; first += TilesAtOnce * lanes {
		tiles, err := f.inverseColumns(ctx, first, TilesAtOnce)
		if err != nil {
			return 0, err
		}
		for _, tile := range tiles {
			sum += vec.Inner(tile, tile)
		}
		left := 1 - float64(first+len(tiles)*lanes)/float64(f.n)
		sched.Report(ctx, 1-left*left*left)
	}
	return sum, nil
}
