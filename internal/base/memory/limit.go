package memory

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// assumedBytes stands in for a machine that does not say how much it has.
const assumedBytes = 2 << 30

// DefaultLimit is what a process may use unless it is told: GOMEMLIMIT, or else
// three quarters of the memory of its cgroup or its machine.
func DefaultLimit() int64 {
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 && os.Getenv("GOMEMLIMIT") != "" {
		return limit
	}
	available, err := memlimit.FromSystem()
	if err != nil {
		available = assumedBytes
	}
	if group, err := memlimit.FromCgroup(); err == nil {
		available = min(available, group)
	}
	return int64(available / 4 * 3)
}

// WithinAddressLimit lowers a limit to half of what ulimit -d or -v allows. Those count the gaps in the heap too:
// when a class turns from many small results to large tables, no gap fits one, and the heap can double.
func WithinAddressLimit(limit int64) int64 { return int64(min(uint64(limit), addressLimit()/2)) }

// OwnLimit is what a process with one user may use. Its heap has fewer gaps than a server's, so it takes more of a ulimit.
func OwnLimit() int64 {
	const program, least = 128 << 20, 32 << 20 // its data and its threads' stacks; what a small command needs
	addresses := max(addressLimit(), program) - program
	return max(int64(min(uint64(DefaultLimit()), addresses/10*7)), least)
}
