package memory

import "context"

// ticket is one place in the line for all the jobs of a command, or for those that lead to a lab's
// first picture. Without it, a lab that has waited to read its table would wait again to fit it,
// and in a crowd nobody would see anything until everyone's table had been read.
type ticket struct {
	arrival int
	spent   bool
}

type ticketKey struct{}

// WithTicket returns a context whose jobs count as arriving now, until a lab under it is first idle.
func (b *Budget) WithTicket(ctx context.Context) context.Context {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.arrivals++
	return context.WithValue(ctx, ticketKey{}, &ticket{arrival: b.arrivals})
}

func ticketOf(ctx context.Context) *ticket {
	if t, ok := ctx.Value(ticketKey{}).(*ticket); ok {
		return t
	}
	return &ticket{spent: true}
}
