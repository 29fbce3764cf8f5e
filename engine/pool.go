package engine

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"runtime"
	"time"

	"kernellab/internal/base/sched"
)

// PoolOptions bounds a pool. The zero value suits one user.
type PoolOptions struct {
	Workers  int           // computations that run at once; default one a processor
	JobTime  time.Duration // processor time that one job may take; default no limit
	JobBytes int64         // working memory that one job may take; default 900 MB
	Log      *slog.Logger  // gets the stack of a job that panics; default none
}

// Pool runs this package's functions in the background for many clients, and serves the
// clients in turn. A long job gives way within a millisecond to a client who has had less.
type Pool struct {
	scheduler *sched.Scheduler
	log       *slog.Logger
}

// PanicError is the error of a job that panicked. Value is the text of the panic,
// and Stack, which is no part of the message, is the trace of its goroutine.
type PanicError = sched.PanicError

// NewPool returns a pool. It holds no goroutine while idle, and needs no closing.
func NewPool(o PoolOptions) *Pool {
	return &Pool{log: o.Log, scheduler: sched.New(sched.Limits{
		Slots:    cmp.Or(o.Workers, runtime.GOMAXPROCS(0)),
		JobTime:  o.JobTime,
		JobBytes: cmp.Or(o.JobBytes, sched.DefaultJobBytes),
	})}
}

// Client is one user's share of a pool.
type Client struct {
	client *sched.Client
	log    *slog.Logger
}

// Client returns a new client.
func (p *Pool) Client() *Client { return &Client{p.scheduler.Client(), p.log} }

// Run calls job when it is the client's turn, and returns its error; a panic becomes a *PanicError.
// The job passes its context to this package's functions, and to no other goroutine.
func (c *Client) Run(ctx context.Context, job func(context.Context) error) error {
	err := c.client.Run(ctx, job)
	if failure, ok := errors.AsType[*PanicError](err); ok && c.log != nil {
		c.log.Error("a job panicked", "panic", failure.Value, "stack", string(failure.Stack))
	}
	return err
}

// Go is [Client.Run] in a goroutine of its own, and returns at once. That goroutine then
// calls done with the result, exactly once, also if ctx ends before the job's turn. done may be nil.
func (c *Client) Go(ctx context.Context, job func(context.Context) error, done func(error)) {
	go func() {
		err := c.Run(ctx, job)
		if done != nil {
			done(err)
		}
	}()
}

// WithProgress returns a context under which long computations tell report the fraction
// that is done. report may be called from several goroutines and must not block.
func WithProgress(ctx context.Context, report func(done float64)) context.Context {
	return sched.WithProgress(ctx, report)
}
