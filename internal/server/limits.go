package server

import (
	"time"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/server/home"
)

// Limits are the server's caps. docs/teaching.md states them.
type Limits struct {
	Students    int // accounts that the class code may make
	Connections int // of students and guests together; a teacher always gets in
	Handshakes  int // connections that have not yet joined
	PerUser     int // one person's connections, and also their channels over all connections

	Handshake time.Duration // to check the fingerprint and type a password
	Idle      time.Duration // without input; a teacher, who mostly watches, gets four times as long
	Stall     time.Duration // for a client to take a piece of output
	Grace     time.Duration // for a lab to save and restore its terminal

	Folder      home.Quota
	Input       datasets.Limits
	Points      int
	Pool        engine.PoolOptions
	Memory      int64 // of the whole process
	CacheBytes  int64 // at most; a small budget allows less
	SharedBytes int64 // of the class's files
}

const (
	maxCommand  = 16 << 10 // room for a long list of edits
	maxEnvValue = 64       // no terminal or locale has a longer name
	teacherIdle = 4        // times the usual: a lecture lasts two hours
	diskWriters = 4        // each blocks a thread of the system
)

// DefaultLimits suits 500 students on two cores and 2 GB.
func DefaultLimits() Limits {
	return Limits{
		Students: 1000, Connections: 1000, Handshakes: 1000, PerUser: 8,
		Handshake: 3 * time.Minute, Idle: 30 * time.Minute, Stall: 30 * time.Second, Grace: 10 * time.Second,
		Folder: home.Quota{Bytes: 20 << 20, Entries: 200},
		Input:  datasets.Limits{Bytes: 8 << 20, Rows: 50_000, Columns: 2000, Cells: 1_000_000},
		Points: 2000,
		Pool:   engine.PoolOptions{JobTime: 30 * time.Second, JobBytes: 128 << 20},
		Memory: 1500 << 20, CacheBytes: 256 << 20, SharedBytes: 256 << 20,
	}
}
