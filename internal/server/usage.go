package server

import (
	"runtime"
	"runtime/debug"
	"time"

	"kernellab/internal/server/state"
)

// Usage is what a running server's process takes.
type Usage struct {
	Connections int
	Memory      int64 // bytes that the Go runtime holds from the system
	Cache       int64 // of which in cached results
	Peak        int64 // the most resident memory so far; zero where the system does not say
	Waiting     int   // jobs that wait for memory
	Refused     int   // times that anything was refused for memory
	Revoked     int   // times that a lab was asked to drop its results
	CPU         time.Duration
}

// Measure asks the server that runs on dir. With collect, the server first hands back all the memory it can.
func Measure(dir *state.Dir, collect bool) (Usage, error) {
	r, err := call(dir, Request{Action: measure, Force: collect})
	return r.Usage, err
}

func (s *Server) measure(collect bool) (Usage, error) {
	if collect {
		debug.FreeOSMemory()
	}
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	cpu, peak, err := processUsage()
	budget := s.budget.Usage()
	return Usage{
		Connections: s.users.count(), CPU: cpu,
		Memory: int64(m.Sys - m.HeapReleased), Cache: int64(s.cache.Bytes()), Peak: peak,
		Waiting: budget.Waiting, Refused: budget.Refused, Revoked: budget.Revoked,
	}, err
}
