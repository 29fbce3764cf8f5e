package auth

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

	mu      sync.Mutex
	clearAt map[string]time.Time // when each key's guesses stop counting
	prune   int                  // the size at which to drop the keys that no longer count
}

func newThrottle(free int, interval time.Duration) *throttle {
	return &throttle{free: free, interval: interval, clearAt: map[string]time.Time{}}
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
	if len(t.clearAt) >= t.prune {
		maps.DeleteFunc(t.clearAt, func(_ string, clearAt time.Time) bool { return clearAt.Before(now) })
		t.prune = 2*len(t.clearAt) + 64
	}
	backlog := max(t.clearAt[key].Sub(now), 0) + t.interval
	t.clearAt[key] = now.Add(backlog)
	return backlog - time.Duration(t.free)*t.interval
}

func (t *throttle) refund(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if clearAt, found := t.clearAt[key]; found {
		t.clearAt[key] = clearAt.Add(-t.interval)
	}
}
