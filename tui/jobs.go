package tui

import (
	"context"
	"sync"
	"time"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// patience is how long the keys must rest before a job that nobody wants any more, and that has shown
// nothing, is dropped. While a key is held such a job runs on, or the picture would never move.
const patience = 120 * time.Millisecond

// jobs runs a lab's requests in the pool. Only the mailbox is touched by other goroutines.
type jobs struct {
	ctx     context.Context
	client  *engine.Client
	slots   map[string]*slot
	tickets int
	running sync.WaitGroup
	mail    mailbox
}

// slot has one running job and one wanted request, which a newer one replaces.
type slot struct {
	wanted request
	job    *job
	bench  *experiment.Bench

	ticket   int // of the result
	result   result
	err      error
	progress float64
}

type job struct {
	request request
	cancel  context.CancelFunc
	expiry  *time.Timer
	shown   bool
}

func newJobs(ctx context.Context, client *engine.Client) *jobs {
	return &jobs{ctx: ctx, client: client, slots: map[string]*slot{}, mail: mailbox{reports: map[*slot]report{}, full: make(chan struct{}, 1)}}
}

func (j *jobs) slot(name string) *slot {
	if j.slots[name] == nil {
		j.slots[name] = new(slot)
	}
	return j.slots[name]
}

func (j *jobs) busy() bool {
	for _, s := range j.slots {
		if s.job != nil {
			return true
		}
	}
	return false
}

// want says what a slot should come to show. Nil stops its work.
func (j *jobs) want(s *slot, b *experiment.Bench, r request) {
	if r == s.wanted {
		return
	}
	s.wanted, s.bench = r, b
	switch running := s.job; {
	case running == nil:
		j.start(s)
	case r == nil || running.shown:
		running.cancel()
	case running.expiry == nil:
		running.expiry = time.AfterFunc(patience, running.cancel)
	case r == running.request:
		running.expiry.Stop()
	default:
		running.expiry.Reset(patience)
	}
}

func (j *jobs) start(s *slot) {
	if s.wanted == nil {
		return
	}
	j.tickets++
	ctx, cancel := context.WithCancel(j.ctx)
	s.job, s.progress = &job{request: s.wanted, cancel: cancel}, 0
	request, bench, out := s.wanted, s.bench, &reporter{mail: &j.mail, slot: s, ticket: j.tickets}
	j.running.Go(func() {
		defer cancel()
		defer time.AfterFunc(draftDelay, out.ripen).Stop()
		var final result
		err := j.client.Run(engine.WithProgress(ctx, out.progress), func(ctx context.Context) (err error) {
			final, err = request.run(ctx, bench, out.draft)
			return err
		})
		out.finish(final, explain(err), err != nil && ctx.Err() != nil)
	})
}

// collect empties the mailbox, and returns the calls that were in it.
func (j *jobs) collect() []func(*lab) {
	j.mail.mu.Lock()
	reports, calls := j.mail.reports, j.mail.calls
	j.mail.reports, j.mail.calls = map[*slot]report{}, nil
	j.mail.mu.Unlock()
	for s, r := range reports {
		j.accept(s, r)
	}
	return calls
}

// accept is the one place where results reach the screen.
func (j *jobs) accept(s *slot, r report) {
	if r.ticket < s.ticket {
		return
	}
	running := s.job
	current := running.request == s.wanted
	s.progress = max(s.progress, r.progress)
	if r.result != nil {
		s.ticket, s.result, s.err, running.shown = r.ticket, r.result, nil, true
	}
	if !r.done {
		if running.shown && !current {
			running.cancel()
		}
		return
	}
	if s.job = nil; running.expiry != nil {
		running.expiry.Stop()
	}
	switch {
	case j.ctx.Err() != nil:
	case !current || r.cancelled:
		j.start(s)
	case r.err != nil:
		s.ticket, s.result, s.err = r.ticket, nil, r.err
	}
}
