package tui

import (
	"sync"
	"time"
)

const (
	// draftDelay holds a job's drafts back, so that a quick job shows only its result and nothing flickers.
	draftDelay = 60 * time.Millisecond
	// progressPeriod is the least time between two reports of progress.
	progressPeriod = 200 * time.Millisecond
)

// report is the latest news of a job.
type report struct {
	ticket          int
	result          result
	progress        float64
	done, cancelled bool
	err             error
}

// mailbox keeps one report a slot, so that a worker never waits for the screen.
type mailbox struct {
	mu      sync.Mutex
	reports map[*slot]report
	calls   []func(*lab)
	full    chan struct{}
}

func (m *mailbox) post(change func()) {
	m.mu.Lock()
	change()
	m.mu.Unlock()
	select {
	case m.full <- struct{}{}:
	default:
	}
}

// call has f run in the lab's own goroutine.
func (m *mailbox) call(f func(*lab)) { m.post(func() { m.calls = append(m.calls, f) }) }

// reporter posts one job's news. Its methods may be called from any goroutine.
type reporter struct {
	mail   *mailbox
	slot   *slot
	ticket int

	mu             sync.Mutex
	held           result // a draft that came too early
	ripe, finished bool
	nextProgress   time.Time
}

func (r *reporter) send(change func(*report)) {
	r.mail.post(func() {
		news := r.mail.reports[r.slot]
		news.ticket = r.ticket
		change(&news)
		r.mail.reports[r.slot] = news
	})
}

func (r *reporter) draft(d result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.held = d
	r.release()
}

func (r *reporter) ripen() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ripe = true
	r.release()
}

func (r *reporter) release() {
	if r.ripe && !r.finished && r.held != nil {
		r.send(func(news *report) { news.result, r.held = r.held, nil })
	}
}

func (r *reporter) progress(done float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now := time.Now(); r.ripe && !r.finished && now.After(r.nextProgress) {
		r.nextProgress = now.Add(progressPeriod)
		r.send(func(news *report) { news.progress = done })
	}
}

func (r *reporter) finish(final result, err error, cancelled bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished = true
	r.send(func(news *report) {
		if news.done, news.err, news.cancelled = true, err, cancelled; err == nil {
			news.result = final
		}
	})
}
