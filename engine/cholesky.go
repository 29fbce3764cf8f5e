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
	"kernellab/internal/base/sched"
)

// errHighRank says that the factor has stopped being cheaper than the whole matrix.
var errHighRank = errors.New("high rank")

const (
	// leftover is the trace that the factor may miss, as a share of the rank tolerance.
	// No eigenvalue of K then differs from one of LᵀL by more.
	leftover = 0.003
	square   = vec.Lanes * vec.Lanes
	// roundingShare is the part of k(x, x) below which a residual is rounding.
	roundingShare = 4 * epsilon
	mostColumns   = 3000
	// Where memory has room for fewer columns than this, the points are streamed.
	fewColumns = 512
)

// factor is L in K ≈ LLᵀ, built by pivoted Cholesky steps.
// It is stored in groups of Lanes columns, each a run of tiles.
type factor struct {
	source   gramSource
	groups   [][]float64
	pivots   []int     // the row of each column
	residual []float64 // the diagonal of K − LLᵀ
	noise    []float64 // below this a residual is rounding
}

// newFactor returns a factor without columns. A residual below the given share of k(x, x) counts as zero.
func newFactor(source gramSource, negligible float64) (*factor, error) {
	n := source.shape().rows
	f := &factor{source: source, residual: make([]float64, vec.Pad(n))}
	if err := source.diagonal(f.residual); err != nil {
		return nil, err
	}
	clear(f.residual[n:])
	if !finite(floats.Sum(f.residual)) {
		return nil, eigen.ErrOverflow
	}
	f.noise = floats.ScaleTo(make([]float64, len(f.residual)), negligible, f.residual)
	return f, nil
}

func (f *factor) at(row, column int) float64 {
	return f.groups[column/vec.Lanes][row/vec.Lanes*square+column%vec.Lanes*vec.Lanes+row%vec.Lanes]
}

// columnLimit returns how many columns fit. Each takes 8 bytes a row; a tenth of the allowance is left for LᵀL and the rest.
func columnLimit(ctx context.Context, rows int) int {
	return int(sched.Allowance(ctx)*9/10/int64(8*rows)) / vec.Lanes * vec.Lanes
}

func errTooHigh(k Kernel, n, limit int) error {
	return fmt.Errorf("the rank of %s on %d points is above %d, where its factor passes the memory limit for one job: try fewer points", k, n, limit)
}

// factoredSpectrum finds a proved kernel's eigenvalues from LᵀL, without forming K.
func factoredSpectrum(ctx context.Context, k Kernel, source gramSource, relative float64) (*Spectrum, error) {
	n := source.shape().rows
	padded := vec.Pad(n)
	limit := columnLimit(ctx, padded)
	if limit < fewColumns && n > 6*takenIn {
		return streamedSpectrum(ctx, k, source, relative)
	}
	tooHigh := errTooHigh(k, n, min(limit, mostColumns))
	if n <= denseLimit && eigen.Bytes(n) <= sched.Allowance(ctx) {
		limit, tooHigh = min(limit, n/3), errHighRank
	}
	limit = min(limit, mostColumns)
	release, err := sched.Reserve(ctx, int64(8*padded*vec.Pad(limit)), "the factor")
	if err != nil {
		return nil, err
	}
	defer release()

	f, err := newFactor(source, roundingShare)
	if err != nil {
		return nil, err
	}
	column, whole, largest := make([]float64, padded), floats.Sum(f.residual), 0.0
	for trace := whole; trace > leftover*relative*largest; trace = floats.Sum(f.residual) {
		if len(f.pivots) >= limit {
			return nil, tooHigh
		}
		if err := f.extend(ctx, floats.MaxIdx(f.residual), column); err != nil {
			return nil, err
		}
		largest = max(largest, floats.Dot(column, column)) // a lower bound of λmax
		digits := math.Log(whole/trace) / math.Log(whole/(leftover*relative*largest))
		sched.Report(ctx, 0.75*digits*digits*digits) // the cost of a digit grows with the columns before it
	}
	if len(f.pivots) == 0 {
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
func (f *factor) extend(ctx context.Context, pivot int, column []float64) error {
	weights := make([]float64, len(f.pivots))
	for c := range weights {
		weights[c] = -f.at(pivot, c)
	}
	if len(f.pivots)%vec.Lanes == 0 {
		f.groups = append(f.groups, make([]float64, len(column)*vec.Lanes))
	}
	scale, shape := 1/math.Sqrt(f.residual[pivot]), f.source.shape()
	// Reading L from memory costs several multiplications a value.
	err := inSpans(ctx, len(column)/vec.Lanes, vec.Lanes*(4*len(f.pivots)+shape.cost+16), func(_ context.Context, first, end int) error {
		out := column[first*vec.Lanes : end*vec.Lanes]
		if err := newReader(f.source).row(pivot, first*vec.Lanes, out); err != nil {
			return err
		}
		for c := 0; c < len(f.pivots); c += vec.Lanes {
			vec.Pairs{
				Rows: weights[c:], Tiles: f.groups[c/vec.Lanes][first*square:],
				Dim: min(vec.Lanes, len(f.pivots)-c), Count: end - first, TileStep: square,
			}.Measure(vec.AddDot, out)
		}
		stored := f.groups[len(f.groups)-1][len(f.pivots)%vec.Lanes*vec.Lanes:]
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
	f.pivots = append(f.pivots, pivot)
	return err
}

// product returns LᵀL, which has K's eigenvalues.
func (f *factor) product(ctx context.Context) (eigen.Lower, error) {
	product, groups := eigen.NewLower(len(f.pivots)), len(f.groups)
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
		for i, row := range slices.Collect(slices.Chunk(sums, vec.Lanes))[:len(f.pivots)-h*vec.Lanes] {
			copy(product.Row(h*vec.Lanes + i)[h*vec.Lanes:], row)
		}
		sched.Report(ctx, float64(done.Add(int64(groups-h)))/float64(groups*(groups+1)/2))
		return nil
	})
	return product, err
}
