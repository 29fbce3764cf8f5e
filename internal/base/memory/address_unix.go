//go:build linux || darwin

package memory

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// addressLimit is what ulimit -d and -v leave for the heap.
func addressLimit() uint64 {
	all := limitOf(syscall.RLIMIT_AS)
	return min(limitOf(syscall.RLIMIT_DATA), all-min(addressesInUse(), all))
}

// addressesInUse is zero where the system does not say. Go sets aside more than a gigabyte that it never uses, and ulimit -v counts that.
func addressesInUse() uint64 {
	var pages uint64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &pages)
	return pages * uint64(os.Getpagesize())
}

func limitOf(resource int) uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur
}
