package engine

import (
	"cmp"
	"context"
	"fmt"
	"sort"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

// CheckMemory refuses a fit of m on s whose explicit features would pass the job's memory, and names the
// largest size that fits. It computes nothing. [Fit] calls it, so it is only needed ahead of other long work.
func (a Approximation) CheckMemory(ctx context.Context, m Machine, s datasets.Set) error {
	if a.Method == "" {
		return nil
	}
	size, allowed := cmp.Or(a.Size, DefaultApproxSize), sched.Allowance(ctx)
	needed := a.peakBytes(m, s)
	if needed <= allowed {
		return nil
	}
	largest := sort.Search(size, func(below int) bool {
		return Approximation{Method: a.Method, Size: below + 1}.peakBytes(m, s) > allowed
	})
	const megabyte = 1 << 20
	problem := fmt.Sprintf("%d features of %d points would need %d MB, and this job may take %d MB",
		size, s.Len(), (needed+megabyte-1)/megabyte, allowed/megabyte)
	if largest == 0 {
		return advice.Newf("%s: try fewer points", problem)
	}
	return advice.Newf("%s: try fewer points, or at most %s", problem, advice.Setting{Name: "approx-size", Value: fmt.Sprint(largest)})
}

// peakBytes is the most that fitExplicit reserves at one time.
func (a Approximation) peakBytes(m Machine, s datasets.Set) int64 {
	x, choosing := explicit{rows: s.Len(), size: cmp.Or(a.Size, DefaultApproxSize)}, int64(0)
	if a.Method == Nystrom {
		x.size = min(x.size, x.rows)
		choosing = centresBytes(candidateCount(x.rows, x.size), x.size)
	}
	fitting := x.productsBytes()
	switch {
	case m.Task() == Classification:
		fitting = x.matrixBytes()
	case x.size > x.rows:
		fitting = x.wideBytes()
	}
	return a.explicitBytes(s) + max(choosing, fitting)
}
