package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"kernellab/engine"
	"kernellab/internal/base/sched"
)

const (
	barCells = 30
	// barPeriod is also how long a job runs before it has a bar at all.
	barPeriod = 250 * time.Millisecond
)

// waitNotice is what a user sees while a job waits its turn for a server's memory.
const waitNotice = "waiting for the server's memory"

// compute runs job in the user's turn. The job must not touch the session's streams,
// and on a server it may be run again: see sched.Reserve.
func (s *session) compute(ctx context.Context, title string, job func(context.Context) error) error {
	return s.computeWith(ctx, &bar{title: title}, job)
}

func (s *session) computeWith(ctx context.Context, b *bar, job func(context.Context) error) error {
	return s.withBar(ctx, b, func(ctx context.Context) error { return s.runJob(ctx, job) })
}

// withBar shows the progress of work that starts its own jobs.
func (s *session) withBar(ctx context.Context, b *bar, work func(context.Context) error) error {
	if !s.showProgress && !s.remote && b.offer == "" {
		return work(ctx)
	}
	ticker, ended := time.NewTicker(barPeriod), make(chan struct{})
	defer ticker.Stop()
	draw := b.draw
	if !s.showProgress {
		draw = b.writeNotices
	}
	var drawing sync.WaitGroup
	drawing.Go(func() { draw(s.stderr, ticker.C, ended) })
	defer drawing.Wait()
	defer close(ended)
	return work(sched.WithWaiting(engine.WithProgress(ctx, b.report), b.waiting.Store))
}

// stopDelay is how long an interrupted job may take to reach its next checkpoint, before the process leaves without it.
const stopDelay = 100 * time.Millisecond

// runJob waits for a job. A session that ends with its process need not wait for an interrupted one.
func (s *session) runJob(ctx context.Context, job func(context.Context) error) error {
	if !s.ownsProcess {
		return s.client.Run(ctx, job)
	}
	ended := make(chan error, 1)
	go func() { ended <- s.client.Run(ctx, job) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(stopDelay):
		return ctx.Err()
	}
}

// bar shows a job's progress from a goroutine of its own, so that a slow terminal never holds the job up.
type bar struct {
	title   string
	percent atomic.Int32
	waiting atomic.Bool

	offer  string        // said once, if the job turns out to take minutes
	worked time.Duration // counted in ticks, without the waits for memory
}

// dueOffer counts a tick, and returns the offer if now is the time for it.
func (b *bar) dueOffer() (offer string) {
	if b.waiting.Load() {
		return ""
	}
	b.worked += barPeriod
	if takesMinutes(b.worked, int(b.percent.Load())) {
		offer, b.offer = b.offer, ""
	}
	return offer
}

// report never goes back, as parallel parts report out of order, except to zero, which starts a new stage.
func (b *bar) report(done float64) {
	if percent := int32(100 * done); done == 0 || percent > b.percent.Load() {
		b.percent.Store(percent)
	}
}

// draw redraws at each tick, and rubs the bar out at the end. A failed write costs only the bar.
func (b *bar) draw(w io.Writer, ticks <-chan time.Time, ended <-chan struct{}) {
	line := ""
	for {
		select {
		case <-ticks:
			if offer := b.dueOffer(); offer != "" {
				_, _ = fmt.Fprintf(w, "\r%-*s\n", len(line), offer)
			}
			percent := int(b.percent.Load())
			line = fmt.Sprintf("%s [%-*s] %3d%%", b.title, barCells, strings.Repeat("#", barCells*percent/100), percent)
			if b.waiting.Load() {
				line = fmt.Sprintf("%-*s", len(line), b.title+": "+waitNotice)
			}
			_, _ = io.WriteString(w, "\r"+line)
		case <-ended:
			if line != "" {
				_, _ = io.WriteString(w, "\r"+strings.Repeat(" ", len(line))+"\r")
			}
			return
		}
	}
}

// writeNotices stands in for draw where there is no terminal. It writes the offer and the notice of a wait, each at most once.
func (b *bar) writeNotices(w io.Writer, ticks <-chan time.Time, ended <-chan struct{}) {
	for noted := false; ; {
		if !noted && b.waiting.Load() {
			noted = true
			_, _ = fmt.Fprintln(w, "kernellab:", waitNotice)
		}
		select {
		case <-ticks:
			if offer := b.dueOffer(); offer != "" {
				_, _ = fmt.Fprintln(w, offer)
			}
		case <-ended:
			return
		}
	}
}
