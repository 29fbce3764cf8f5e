package engine

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"kernellab/internal/sched"
)

// PoolOptions bounds a pool. The zero value suits one user.
type PoolOptions struct {
	Workers  int           // computations that run at once; default one a processor
	JobTime  time.Duration // processor time that one job may take; default no limit
	JobBytes int64         // working memory that one job may take; default 900 MB
}

// Pool runs this package's functions in the background for many clients, and serves the
// clients in turn. A long job gives way within a millisecond to a client who has had less.
type Pool struct{ scheduler *sched.Scheduler }

// NewPool returns a pool. It holds no goroutine while idle, and needs no closing.
func NewPool(o PoolOptions) *Pool {
	return &Pool{sched.New(sched.Limits{
		Slots:    cmp.Or(o.Workers, runtime.GOMAXPROCS(0)),
		JobTime:  o.JobTime,
		JobBytes: cmp.Or(o.JobBytes, sched.DefaultJobBytes),
	})}
}

// Client is one user's share of a pool.
type Client struct{ client *sched.Client }

// Client returns a new client.
func (p *Pool) Client() *Client { return &Client{p.scheduler.Client()} }

// Run calls job when it is the client's turn, and returns its error; a panic becomes one.
// The job passes its context to this package's functions, and to no other goroutine.
func (c *Client) Run(ctx context.Context, job func(context.Context) error) error {
	return c.client.Run(ctx, job)
}

// WithProgress returns a context under which long computations tell report the fraction
// that is done. report may be called from several goroutines and must not block.
func WithProgress(ctx context.Context, report func(done float64)) context.Context {
	return sched.WithProgress(ctx, report)
}
