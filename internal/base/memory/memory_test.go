package memory

import (
	"context"
	"testing"
	"testing/synctest"
)

const mb = 1 << 20

func TestChargesShrinkTheSharesAndLeaveRoomForAJob(t *testing.T) {
	b := NewBudget(240*mb, 30*mb)
	if !b.Charge(80*mb) || b.Usage().CacheShare != 40*mb {
		t.Errorf("after a charge: %+v", b.Usage())
	}
	if b.Charge(89*mb) || !b.Charge(88*mb) {
		t.Errorf("the charges must end at 168 MB: %+v", b.Usage())
	}
	if c := b.NewClaim(t.Context(), nil); !c.SetWorking(30*mb) || !c.Hold("result", 500*mb) {
		t.Error("the largest job does not fit in a full server")
	}
	if got := NewBudget(40*mb, 30*mb).JobBytes(); got != 10*mb {
		t.Errorf("a small budget gives one job %d bytes", got)
	}
}

type testLab struct {
	*Lease
	ctx      context.Context
	notified bool
}

func newTestLab(ctx context.Context) *testLab {
	l := &testLab{ctx: ctx}
	l.Lease = NewLease(ctx, func() { l.notified = true })
	return l
}

func (l *testLab) claim(place string) *Claim { return l.budget.NewClaim(l.Place(l.ctx, place), l) }

func (l *testLab) show(t *testing.T, place, key string, bytes int64) {
	t.Helper()
	c := l.claim(place)
	if !c.Hold(key, bytes) {
		t.Fatalf("%s was denied", key)
	}
	c.Release(true)
}

func TestTheLongestIdleLabGivesUpItsResults(t *testing.T) {
	b := NewBudget(240*mb, 30*mb) // 60 MB for the leases
	ctx := WithBudget(t.Context(), b)
	first, second, third := newTestLab(ctx), newTestLab(ctx), newTestLab(ctx)
	for _, l := range []*testLab{first, second} {
		l.show(t, "pane", "replaced", 10*mb)
		l.show(t, "pane", "shared", 10*mb)
	}
	first.show(t, "summary", "first", 20*mb)
	second.show(t, "summary", "second", 20*mb)
	if second.Revoked() || first.Revoked() || b.Usage().Results != 50*mb {
		t.Fatalf("within the share: %+v", b.Usage())
	}
	third.show(t, "pane", "third", 20*mb)
	if !second.notified || !second.Revoked() || first.notified || third.Revoked() {
		t.Fatal("only the lab that has been idle longest is to be asked")
	}
	second.Clear()
	if got := b.Usage().Results; got != 50*mb {
		t.Errorf("%d MB are held", got/mb)
	}
}

func TestNewLabsWaitWhileBusyOnesHoldTooMuch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(240*mb, 30*mb)
		ctx := WithBudget(t.Context(), b)
		busy, late := newTestLab(ctx), newTestLab(ctx)
		busy.show(t, "pane", "large", 70*mb)
		late.show(t, "card", "small", mb)
		c := late.claim("pane")
		if c.Hold("late", 10*mb) {
			t.Fatal("a lab loaded more while the leases were over their share")
		}
		granted := make(chan error, 1)
		go func() { granted <- c.Wait(ctx) }()
		busy.show(t, "summary", "more", 10*mb)
		if synctest.Wait(); len(granted) > 0 || !busy.Revoked() {
			t.Fatal("the late lab must wait until the busy one is idle")
		}
		busy.Clear()
		if err := <-granted; err != nil || !c.Hold("late", 10*mb) {
			t.Errorf("after the wait: %v", err)
		}
	})
}

func TestATicketKeepsItsPlaceUntilTheLabIsIdle(t *testing.T) {
	b := NewBudget(240*mb, 30*mb)
	early := newTestLab(b.WithTicket(WithBudget(t.Context(), b)))
	other := b.NewClaim(t.Context(), nil)
	first := early.claim("pane")
	early.Revoked()
	if later := early.claim("pane"); first.arrival > other.arrival || later.arrival < other.arrival {
		t.Errorf("the places are %d and %d, around %d", first.arrival, later.arrival, other.arrival)
	}
}
