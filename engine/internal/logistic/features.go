package logistic

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/cholesky"
	"kernellab/engine/internal/outer"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// Features is a matrix Φ, with a row for each point.
type Features [][]float64

// mostParts is fixed, so that the order of a sum does not depend on the number of processors.
const mostParts = 4

// Bytes is the memory that a [Solver] takes for n points with near features of that size, apart from those themselves.
func Bytes(n, size int) int64 {
	const vectors = 16
	return 8*vectors*int64(n) + mostParts*outer.Bytes(size+1) + cholesky.Bytes(size+1)
}

func (x Features) parts() int { return min(1+len(x)*len(x[0])/200_000, mostParts) }

// inTiles shows each tile of rows to f, with the part that it is in. Parts may be worked on at once.
func (x Features) inTiles(ctx context.Context, f func(part, first int, rows Features)) error {
	parts, tiles := x.parts(), vec.Pad(len(x))/vec.Lanes
	return sched.Parallel(ctx, parts, func(ctx context.Context, part int) error {
		for tile := part * tiles / parts; tile < (part+1)*tiles/parts; tile++ {
			if err := sched.Checkpoint(ctx); err != nil {
				return err
			}
			first := tile * vec.Lanes
			f(part, first, x[first:min(first+vec.Lanes, len(x))])
		}
		return nil
	})
}

// Combine returns Φᵀv.
func (x Features) Combine(ctx context.Context, v []float64) ([]float64, error) {
	size := len(x[0])
	sums := make([]float64, x.parts()*size)
	err := x.inTiles(ctx, func(part, first int, rows Features) {
		for i, row := range rows {
			vec.AddScaled(sums[part*size:][:size], row, v[first+i])
		}
	})
	for part := 1; part < x.parts(); part++ {
		floats.Add(sums[:size], sums[part*size:][:size])
	}
	return sums[:size], err
}

// apply sets out to Φw.
func (x Features) apply(ctx context.Context, w, out []float64) error {
	return x.inTiles(ctx, func(_, first int, rows Features) {
		for i, row := range rows {
			out[first+i] = vec.Inner(row, w)
		}
	})
}

// Multiply sets out to ΦΦᵀv.
func (x Features) Multiply(ctx context.Context, v, out []float64) error {
	w, err := x.Combine(ctx, v)
	if err != nil {
		return err
	}
	return x.apply(ctx, w, out)
}

// fit is a ridge regression on the features and a free constant, in which each point has the weight root².
type fit struct {
	x      Features
	root   []float64
	factor *cholesky.Factor
}

func (x Features) newFit(ctx context.Context, root []float64) (*fit, error) {
	size := len(x[0])
	sums, tiles := make([]*outer.Sum, x.parts()), make([][]float64, x.parts())
	for part := range sums {
		sums[part], tiles[part] = outer.New(size+1), outer.NewTile(size+1)
	}
	err := x.inTiles(ctx, func(part, first int, rows Features) {
		tile := tiles[part]
		for lane, row := range rows {
			weight := root[first+lane]
			if weight < 1e-100 {
				weight = 0 // its products would be subnormal, and stall the processor
			}
			for j, v := range row {
				tile[j*vec.Lanes+lane] = weight * v
			}
			tile[size*vec.Lanes+lane] = weight
		}
		sums[part].Add(tile, len(rows))
	})
	if err != nil {
		return nil, err
	}
	for _, sum := range sums[1:] {
		sums[0].Merge(sum)
	}
	factor := cholesky.New(size + 1)
	for first := 0; first <= size; first += vec.Lanes {
		panel := factor.Panel(first)
		for i := first; i < min(first+vec.Lanes, size+1); i++ {
			for j := range i {
				panel[j*vec.Lanes+i-first] = sums[0].At(i, j)
			}
			// Huge features would leave the penalty below their rounding, and the matrix singular.
			diagonal := sums[0].At(i, i) * (1 + 1e-13)
			if i < size {
				diagonal++
			}
			panel[i*vec.Lanes+i-first] = diagonal
		}
	}
	err = factor.Factorise(sched.WithProgress(ctx, nil), 0)
	if errors.Is(err, cholesky.ErrNotPositive) {
		return &fit{}, nil // conjugate gradients manage without it, more slowly
	}
	return &fit{x, root, factor}, err
}

// smooth sets out to root times the fitted values, for targets v/root².
func (f *fit) smooth(ctx context.Context, v, out []float64) error {
	if f.factor == nil {
		clear(out)
		return nil
	}
	w, err := f.x.Combine(ctx, v)
	if err != nil {
		return err
	}
	if w, err = f.factor.Solve(ctx, append(w, floats.Sum(v))); err != nil {
		return err
	}
	err = f.x.apply(ctx, w, out)
	floats.AddConst(w[len(w)-1], out)
	floats.Mul(out, f.root)
	return err
}
