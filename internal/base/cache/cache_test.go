package cache

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

type sized []byte

func TestTheLeastRecentlyUsedGoesFirst(t *testing.T) {
	c := New(25_000)
	var computed []string
	for _, key := range []string{"a", "b", "a", "c", "a", "b"} {
		_, err := Get(t.Context(), c, key, func() (sized, error) {
			computed = append(computed, key)
			return make(sized, 10_000), nil
		})
		if err != nil || c.Bytes() > 25_000 {
			t.Fatalf("%v, %d bytes", err, c.Bytes())
		}
	}
	if !slices.Equal(computed, []string{"a", "b", "c", "b"}) {
		t.Errorf("computed %v", computed)
	}
}

func TestCallersShareAComputationButNotItsFailure(t *testing.T) {
	c := New(1 << 20)
	var calls, failures atomic.Int32
	var all sync.WaitGroup
	for range 50 {
		all.Go(func() {
			v, err := Get(t.Context(), c, 1, func() (sized, error) {
				if calls.Add(1) == 1 {
					return make(sized, 0), context.Canceled
				}
				return make(sized, 7), nil
			})
			if errors.Is(err, context.Canceled) {
				failures.Add(1)
			} else if len(v) != 7 {
				t.Errorf("got %d, %v", v, err)
			}
		})
	}
	all.Wait()
	if calls.Load() != 2 || failures.Load() != 1 {
		t.Errorf("%d calls, %d failures", calls.Load(), failures.Load())
	}
}
