package jobs

import (
	"context"
	"testing"

	"kernellab/engine"
)

func TestAHeldKeyShowsEachFinishedResultAndEndsOnTheNewest(t *testing.T) {
	r, gate := NewRunner(t.Context(), engine.NewPool(engine.PoolOptions{}).Client()), make(chan struct{})
	var s Slot[string, string]
	started := make(chan struct{}, 3)
	want := func(name string) {
		// The work answers when it is told to, however often it is cancelled.
		s.Want(r, name, func(context.Context, func(*string)) (*string, error) {
			started <- struct{}{}
			<-gate
			return &name, nil
		})
	}
	finishOne := func() string {
		gate <- struct{}{}
		<-r.Ready()
		r.Collect()
		return *s.Result
	}
	want("a")
	<-started
	first := s.job
	want("b")
	want("c")
	if shown := finishOne(); shown != "a" {
		t.Errorf("the picture shows %q while the key is held", shown)
	}
	if shown := finishOne(); shown != "c" || r.Busy() {
		t.Errorf("the picture ends on %q, busy %v", shown, r.Busy())
	}
	s.accept(first, new("a"), 1)
	if *s.Result != "c" {
		t.Errorf("the stale %q replaced the newer result", *s.Result)
	}
}
