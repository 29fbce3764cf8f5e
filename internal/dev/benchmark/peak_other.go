//go:build !linux && !darwin

package main

// peakMemory returns zero, which the table shows as not measured.
func peakMemory() int64 { return 0 }
