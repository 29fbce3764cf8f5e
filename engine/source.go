package engine

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// gramSource is the matrix of k(xᵢ, zⱼ), computed on demand. Every fit, prediction and spectrum
// reads its kernel values from one, and so none of them knows what the objects are.
//
// Columns come in tiles of vec.Lanes. The spare places of the last tile repeat the last column.
type gramSource interface {
	shape() gramShape
	// subset returns the given rows and the same columns. It may take over the memory of spent,
	// which is nil or an earlier result of subset.
	subset(rows []int, spent gramSource) gramSource
	// cross is like subset for different rows and columns. Nil columns are all of them.
	// Its result is only read, and spent is nil or an earlier result of cross.
	cross(rows, columns []int, spent gramSource) gramSource
	// diagonal fills whole tiles with finite values, or fails.
	diagonal(dst []float64) error
	// reader returns a way to read the values, for one goroutine.
	reader() gramReader
	// fault returns the error for an entry that is not finite.
	fault(i, j int, value float64) error
}

type gramShape struct {
	rows, columns int
	cost          int   // the work of one value, in multiplications
	bounded       bool  // every value is certain to be finite
	symmetric     bool  // k(x, z) = k(z, x) is certain
	linear        bool  // the source is a linearSource
	byRows        bool  // a long part of one row is much faster than a block
	bytes         int64 // the memory that the source holds, where that is more than a few copies of the data
}

// gramReader fills blocks of a matrix, without checking the values. first is the first column of a tile.
type gramReader interface {
	// row fills dst, which is whole tiles, with a part of row i.
	row(i, first int, dst []float64)
	// block fills dst with one tile of the rows from i on, a row after another. It is at most batch rows.
	block(i, first int, dst []float64)
}

// summingReader is a gramReader with a faster way to a weighted sum than by blocks.
type summingReader interface {
	// addWeighted adds to out as [checkedReader.weightedSum] describes, without checking the values.
	addWeighted(ctx context.Context, begin, end, first int, coef, out []float64) error
}

// linearSource is the Gram matrix of x·z, for which there are shortcuts.
type linearSource interface {
	gramSource
	// combine returns a matrix of one row: Σ coef[s]·(row rows[s]), at the given columns.
	combine(rows []int, coef []float64, columns []int) gramSource
	// centre moves the mean m of a subset to the origin, and returns a function that gives (xᵢ − m)·m.
	centre() (shift func(i int) float64)
	// solveHinge writes a nearly optimal yᵢαᵢ of the SVC to beta, where there is a faster way than SMO.
	solveHinge(ctx context.Context, y, c []float64, tolerance float64, beta []float64) error
}

// centred returns, for work that is the same wherever the origin lies, a source whose values keep their digits.
func centred(source gramSource) gramSource {
	shape := source.shape()
	if !shape.linear {
		return source
	}
	moved := source.subset(spreadRows(shape.rows, shape.rows), nil)
	if linear, ok := moved.(linearSource); ok {
		linear.centre()
	}
	return moved
}

// newGramSource resolves k on x, and returns it with its Gram matrix.
func newGramSource(ctx context.Context, k Kernel, data datasets.Data) (Kernel, gramSource, error) {
	x, err := k.accepts(data)
	if err == nil {
		err = x.check()
	}
	if err != nil {
		return k, nil, err
	}
	k = k.resolved(x)
	source, err := x.gram(ctx, k, x)
	return k, source, err
}

// newCrossSource returns the matrix of a resolved kernel between data that is known to be good, and new data.
func newCrossSource(ctx context.Context, k Kernel, known, fresh datasets.Data) (gramSource, error) {
	x, err := objectsOf(known)
	if err != nil {
		return nil, err
	}
	z, err := objectsOf(fresh)
	if err == nil {
		err = z.check()
	}
	if err != nil {
		return nil, err
	}
	return x.gram(ctx, k, z)
}

// checkedReader reads a source, and fails on a value that is not finite. It belongs to one goroutine.
type checkedReader struct {
	source    gramSource
	shape     gramShape
	unchecked gramReader
	period    int       // the blocks between two chances to give way
	values    []float64 // a slice of its own is aligned, and an array in here would not be
}

func newReader(source gramSource) *checkedReader {
	shape := source.shape()
	return &checkedReader{source: source, shape: shape, unchecked: source.reader(), period: max(spanCost/(batch*vec.Lanes*shape.cost), 1)}
}

func (r *checkedReader) row(i, first int, dst []float64) error {
	r.unchecked.row(i, first, dst)
	if at := r.firstFault(dst); at >= 0 {
		return r.source.fault(i, min(first+at, r.shape.columns-1), dst[at])
	}
	return nil
}

// block returns one tile of count rows, which is valid until the next call.
func (r *checkedReader) block(i, count, first int) ([]float64, error) {
	values := r.uncheckedBlock(i, count, first)
	if at := r.firstFault(values); at >= 0 {
		return nil, r.source.fault(i+at/vec.Lanes, min(first+at%vec.Lanes, r.shape.columns-1), values[at])
	}
	return values, nil
}

// tile fills dst with the tile of columns at first, for as many rows as there are and it has room for.
func (r *checkedReader) tile(ctx context.Context, first int, dst []float64) error {
	rows := min(r.shape.rows, len(dst)/vec.Lanes)
	for i := 0; i < rows; i += batch {
		if err := r.checkpoint(ctx, i/batch); err != nil {
			return err
		}
		block, err := r.block(i, min(batch, rows-i), first)
		if err != nil {
			return err
		}
		copy(dst[i*vec.Lanes:], block)
	}
	return nil
}

// panel is tile for a symmetric matrix, down to the end of the block on the diagonal. It reads rows where those come faster.
func (r *checkedReader) panel(ctx context.Context, first int, dst []float64) error {
	if !r.shape.byRows {
		return r.tile(ctx, first, dst)
	}
	r.values = vec.Grow(r.values, first+vec.Lanes)
	for lane := range min(vec.Lanes, r.shape.rows-first) {
		if err := cmp.Or(sched.Checkpoint(ctx), r.row(first+lane, 0, r.values)); err != nil {
			return err
		}
		for j, v := range r.values {
			dst[j*vec.Lanes+lane] = v
		}
	}
	return nil
}

// checkpoint gives way to others before some of a run of blocks.
func (r *checkedReader) checkpoint(ctx context.Context, block int) error {
	if block%r.period == r.period-1 {
		return sched.Checkpoint(ctx)
	}
	return nil
}

func (r *checkedReader) uncheckedBlock(i, count, first int) []float64 {
	r.values = vec.Grow(r.values, batch*vec.Lanes)[:count*vec.Lanes]
	r.unchecked.block(i, first, r.values)
	return r.values
}

func (r *checkedReader) firstFault(values []float64) int {
	if r.shape.bounded {
		return -1
	}
	return firstNotFinite(values)
}

func firstNotFinite(values []float64) int {
	if finite(floats.Sum(values)) { // much faster than a search
		return -1
	}
	return slices.IndexFunc(values, func(v float64) bool { return !finite(v) })
}

// weightedSum sets each tile of out to Σ coef[i]·(row i) over the rows from begin to end, at the tile of
// columns at first. The coefficients of one sum lie a whole column of the matrix after those of the last.
func (r *checkedReader) weightedSum(ctx context.Context, begin, end, first int, coef, out []float64) error {
	clear(out)
	if err := r.addWeighted(ctx, begin, end, first, coef, out); err != nil {
		return err
	}
	if finite(floats.Sum(out)) {
		return nil
	}
	// One bad value spoils its sum, so the search for it can wait until now.
	for i := begin; i < end; i += batch {
		if _, err := r.block(i, min(batch, end-i), first); err != nil {
			return err
		}
	}
	return errOverflow
}

func (r *checkedReader) addWeighted(ctx context.Context, begin, end, first int, coef, out []float64) error {
	if summing, ok := r.unchecked.(summingReader); ok {
		return summing.addWeighted(ctx, begin, end, first, coef, out)
	}
	for i := begin; i < end; i += batch {
		if err := r.checkpoint(ctx, (i-begin)/batch); err != nil {
			return err
		}
		count := min(batch, end-i)
		values := r.uncheckedBlock(i, count, first)
		vec.Pairs{Rows: coef[i:], Tiles: values, Dim: count, Count: len(out) / vec.Lanes, RowStep: r.shape.rows}.Measure(vec.AddDot, out)
	}
	return nil
}

// multiplyRows sets out[j·count + v] to Σᵢ coef[v·rows + i]·K(i, j), for each of the count vectors in coef.
func multiplyRows(ctx context.Context, source gramSource, coef, out []float64) error {
	shape := source.shape()
	count := len(coef) / shape.rows
	return inTiles(ctx, shape.columns, (shape.rows+8)*(shape.cost+count-1), func(ctx context.Context, begin, end int) error {
		reader, sums := newReader(source), make([]float64, count*vec.Lanes)
		for first := begin; first < end; first += vec.Lanes {
			if err := reader.weightedSum(ctx, 0, shape.rows, first, coef, sums); err != nil {
				return err
			}
			for v := range count {
				for lane, sum := range sums[v*vec.Lanes:][:min(vec.Lanes, shape.columns-first)] {
					out[(first+lane)*count+v] = sum
				}
			}
		}
		return nil
	})
}

// fillRows writes row i of the source to row(i), as far as that is long.
func fillRows(ctx context.Context, source gramSource, row func(i int) []float64) error {
	shape := source.shape()
	return inSpans(ctx, shape.rows, shape.columns*shape.cost, func(_ context.Context, begin, end int) error {
		reader, values := newReader(source), make([]float64, vec.Pad(shape.columns))
		for i := begin; i < end; i++ {
			out := row(i)
			if err := reader.row(i, 0, values[:vec.Pad(len(out))]); err != nil {
				return err
			}
			copy(out, values)
		}
		return nil
	})
}

// spanCost is the work between two chances to give way, in multiplications.
const spanCost = 2_000_000

// inSpans covers 0 … n in parallel, in spans of a fraction of a millisecond.
// cost is the work of one item, in multiplications.
func inSpans(ctx context.Context, n, cost int, f func(ctx context.Context, begin, end int) error) error {
	size := max(spanCost/max(cost, 1), 1)
	return sched.Parallel(ctx, (n+size-1)/size, func(ctx context.Context, i int) error {
		return f(ctx, i*size, min((i+1)*size, n))
	})
}

// inTiles is inSpans with spans of whole tiles. The last may pass n.
func inTiles(ctx context.Context, n, cost int, f func(ctx context.Context, begin, end int) error) error {
	return inSpans(ctx, vec.Pad(n)/vec.Lanes, vec.Lanes*cost, func(ctx context.Context, begin, end int) error {
		return f(ctx, begin*vec.Lanes, end*vec.Lanes)
	})
}
