//go:build linux || darwin

package memory

import (
	"math"
	"syscall"
)

func addressLimit() uint64 {
	least := uint64(math.MaxUint64)
	for _, resource := range []int{syscall.RLIMIT_DATA, syscall.RLIMIT_AS} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil {
			least = min(least, limit.Cur)
		}
	}
	return least
}
