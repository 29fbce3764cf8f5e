package grid

import (
	"context"

	"kernellab/internal/base/sched"
)

// Checkpoint is sched.Checkpoint for a loop of very short steps: it acts at one step in 1,024.
func Checkpoint(ctx context.Context, step int) error {
	if step%1024 != 0 {
		return nil
	}
	return sched.Checkpoint(ctx)
}
