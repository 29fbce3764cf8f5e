package engine

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// splitValues returns MMD² between the marked rows and the rest for each of count calls of next, and the size of the kernel's
// values. The splits may mark different numbers of rows. With s for the marks, sᵀKs and K's row sums give it all.
func splitValues(ctx context.Context, source gramSource, count int, next func() []bool) (values []float64, size float64, err error) {
	n := source.shape().rows
	diagonal, rowSums := make([]float64, vec.Pad(n)), make([]float64, n)
	if err := source.diagonal(diagonal); err != nil {
		return nil, 0, err
	}
	diagonal = diagonal[:n]
	if err := multiplyRows(ctx, source, slices.Repeat([]float64{1}, n), rowSums); err != nil {
		return nil, 0, err
	}
	floats.Sub(rowSums, diagonal)
	total := floats.Sum(rowSums)

	for done := 0; done < count; done = len(values) {
		splits, err := drawSplits(ctx, n, min(splitsAtOnce, count-done), next)
		if err != nil {
			return nil, 0, err
		}
		sums, err := splits.sumsWithin(sched.Stage(ctx, ratio(done, count), ratio(done+len(splits[0]), count)), source)
		if err != nil {
			return nil, 0, err
		}
		for v, within := range sums {
			p, between := 0.0, -within
			for tile, words := range splits {
				p += float64(bits.OnesCount32(words[v]))
				between += markedSum(words[v], rowSums[tile*vec.Lanes:])
			}
			q := float64(n) - p
			values = append(values, within/(p*(p-1))+(total-2*between-within)/(q*(q-1))-2*between/(p*q))
		}
	}
	if firstNotFinite(values) >= 0 {
		return nil, 0, errOverflow
	}
	return values, floats.Norm(diagonal, math.Inf(1)) + floats.Norm(rowSums, math.Inf(1))/float64(n), nil
}

// splitMarks has, for each tile of rows, a word for each split, with a bit for each row.
type splitMarks [][]uint32

// splitBytes is the memory of the marks and of each tile's sums, with a panel of K and a run for each split.
func splitBytes(n int) int64 {
	return 12*splitsAtOnce*int64(vec.Pad(n)/vec.Lanes) + 8*vec.Lanes*int64(vec.Pad(n)+splitsAtOnce)
}

func drawSplits(ctx context.Context, n, count int, next func() []bool) (splitMarks, error) {
	splits := make(splitMarks, vec.Pad(n)/vec.Lanes)
	for tile := range splits {
		splits[tile] = make([]uint32, count)
	}
	for v := range count {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		for i, marked := range next() {
			splits[i/vec.Lanes][v] |= uint32(boolToInt(marked)) << (i % vec.Lanes)
		}
	}
	return splits, nil
}

func markedSum(marks uint32, values []float64) (sum float64) {
	for ; marks != 0; marks &= marks - 1 {
		sum += values[bits.TrailingZeros32(marks)]
	}
	return sum
}

// sumsWithin returns for each split the sum of K over the pairs of different marked rows. It reads half of K, once.
func (s splitMarks) sumsWithin(ctx context.Context, source gramSource) ([]float64, error) {
	shares := make([][]float64, len(s))
	var done atomic.Int64
	err := sched.Parallel(ctx, len(s), func(own context.Context, turn int) error {
		tile := len(s) - 1 - turn // the longest first
		panel, tables, sums := make([]float64, (tile+1)*square), new(vec.Subsets), make([]vec.Run, len(s[tile]))
		if err := newReader(source).panel(own, tile*vec.Lanes, panel); err != nil {
			return err
		}
		for lane := range vec.Lanes {
			clear(tileOf(panel, tile*vec.Lanes+lane)[:lane+1]) // the diagonal, and the pairs that are there already
		}
		for other, words := range s[:tile+1] {
			if err := sched.Checkpoint(own); err != nil {
				return err
			}
			tables.Tabulate(panel[other*square:])
			tables.Add(words, sums)
		}
		shares[tile] = make([]float64, len(sums))
		for v, marks := range s[tile] {
			shares[tile][v] = 2 * markedSum(marks, sums[v][:])
		}
		sched.Report(ctx, ratio(int(done.Add(int64(tile+1))), len(s)*(len(s)+1)/2))
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, share := range shares[1:] {
		floats.Add(shares[0], share)
	}
	return shares[0], nil
}
