package jobs

import (
	"sync"
	"time"
)

const (
	// draftDelay holds a job's drafts back, so that a quick job shows only its result and nothing flickers.
	draftDelay = 60 * time.Millisecond
	// progressPeriod is the least time between two reports of progress.
	progressPeriod = 200 * time.Millisecond
	// shedDelay replaces both on an overloaded server.
	shedDelay = 2 * time.Second
)

// reporter passes on one job's latest draft and progress. Its methods may be called from any goroutine.
type reporter[R any] struct {
	runner  *Runner
	deliver func(draft *R, progress float64, waiting bool) // in the lab's goroutine
	timer   *time.Timer
	period  time.Duration

	mu              sync.Mutex
	draft           *R
	progress        float64
	waiting         bool
	allowed, posted bool
	nextProgress    time.Time
}

func newReporter[R any](runner *Runner, deliver func(*R, float64, bool)) *reporter[R] {
	r := &reporter[R]{runner: runner, deliver: deliver, period: progressPeriod}
	delay := draftDelay
	if runner.Shedding {
		delay, r.period = shedDelay, shedDelay
	}
	r.timer = time.AfterFunc(delay, r.allowDrafts)
	return r
}

func (r *reporter[R]) stop() { r.timer.Stop() }

func (r *reporter[R]) allowDrafts() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.allowed = true
	if r.draft != nil || r.waiting {
		r.post()
	}
}

func (r *reporter[R]) setDraft(draft *R) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.draft = draft
	r.post()
}

func (r *reporter[R]) setProgress(done float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now := time.Now(); r.allowed && now.After(r.nextProgress) {
		r.progress, r.nextProgress = done, now.Add(r.period)
		r.post()
	}
}

func (r *reporter[R]) setWaiting(waiting bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiting, r.draft = waiting, nil
	r.post()
}

// post leaves at most one call waiting, however often the job reports.
func (r *reporter[R]) post() {
	if !r.allowed || r.posted {
		return
	}
	r.posted = true
	r.runner.Post(func() {
		r.mu.Lock()
		draft, progress, waiting := r.draft, r.progress, r.waiting
		r.draft, r.posted = nil, false
		r.mu.Unlock()
		r.deliver(draft, progress, waiting)
	})
}
