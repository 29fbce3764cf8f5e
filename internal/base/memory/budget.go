// Package memory divides one budget of bytes among everything large in a server.
//
// What stays for long, such as a connection or the class's files, is a Charge, and is refused
// if it does not fit. The rest is divided again whenever the charges change: half for the
// Claims of running jobs, a quarter for the cache, and a quarter for the results that labs hold
// under a Lease. The budget reaches a job through its context. A process with one user has a Heap in its place.
package memory

import (
	"container/list"
	"context"
	"sync"
)

// Budget is safe for concurrent use.
type Budget struct {
	total    int64
	jobBytes int64 // working memory of one job
	small    int64 // a claim up to this size is a quick job's

	mu          sync.Mutex
	charged     int64
	refused     int
	revocations int

	granted  int64
	large    map[*Claim]struct{} // granted claims that are not small
	byOwner  map[any]int64       // what each owner's large claims hold
	waiting  []*Claim
	arrivals int

	results     map[any]*heldResult // what the leases hold, each result once
	held        int64
	largeLeases int
	idle        list.List // of *Lease, the longest idle first
	revoked     int64     // bytes of the leases that are about to be cleared
}

// NewBudget returns a budget in which one job may take jobBytes, or a quarter of the total if that is less.
func NewBudget(total, jobBytes int64) *Budget {
	return &Budget{
		total: total, jobBytes: min(jobBytes, total/4), small: min(4<<20, total/64),
		large: map[*Claim]struct{}{}, byOwner: map[any]int64{}, results: map[any]*heldResult{},
	}
}

type budgetKey struct{}

// WithBudget returns a context whose jobs draw on b.
func WithBudget(ctx context.Context, b *Budget) context.Context {
	return context.WithValue(ctx, budgetKey{}, b)
}

// BudgetOf returns ctx's budget, or nil.
func BudgetOf(ctx context.Context) *Budget {
	b, _ := ctx.Value(budgetKey{}).(*Budget)
	return b
}

// JobBytes is the working memory that one job may take.
func (b *Budget) JobBytes() int64 { return b.jobBytes }

// resultBytes is the most that one job's results count for. A job that uses more,
// such as a sweep, has dropped the early ones.
func (b *Budget) resultBytes() int64 { return b.jobBytes / 3 }

func (b *Budget) largestClaim() int64 { return b.jobBytes + b.resultBytes() }

// leastJobShare leaves room for other jobs beside the largest one.
func (b *Budget) leastJobShare() int64 { return b.largestClaim() * 3 / 2 }

func (b *Budget) jobShare() int64 { return max((b.total-b.charged)/2, b.leastJobShare()) }

// resultShare is the cache's share, and also the leases'.
func (b *Budget) resultShare() int64 { return (b.total - b.charged - b.jobShare()) / 2 }

// Charge takes bytes for a long time, or reports that they would leave too little for jobs and results.
// Negative bytes give them back.
func (b *Budget) Charge(bytes int64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if bytes > 0 && b.total-b.charged-bytes < b.leastJobShare()+b.total/20 {
		b.refused++
		return false
	}
	b.charged += bytes
	b.reclaim()
	b.admit()
	return true
}

// CountRefusal notes a job that needed more than JobBytes.
func (b *Budget) CountRefusal() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refused++
}

// Usage is a budget's state, in bytes.
type Usage struct {
	Charged, Jobs, Results int64
	CacheShare             int64 // what the cache may hold
	Waiting                int   // jobs
	Refused                int   // charges, and jobs that could never fit
	Revoked                int   // leases
}

// Usage returns the budget's state.
func (b *Budget) Usage() Usage {
	b.mu.Lock()
	defer b.mu.Unlock()
	return Usage{
		Charged: b.charged, Jobs: b.granted, Results: b.held, CacheShare: b.resultShare(),
		Waiting: len(b.waiting), Refused: b.refused, Revoked: b.revocations,
	}
}
