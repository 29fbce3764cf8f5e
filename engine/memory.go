package engine

import (
	"slices"

	"kernellab/datasets"
)

// fitBytes estimates the working memory of fitPath, with one model made from its results.
func fitBytes(s datasets.Set, o Options, pathLength int) int64 {
	const (
		solverCopies = 4   // the problem's rows, the working set's, their tiles, and the support vectors'
		rowBytes     = 256 // the solver's vectors
		supportBytes = 32  // one support vector in one pair of classes
	)
	n, data := int64(s.Len()), int64(s.Data().Bytes())
	rows, pairsPerRow := n, int64(1) // of the largest problem
	if counts := s.Counts(); len(counts) > 2 {
		slices.Sort(counts)
		rows, pairsPerRow = int64(counts[len(counts)-1]+counts[len(counts)-2]), int64(len(counts)-1)
	}
	if s.Target != nil {
		rows *= 2 // the SVR has two variables for each point
	}
	solver := solverCopies*data*rows/max(n, 1) + min(8*rows*rows, int64(o.CacheBytes)) + rowBytes*rows
	return solver + supportBytes*n*pairsPerRow*int64(pathLength) + data
}
