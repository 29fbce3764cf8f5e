package memory

import (
	"cmp"
	"context"
	"slices"
)

// Claim is one job's part of a budget. It grows without waiting, and never shrinks before its
// release. A job that is denied gives up all it has and waits for enough to start again,
// so no job ever waits while it holds memory, and there can be no deadlock.
//
// A job gets at most half of what is free, so smaller jobs always find room beside larger ones.
// Jobs of about one size start in the order of their arrival, except that an owner who has
// less running goes first.
type Claim struct {
	budget  *Budget
	owner   any // comparable
	place   place
	arrival int

	size    int64 // granted
	needed  int64 // when it was denied, and while it waits
	waited  bool
	granted chan struct{}

	working     int64
	results     map[any]int64 // keys of every comparable type
	resultTotal int64
}

// NewClaim returns an empty claim for a job that runs under ctx. owner is whose job it is.
func (b *Budget) NewClaim(ctx context.Context, owner any) *Claim {
	c := &Claim{budget: b, owner: owner}
	c.place, _ = ctx.Value(placeKey{}).(place)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.arrivals++
	c.arrival = b.arrivals
	if t := ticketOf(ctx); !t.spent {
		c.arrival = t.arrival
	}
	if lease := c.place.lease; lease != nil {
		lease.markBusy()
	}
	return c
}

// Borrow returns a claim of its own for one more of the job's goroutines, or nil if memory is not that plentiful.
func (c *Claim) Borrow(bytes int64) *Claim {
	b := c.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.waiting) > 0 || bytes > (b.jobShare()-b.granted)/2 {
		return nil
	}
	borrowed := &Claim{budget: b, owner: c.owner}
	borrowed.resize(bytes)
	return borrowed
}

// SetWorking says how much working memory the job is about to have, and reports whether it may.
func (c *Claim) SetWorking(bytes int64) bool {
	c.budget.mu.Lock()
	defer c.budget.mu.Unlock()
	c.working = bytes
	return c.grow()
}

// Hold counts a result that the job uses, once for each key, and reports whether it may.
func (c *Claim) Hold(key any, bytes int64) bool {
	c.budget.mu.Lock()
	defer c.budget.mu.Unlock()
	if _, counted := c.results[key]; !counted {
		if c.results == nil {
			c.results = map[any]int64{}
		}
		c.results[key] = bytes
		c.resultTotal += bytes
	}
	return c.grow()
}

func (c *Claim) grow() bool {
	b := c.budget
	need := c.working + min(c.resultTotal, b.resultBytes())
	if need <= c.size {
		return true
	}
	size := min(need+need/4, b.largestClaim()) // so that the next fold fits where the last one did
	var ahead *Claim
	if !c.waited {
		ahead = b.firstInLine()
	}
	if !b.allows(c, size, ahead) {
		c.needed = max(c.needed, need)
		return false
	}
	c.resize(size)
	return true
}

func (c *Claim) resize(size int64) {
	b := c.budget
	if _, wasLarge := b.large[c]; wasLarge {
		delete(b.large, c)
		b.byOwner[c.owner] -= c.size
		if b.byOwner[c.owner] == 0 {
			delete(b.byOwner, c.owner)
		}
	}
	b.granted += size - c.size
	c.size = size
	if size > b.small {
		b.large[c] = struct{}{}
		b.byOwner[c.owner] += size
	}
}

// Wait comes after a denial, once the job has ended. It gives the memory back, so a lab must drop
// the job's drafts. It returns when twice what was needed has been granted, or the most that any job needs.
func (c *Claim) Wait(ctx context.Context) error {
	b := c.budget
	b.mu.Lock()
	c.working, c.results, c.resultTotal = 0, nil, 0
	c.resize(0)
	c.needed, c.waited, c.granted = min(2*c.needed, b.largestClaim()), true, make(chan struct{})
	b.waiting = append(b.waiting, c)
	b.admit()
	b.mu.Unlock()
	select {
	case <-c.granted:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Release ends the claim. finished says that the job's result replaces the last one in its place.
func (c *Claim) Release(finished bool) {
	b := c.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	c.keepResults(finished)
	c.resize(0)
	if c.waited {
		b.waiting = slices.DeleteFunc(b.waiting, func(other *Claim) bool { return other == c })
	}
	b.admit()
}

// keepResults passes the results to the job's lease. An unfinished job may have shown a draft,
// or left the last result on the screen, so the larger of the two counts.
func (c *Claim) keepResults(finished bool) {
	if lease := c.place.lease; lease != nil && (finished || c.resultTotal > total(lease.places[c.place.name])) {
		lease.keep(c.place.name, c.results)
	}
}

// allows reports whether c may have size bytes. ahead is the waiting claim that it would pass, if any.
func (b *Budget) allows(c *Claim, size int64, ahead *Claim) bool {
	free := b.jobShare() - b.granted + c.size
	if size <= b.small {
		return size <= free
	}
	if b.waitsForLeases(c) {
		return false
	}
	// One that waits for a job of its own size loses nothing by letting a much smaller one pass.
	if ahead != nil && (size > ahead.needed/2 || !b.runsLargerThan(ahead.needed/2, c)) {
		return false
	}
	return size <= free/2 || size <= free && !b.runsLargerThan(b.small, c)
}

func (b *Budget) runsLargerThan(size int64, except *Claim) bool {
	for c := range b.large {
		if c != except && c.size > size {
			return true
		}
	}
	return false
}

// waitsForLeases keeps further labs from loading large results while the leases are over their share.
// A lab that has some already goes on, since only a lab that has finished can give them back.
func (b *Budget) waitsForLeases(c *Claim) bool {
	lease := c.place.lease
	return lease != nil && b.held > b.resultShare() && lease.bytes <= b.small && b.largeLeases > 0
}

func (b *Budget) firstInLine() *Claim {
	for _, c := range b.waiting {
		if !b.waitsForLeases(c) {
			return c
		}
	}
	return nil
}

// admit grants what it can to those who wait.
func (b *Budget) admit() {
	for b.admitOne() {
	}
}

func (b *Budget) admitOne() bool {
	slices.SortStableFunc(b.waiting, func(x, y *Claim) int {
		return cmp.Or(cmp.Compare(b.byOwner[x.owner], b.byOwner[y.owner]), cmp.Compare(x.arrival, y.arrival))
	})
	var ahead *Claim
	for i, c := range b.waiting {
		if b.allows(c, c.needed, ahead) {
			b.waiting = slices.Delete(b.waiting, i, i+1)
			c.resize(c.needed)
			close(c.granted)
			return true
		}
		if ahead == nil && !b.waitsForLeases(c) {
			ahead = c
		}
	}
	return false
}
