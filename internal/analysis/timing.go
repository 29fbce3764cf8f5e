package analysis

import (
	"context"
	"math"
	"time"

	"kernellab/internal/base/sched"
)

// fastest returns the shortest of several timings of f on one processor; a slow f runs only once.
func fastest(ctx context.Context, f func(context.Context) error) (time.Duration, error) {
	const enough = 10 * time.Millisecond
	best := time.Duration(math.MaxInt64)
	for runs, total := 0, time.Duration(0); runs < 7 && total < enough; runs++ {
		took, err := sched.Time(sched.WithProgress(ctx, nil), f)
		if err != nil {
			return 0, err
		}
		best, total = min(best, max(took, 1)), total+took
	}
	return best, nil
}
