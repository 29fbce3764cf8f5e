package tui

import (
	"bytes"
	"context"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/cache"
	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/jobs"
)

// titleWatcher counts a terminal's bytes, and signals each finished picture.
type titleWatcher struct {
	bytes    int
	pictures chan struct{}
}

func (w *titleWatcher) Write(p []byte) (int, error) {
	w.bytes += len(p)
	if bytes.Contains(p, []byte("\x1b]2;kernellab")) {
		w.pictures <- struct{}{}
	}
	return len(p), nil
}

// BenchmarkKeyOnAServer follows a step of γ from its bytes to the terminal's. Its time includes the
// rest between two frames, so read its allocations, or take a processor profile.
func BenchmarkKeyOnAServer(b *testing.B) {
	e, err := experiment.Default().With("--gamma", "0.2")
	if err != nil {
		b.Fatal(err)
	}
	const oneStep = 400 << 10 // so that the cache forgets a picture before the keys come back to it
	b.Run("own", func(b *testing.B) { benchmarkKey(b, Options{Experiment: e}, oneStep) })
	b.Run("lesson", func(b *testing.B) { benchmarkKey(b, Options{Lesson: "tune.overfit"}, 64<<20) }) // whose results a class shares
}

func benchmarkKey(b *testing.B, o Options, cacheBytes int) {
	o.Workspace = &analysis.Workspace{Folder: files.Local{}, Cache: cache.New(cacheBytes)}
	o.Store, o.Seat = store.NewGroup(1).Open(b.TempDir()), classroom.NewRoom().Join("student1", false)
	in, keys := io.Pipe()
	out := &titleWatcher{pictures: make(chan struct{}, 1)}
	ctx, stop := context.WithCancel(b.Context())
	ended := make(chan error)
	go func() {
		ended <- Run(ctx, o, Terminal{In: in, Out: out, Environ: []string{"TERM=xterm-256color"}, Remote: true, Width: 120, Height: 36})
	}()
	<-out.pictures
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		_, _ = io.WriteString(keys, []string{"\x1b[C", "\x1b[D"}[i/10%2])
		<-out.pictures
	}
	stop()
	if err := <-ended; err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(out.bytes)/float64(b.N), "sent-B/op")
}

func TestAnOverloadedServerSpacesItsFrames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := &lab{jobs: jobs.NewRunner(t.Context(), engine.NewPool(engine.PoolOptions{}).Client()), composed: time.Now()}
		wantDelays := func(usual, shed time.Duration) {
			t.Helper()
			for shedding, want := range map[bool]time.Duration{false: usual, true: shed} {
				l.jobs.Shedding = shedding
				if got := l.frameDelay(); got != want {
					t.Errorf("shedding %v: the frame waits %v, want %v", shedding, got, want)
				}
			}
		}
		wantDelays(0, shedFramePeriod)
		l.composed = l.composed.Add(-shedFramePeriod)
		wantDelays(0, 0)
		l.jobs.Once(func(context.Context) error { return nil }, func(error) {})
		wantDelays(workDelay, shedWorkDelay)
		l.jobs.Wait()
	})
}

func TestCostStopsAtAServersLimit(t *testing.T) {
	o := options(t, "--data rings")
	o.Pane, o.Workspace = "cost", analysis.NewWorkspace()
	o.Workspace.MaxPoints = 400
	contains(t, shown(t, o), "N = 400")
}
