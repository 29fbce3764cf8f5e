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
	return fmt.Errorf("the rank of %s on %d points is above %d, where its factor passes the memory limit for one job: try fewer points",
		k, n, limit)
}

// factoredSpectrum finds a proved kernel's eigenvalues from LᵀL, without forming K.
// infinite says that the feature space is known to be so.
func factoredSpectrum(ctx context.Context, k Kernel, source gramSource, relative float64, infinite bool) (*Spectrum, error) {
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
		// In an infinite space the first digits come fastest. So if even this pace is too slow, the whole matrix is quicker.
		used := ratio(len(f.pivots), limit)
		if infinite && errors.Is(tooHigh, errHighRank) && used > 0.2 && digits < used {
			return nil, tooHigh
		}
		// At best, on a line, the digits grow as the square of the columns. Far below that, the limit is sure to come.
		if infinite && used > 0.25 && digits < used*used/2 {
			return nil, tooHigh
		}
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
	if err := f.unexplained(ctx, []int{pivot}, column); err != nil {
		return err
	}
	return f.add(ctx, pivot, len(f.pivots), column)
}

// negatedRows returns some rows of −L, one after another.
func (f *factor) negatedRows(rows []int) []float64 {
	values := make([]float64, 0, len(rows)*len(f.pivots))
	for _, row := range rows {
		for c := range f.pivots {
			values = append(values, -f.at(row, c))
		}
	}
	return values
}

// unexplained fills columns with those of K − LLᵀ at the pivots, one after another.
func (f *factor) unexplained(ctx context.Context, pivots []int, columns []float64) error {
	weights, padded, count := f.negatedRows(pivots), len(f.residual), len(f.pivots)
	// Reading L from memory costs several multiplications a value.
	cost := (3+len(pivots))*count + len(pivots)*f.source.shape().cost
	return inTiles(ctx, padded, cost, func(_ context.Context, begin, end int) error {
		reader := newReader(f.source)
		for p, pivot := range pivots {
			if err := reader.row(pivot, begin, columns[p*padded:][begin:end]); err != nil {
				return err
			}
		}
		if len(pivots) == 1 {
			f.addColumns(weights, 0, begin, columns[begin:end])
			return nil
		}
		sums := make([]float64, len(pivots)*vec.Lanes)
		for first := begin; first < end; first += vec.Lanes {
			clear(sums)
			for c := 0; c < count; c += vec.Lanes {
				tile := f.groups[c/vec.Lanes][first*vec.Lanes:]
				vec.Pairs{Rows: weights[c:], Tiles: tile, Dim: min(vec.Lanes, count-c), Count: len(pivots), RowStep: count}.Measure(vec.AddDot, sums)
			}
			for p := range pivots {
				vec.AddScaled(columns[p*padded+first:][:vec.Lanes], tileOf(sums, p), 1)
			}
		}
		return nil
	})
}

// addColumns adds to out, which is whole tiles of the rows from first, each column of L from known on, times its weight.
func (f *factor) addColumns(weights []float64, known, first int, out []float64) {
	for c := known; c < len(weights); c = vec.Pad(c + 1) {
		vec.Pairs{
			Rows: weights[c:], Tiles: f.groups[c/vec.Lanes][(first+c%vec.Lanes)*vec.Lanes:],
			Dim: min(vec.Pad(c+1), len(weights)) - c, Count: len(out) / vec.Lanes, TileStep: square,
		}.Measure(vec.AddDot, out)
	}
}

// add makes a column of L from what unexplained gave when L had the known number of them, and leaves a copy in column.
func (f *factor) add(ctx context.Context, pivot, known int, column []float64) error {
	weights, scale, rows := f.negatedRows([]int{pivot}), 1/math.Sqrt(f.residual[pivot]), f.source.shape().rows
	if len(f.pivots)%vec.Lanes == 0 {
		f.groups = append(f.groups, make([]float64, len(column)*vec.Lanes))
	}
	stored := f.groups[len(f.groups)-1][len(f.pivots)%vec.Lanes*vec.Lanes:]
	err := inTiles(ctx, len(column), 4*(len(f.pivots)-known)+32, func(_ context.Context, begin, end int) error {
		f.addColumns(weights, known, begin, column[begin:end])
		for i := begin; i < end; i++ {
			v := column[i] * scale
			if i >= rows {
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
