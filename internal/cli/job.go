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
)

const (
	barCells = 30
	// barPeriod is also how long a job runs before it has a bar at all.
	barPeriod = 250 * time.Millisecond
)

// compute runs job in the user's turn. The job must not touch the session's streams.
func (s *session) compute(ctx context.Context, title string, job func(context.Context) error) error {
	if !s.showProgress {
		return s.client.Run(ctx, job)
	}
	b, ticker, ended := &bar{title: title}, time.NewTicker(barPeriod), make(chan struct{})
	defer ticker.Stop()
	var drawing sync.WaitGroup
	drawing.Go(func() { b.draw(s.stderr, ticker.C, ended) })
	defer drawing.Wait()
	defer close(ended)
	return s.client.Run(engine.WithProgress(ctx, b.report), job)
}

// bar shows a job's progress from a goroutine of its own, so that a slow terminal never holds the job up.
type bar struct {
	title   string
	percent atomic.Int32
}

func (b *bar) report(done float64) { b.percent.Store(int32(100 * done)) }

// draw redraws at each tick, and rubs the bar out at the end. A failed write costs only the bar.
func (b *bar) draw(w io.Writer, ticks <-chan time.Time, ended <-chan struct{}) {
	line, percent := "", 0
	for {
		select {
		case <-ticks:
			percent = max(percent, int(b.percent.Load())) // parallel parts report out of order
			line = fmt.Sprintf("%s [%-*s] %3d%%", b.title, barCells, strings.Repeat("#", barCells*percent/100), percent)
			_, _ = io.WriteString(w, "\r"+line)
		case <-ended:
			if line != "" {
				_, _ = io.WriteString(w, "\r"+strings.Repeat(" ", len(line))+"\r")
			}
			return
		}
	}
}
