package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/eigen"
	"kernellab/engine/internal/vec"
	"kernellab/internal/sched"
)

// errHighRank says that the factor has stopped being cheaper than the whole matrix.
var errHighRank = errors.New("high rank")

const (
	// leftover is the trace that the factor may miss, as a share of the rank tolerance.
	// No eigenvalue of K then differs from one of LᵀL by more.
	leftover = 0.003
	square   = vec.Lanes * vec.Lanes
)

// factor is L in K ≈ LLᵀ, built by Cholesky steps that pivot on the largest remaining diagonal.
// It is stored in groups of Lanes columns, each a run of tiles.
type factor struct {
	source   gramSource
	groups   [][]float64
	columns  int
	residual []float64 // the diagonal of K − LLᵀ
	noise    []float64 // below this a residual is rounding
}

// factoredSpectrum finds a proved kernel's eigenvalues from LᵀL, without forming K.
func factoredSpectrum(ctx context.Context, k Kernel, source gramSource, relative float64) (*Spectrum, error) {
	n := source.shape().rows
	padded := vec.Pad(n)
	// Each column takes 8 bytes a point; a tenth of the allowance is left for LᵀL and the rest.
	limit := int(sched.Allowance(ctx)*9/10/int64(8*padded)) / vec.Lanes * vec.Lanes
	tooHigh := fmt.Errorf("the rank of %s on %d points is above %d, where its factor passes the memory limit for one job: try fewer points", k, n, limit)
	if n <= denseLimit && eigen.Bytes(n) <= sched.Allowance(ctx) {
		limit, tooHigh = min(limit, n/3), errHighRank
	}
	limit = min(limit, 3000)
	release, err := sched.Reserve(ctx, int64(8*padded*vec.Pad(limit)), "the factor")
	if err != nil {
		return nil, err
	}
	defer release()

	f := &factor{source: source, residual: make([]float64, padded)}
	if err := source.diagonal(f.residual); err != nil {
		return nil, err
	}
	clear(f.residual[n:])
	f.noise = floats.ScaleTo(make([]float64, padded), 4*epsilon, f.residual)
	column, whole, largest := make([]float64, padded), floats.Sum(f.residual), 0.0
	if !finite(whole) {
		return nil, eigen.ErrOverflow
	}
	for trace := whole; trace > leftover*relative*largest; trace = floats.Sum(f.residual) {
		if f.columns >= limit {
			return nil, tooHigh
		}
		if err := f.extend(ctx, column); err != nil {
			return nil, err
		}
		largest = max(largest, floats.Dot(column, column)) // a lower bound of λmax
		digits := math.Log(whole/trace) / math.Log(whole/(leftover*relative*largest))
		sched.Report(ctx, 0.75*digits*digits*digits) // the cost of a digit grows with the columns before it
	}
	if f.columns == 0 {
		return provedSpectrum(nil, n, relative), nil
	}
	product, err := f.product(sched.Stage(ctx, 0.75, 0.98))
	if err != nil {
		return nil, err
	}
	reduced, err := eigen.Reduce(sched.Stage(ctx, 0.98, 1), product)
	if err != nil {
		return nil, err
	}
	return provedSpectrum(reduced.Values, n, relative), nil
}

// extend adds a column to L, and leaves a copy in column.
func (f *factor) extend(ctx context.Context, column []float64) error {
	pivot := floats.MaxIdx(f.residual)
	weights := make([]float64, f.columns)
	for c := range weights {
		weights[c] = -f.groups[c/vec.Lanes][pivot/vec.Lanes*square+c%vec.Lanes*vec.Lanes+pivot%vec.Lanes]
	}
	if f.columns%vec.Lanes == 0 {
		f.groups = append(f.groups, make([]float64, len(column)*vec.Lanes))
	}
	scale, shape := 1/math.Sqrt(f.residual[pivot]), f.source.shape()
	// Reading L from memory costs several multiplications a value.
	err := inSpans(ctx, len(column)/vec.Lanes, vec.Lanes*(4*f.columns+shape.cost+16), func(_ context.Context, first, end int) error {
		out := column[first*vec.Lanes : end*vec.Lanes]
		if err := newReader(f.source).row(pivot, first*vec.Lanes, out); err != nil {
			return err
		}
		for c := 0; c < f.columns; c += vec.Lanes {
			vec.Pairs{
				Rows: weights[c:], Tiles: f.groups[c/vec.Lanes][first*square:],
				Dim: min(vec.Lanes, f.columns-c), Count: end - first, TileStep: square,
			}.Measure(vec.AddDot, out)
		}
		stored := f.groups[len(f.groups)-1][f.columns%vec.Lanes*vec.Lanes:]
		for i := first * vec.Lanes; i < end*vec.Lanes; i++ {
			v := column[i] * scale
			if i >= shape.rows {
				v = 0
			}
			column[i], stored[i/vec.Lanes*square+i%vec.Lanes] = v, v
			f.residual[i] -= v * v
			if f.residual[i] <= f.noise[i] {
				f.residual[i] = 0
			}
		}
		return nil
	})
	f.residual[pivot] = 0
	f.columns++
	return err
}

// product returns LᵀL, which has K's eigenvalues.
func (f *factor) product(ctx context.Context) (eigen.Lower, error) {
	product, groups := eigen.NewLower(f.columns), len(f.groups)
	var done atomic.Int64
	err := sched.Parallel(ctx, groups, func(ctx context.Context, h int) error {
		// Group h, turned on its side, meets itself and every later group.
		sums, turned := make([]float64, (groups-h)*square), make([]float64, square)
		for at := 0; at < len(f.groups[h]); at += square {
			if err := sched.Checkpoint(ctx); err != nil {
				return err
			}
			turned = vec.Pack(turned, f.groups[h][at:][:square], vec.Lanes)
			for g := h; g < groups; g++ {
				vec.Down(f.groups[g][at:][:square], turned).Measure(vec.AddDot, sums[(g-h)*square:])
			}
		}
		for i, row := range slices.Collect(slices.Chunk(sums, vec.Lanes))[:f.columns-h*vec.Lanes] {
			copy(product.Row(h*vec.Lanes + i)[h*vec.Lanes:], row)
		}
		sched.Report(ctx, float64(done.Add(int64(groups-h)))/float64(groups*(groups+1)/2))
		return nil
	})
	return product, err
}
