package jobs

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAnOverloadedServerHoldsDraftsBack(t *testing.T) {
	for shedding, want := range map[bool]time.Duration{false: draftDelay, true: shedDelay} {
		synctest.Test(t, func(t *testing.T) {
			runner := NewRunner(t.Context(), nil)
			runner.Shedding = shedding
			var shown []string
			r := newReporter(runner, func(draft *string, _ float64, _ bool) { shown = append(shown, *draft) })
			began := time.Now() // on the test's own clock
			r.setDraft(new("first"))
			r.setDraft(new("second"))
			<-runner.Ready()
			runner.Collect()
			if waited := time.Since(began); waited != want || len(shown) != 1 || shown[0] != "second" {
				t.Errorf("shedding %v: %q after %v", shedding, shown, waited)
			}
		})
	}
}
