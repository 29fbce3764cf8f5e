package memory

import (
	"container/list"
	"context"
)

// Lease counts the results that one lab holds: in each place, those that its last job there used.
// While the leases are over their share, the labs that have been idle longest are asked to drop theirs.
// A nil Lease counts nothing.
type Lease struct {
	budget *Budget
	ticket *ticket
	notify func()

	places  map[any]map[any]int64 // by place, then by key
	bytes   int64
	idle    *list.Element
	revoked bool
}

type heldResult struct {
	bytes  int64
	places int
}

type placeKey struct{}

type place struct {
	lease *Lease
	name  any // comparable
}

// NewLease returns a lease on ctx's budget, or nil if it has none.
// notify is called when Revoked becomes true, and must not block.
func NewLease(ctx context.Context, notify func()) *Lease {
	b := BudgetOf(ctx)
	if b == nil {
		return nil
	}
	return &Lease{budget: b, ticket: ticketOf(ctx), notify: notify, places: map[any]map[any]int64{}}
}

// Place returns the context for a job whose result the lab will keep in the named place.
func (l *Lease) Place(ctx context.Context, name any) context.Context {
	if l == nil {
		return ctx
	}
	return context.WithValue(ctx, placeKey{}, place{l, name})
}

// Revoked says that the lab has no job, and reports whether it must now drop its results and call Clear.
func (l *Lease) Revoked() bool {
	if l == nil {
		return false
	}
	b := l.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	l.ticket.spent = true
	if !l.revoked && l.bytes > 0 {
		l.markBusy()
		l.idle = b.idle.PushBack(l)
		b.reclaim()
	}
	return l.revoked
}

// Clear says that the lab holds no result any more.
func (l *Lease) Clear() {
	if l == nil {
		return
	}
	b := l.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	for name := range l.places {
		l.keep(name, nil)
	}
	b.reclaim()
	b.admit()
}

func (l *Lease) markBusy() {
	if l.idle != nil {
		l.budget.idle.Remove(l.idle)
		l.idle = nil
	}
	if l.revoked {
		l.budget.revoked -= l.bytes
		l.revoked = false
	}
}

// keep replaces what one place holds.
func (l *Lease) keep(name any, results map[any]int64) {
	b := l.budget
	l.markBusy()
	for key, bytes := range results {
		if b.results[key] == nil {
			b.results[key] = &heldResult{bytes: bytes}
			b.held += bytes
		}
		b.results[key].places++
	}
	for key := range l.places[name] {
		r := b.results[key]
		r.places--
		if r.places == 0 {
			delete(b.results, key)
			b.held -= r.bytes
		}
	}
	if l.bytes > b.small {
		b.largeLeases--
	}
	l.bytes += total(results) - total(l.places[name])
	if l.bytes > b.small {
		b.largeLeases++
	}
	l.places[name] = results
	if len(results) > 0 {
		b.reclaim()
	}
}

func total(results map[any]int64) (sum int64) {
	for _, bytes := range results {
		sum += bytes
	}
	return sum
}

// reclaim revokes idle leases until the rest fit in their share.
func (b *Budget) reclaim() {
	for b.held-b.revoked > b.resultShare() && b.idle.Len() > 0 {
		l := b.idle.Front().Value.(*Lease)
		l.markBusy()
		l.revoked = true
		b.revoked += l.bytes
		b.revocations++
		l.notify()
	}
}
