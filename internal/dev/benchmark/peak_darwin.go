package main

import "syscall"

// peakMemory returns the most bytes that this process has had resident, or zero.
func peakMemory() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Maxrss
}
