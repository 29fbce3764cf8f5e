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

// InverseTrace returns the trace of (LLᵀ)⁻¹, which is the sum of the squares of L⁻¹.
func (f *Factor) InverseTrace(ctx context.Context) (sum float64, err error) {
	size := vec.Pad(f.n) * lanes
	values := make([]float64, min(TilesAtOnce, len(f.panels))*size)
	for from := 0; from < f.n; from += TilesAtOnce * lanes {
		clear(values)
		count := min(TilesAtOnce*lanes, f.n-from)
		tiles := slices.Collect(slices.Chunk(values[:vec.Pad(count)/lanes*size], size))
		for j := range count {
			tiles[j/lanes][(from+j)*lanes+j%lanes] = 1
		}
		if err := f.forward(ctx, tiles, from); err != nil {
			return 0, err
		}
		sum += floats.Dot(values, values)
	}
	return sum, nil
}
