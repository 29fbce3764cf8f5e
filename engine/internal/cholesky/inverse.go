package cholesky

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// Inverse shows the lower half of (LLᵀ)⁻¹ to use, a tile of columns at a time, and never holds it all. The tile at first
// begins on the diagonal, and has zeros in its spare places. Calls with the same slot, below [TilesAtOnce], come in order.
func (f *Factor) Inverse(ctx context.Context, use func(ctx context.Context, slot, first int, tile []float64) error) error {
	for from := 0; from < f.n; from += TilesAtOnce * lanes {
		tiles, err := f.inverseColumns(ctx, from, TilesAtOnce)
		if err != nil {
			return err
		}
		err = sched.Parallel(ctx, len(tiles), func(ctx context.Context, slot int) error {
			if err := f.backward(ctx, tiles[slot]); err != nil {
				return err
			}
			return use(ctx, slot, from+slot*lanes, tiles[slot])
		})
		if err != nil {
			return err
		}
		left := float64(f.n-from-len(tiles)*lanes) / float64(f.n)
		sched.Report(ctx, 1-left*left*left)
	}
	return nil
}

// backward replaces the last rows of a tile B by those of L⁻ᵀB.
func (f *Factor) backward(ctx context.Context, tile []float64) error {
	top, known, negated := vec.Pad(f.n)-len(tile)/lanes, make([]float64, lanes), make([]float64, square)
	var s step
	for first := vec.Pad(f.n) - lanes; first >= top; first -= lanes {
		if err := sched.Checkpoint(ctx); err != nil {
			return err
		}
		above, block := tile[:(first-top)*lanes], tile[(first-top)*lanes:][:square]
		for c := lanes - 1; c >= 0; c-- {
			column, row := f.column(first, first+c), block[c*lanes:][:lanes]
			if c < lanes-1 {
				vec.Down(column[c+1:], block[(c+1)*lanes:]).Measure(vec.Dot, known)
				floats.Sub(row, known)
			}
			s.inverse[c] = 1 / column[c]
			s.divide(row, c)
		}
		if first > top {
			floats.ScaleTo(negated, -1, block)
			vec.Down(f.panels[first/lanes][top*lanes:first*lanes], negated).Measure(vec.AddDot, above)
		}
	}
	return nil
}
