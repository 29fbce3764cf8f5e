package door

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"
)

// longestWait is also the longest that anyone stays shut out once the guessing stops.
const longestWait = 30 * time.Second

var errThrottled = errors.New("there have been too many wrong guesses from your address: try again in half a minute")

// throttle spaces out guesses that share a key. A guess is charged before it is checked, so
// that guessing in parallel gains nothing, and a right one is refunded, so that a class costs
// nothing. Guesses queue rather than fail: a guesser delays the rightful owner by one turn.
type throttle struct {
	free     int // wrong guesses before any wait
	interval time.Duration

	mu    sync.Mutex
	paid  map[string]time.Time // when each key's guesses will have been worked off
	prune int                  // the size at which to drop settled keys
}

func newThrottle(free int, interval time.Duration) *throttle {
	return &throttle{free: free, interval: interval, paid: map[string]time.Time{}}
}

// wait returns when it is this guess's turn.
func (t *throttle) wait(ctx context.Context, key string) error {
	delay := t.charge(key)
	if delay <= 0 {
		return nil
	}
	if delay > longestWait {
		t.refund(key)
		return errThrottled
	}
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		t.refund(key)
		return ctx.Err()
	}
}

func (t *throttle) charge(key string) (delay time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if len(t.paid) >= t.prune {
		maps.DeleteFunc(t.paid, func(_ string, paid time.Time) bool { return paid.Before(now) })
		t.prune = 2*len(t.paid) + 64
	}
	debt := max(t.paid[key].Sub(now), 0) + t.interval
	t.paid[key] = now.Add(debt)
	return debt - time.Duration(t.free)*t.interval
}

func (t *throttle) refund(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if paid, owes := t.paid[key]; owes {
		t.paid[key] = paid.Add(-t.interval)
	}
}
