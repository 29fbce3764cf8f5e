//go:build unix

package server

import (
	"runtime"
	"syscall"
	"time"
)

func processUsage() (cpu time.Duration, peakBytes int64, err error) {
	var u syscall.Rusage
	err = syscall.Getrusage(syscall.RUSAGE_SELF, &u)
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), unit * int64(u.Maxrss), err //nolint:unconvert // it has 32 bits on some systems
}
