package cli

import (
	"io"
	"strings"
	"testing"
	"time"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

func TestAFasterWayIsOfferedOnceAndOnlyToASlowJob(t *testing.T) {
	for _, c := range []struct {
		worked  time.Duration
		done    float64
		waiting bool
		offers  int
	}{
		{20 * time.Second, 0, false, 1},
		{20 * time.Second, 0.1, false, 1},
		{20 * time.Second, 0.5, false, 0},
		{5 * time.Second, 0, false, 0},
		{20 * time.Second, 0, true, 0},
	} {
		for _, show := range []func(*bar, io.Writer, <-chan time.Time, <-chan struct{}){(*bar).draw, (*bar).writeNotices} {
			b, ticks, ended := &bar{title: "fitting", offer: "try --n"}, make(chan time.Time), make(chan struct{})
			b.report(c.done)
			b.waiting.Store(c.waiting)
			go func() {
				for range c.worked / barPeriod {
					ticks <- time.Time{}
				}
				close(ended)
			}()
			var screen strings.Builder
			show(b, &screen, ticks, ended)
			if got := strings.Count(screen.String(), "try --n"); got != c.offers {
				t.Errorf("%+v: %d offers", c, got)
			}
		}
	}
}

func TestTheFasterWaySuitsTheExperiment(t *testing.T) {
	offer := func(n int, m engine.Machine) string {
		e := experiment.Default().WithMachine(m)
		e.N = n
		k, d, err := testSession("").prepare(t.Context(), &e, false)
		if err != nil {
			t.Fatal(err)
		}
		return fasterWay(e, k, d)
	}
	mentions(t, offer(2000, experiment.Machine("svc")), "--approx nystrom", "--n")
	if got := offer(2000, experiment.Machine("oneclass")); strings.Contains(got, "--approx") || !strings.Contains(got, "--n") {
		t.Errorf("oneclass: %q", got)
	}
	if got := offer(100, experiment.Machine("svc")); got != "" {
		t.Errorf("100 points: %q", got)
	}
}
