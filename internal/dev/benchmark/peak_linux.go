package main

import (
	"fmt"
	"os"
	"strings"
)

// peakMemory returns the most bytes that this process has had resident, or zero.
// Linux's getrusage would count the parent's too.
func peakMemory() int64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes << 10
}
