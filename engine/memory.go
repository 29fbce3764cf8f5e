package engine

import (
	"context"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// fitBytes estimates the working memory of fitPath, with one model made from its results.
func fitBytes(s datasets.Set, o Options, pathLength int) int64 {
	const (
		solverCopies = 4   // the problem's rows, the working set's, their tiles, and the support vectors'
		rowBytes     = 256 // the solver's vectors
		supportBytes = 32  // one support vector in one pair of classes
	)
	n, data := int64(s.Len()), int64(s.Data().Bytes())
	copies := int64(solverCopies)
	if !s.IsDense() {
		data, copies = copyBytes(s.X), 2 // an index of the rows, and the support vectors
	}
	if _, sparse := s.X.(datasets.Sparse); sparse {
		copies++ // the index holds common coordinates twice
	}
	rows, pairsPerRow := n, int64(1) // of the largest problem
	if counts := s.Counts(); len(counts) > 2 {
		slices.Sort(counts)
		rows, pairsPerRow = int64(counts[len(counts)-1]+counts[len(counts)-2]), int64(len(counts)-1)
	}
	if s.Target != nil {
		rows *= 2 // the SVR has two variables for each point
	}
	solver := copies*data*rows/max(n, 1) + min(8*rows*rows, int64(o.CacheBytes)) + rowBytes*rows
	return solver + supportBytes*n*pairsPerRow*int64(pathLength) + data
}

// copyBytes is the memory that a subset of all the rows takes. That of a matrix shares the values.
func copyBytes(data datasets.Data) int64 {
	if _, shared := data.(datasets.Matrix); shared {
		return 48 * int64(data.Len())
	}
	return int64(data.Bytes())
}

// keepsColumns reports whether the solver should compute each column of n rows once, in full. That is the faster way
// for a source that works by rows, if the cache has room for the share of the columns that fits seldom pass.
func keepsColumns(shape gramShape, n, cacheBytes int) bool {
	const share = 0.7
	return shape.byRows && !shape.linear && share*8*float64(n)*float64(n) <= float64(cacheBytes)
}

// costlyValue is the work, in multiplications, from which a kernel value takes far longer than fetching it from memory.
const costlyValue = 128

// costly reports whether the solver should compute a source's columns in batches, and keep them.
func (s gramShape) costly() bool { return !s.byRows && s.cost >= costlyValue }

// defaultCacheBytes is larger where that lets the solver keep whole columns.
func defaultCacheBytes(ctx context.Context, shape gramShape) int {
	const usual, roomy = 32 << 20, 200 << 20
	if shape.costly() && !shape.linear && sched.Allowance(ctx) >= 2*roomy {
		return roomy
	}
	if large := int(sched.Allowance(ctx) / 4); large > usual && keepsColumns(shape, shape.rows, large) {
		return large
	}
	return usual
}
