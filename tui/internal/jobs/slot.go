package jobs

import (
	"context"
	"time"

	"kernellab/engine"
	"kernellab/internal/base/sched"
)

// cancelDelay is how long the keys must rest before a job that nobody wants any more, and that has shown
// nothing, is cancelled. While a key is held such a job runs on, or the picture would never move.
const cancelDelay = 120 * time.Millisecond

// Work computes a result. It may pass drafts to show, and must not change them afterwards.
type Work[R any] func(ctx context.Context, show func(*R)) (*R, error)

// Status is how a slot's work stands.
type Status struct {
	Running  bool
	Waiting  bool // for a server's memory
	Progress float64
	Err      error // of the last job that was still wanted when it ended
}

func (s Status) status() Status { return s }

// Slot has one running job and one wanted request, which a newer one replaces. Its zero value is idle.
type Slot[Q comparable, R any] struct {
	Status
	Result *R   // the latest, perhaps of an earlier request
	Small  bool // the result keeps no data or model alive, so a server need not count it

	runner *Runner
	wanted Q
	work   Work[R] // nil when nothing is wanted
	job    *job[Q]
}

type job[Q comparable] struct {
	request     Q
	cancel      context.CancelFunc
	cancelLater *time.Timer
	shown       bool
	expired     bool // its result is not wanted, even for the same request
}

// Want says what the slot should come to show. Equal requests stand for the same work.
func (s *Slot[Q, R]) Want(r *Runner, request Q, work Work[R]) {
	if s.Wants(request) {
		return
	}
	if s.runner == nil {
		r.slots = append(r.slots, s)
	}
	s.runner, s.wanted, s.work = r, request, work
	switch j := s.job; {
	case j == nil:
		s.start()
	case j.shown:
		j.cancel()
	case j.cancelLater == nil:
		j.cancelLater = time.AfterFunc(cancelDelay, j.cancel)
	case request == j.request:
		j.cancelLater.Stop()
	default:
		j.cancelLater.Reset(cancelDelay)
	}
}

// Wants reports whether request is the last that was wanted.
func (s *Slot[Q, R]) Wants(request Q) bool { return s.work != nil && request == s.wanted }

// Stop cancels the slot's work, and keeps its result.
func (s *Slot[Q, R]) Stop() {
	s.work = nil
	if s.job != nil {
		s.job.cancel()
	}
}

func (s *Slot[Q, R]) start() {
	if s.work == nil {
		return
	}
	ctx, cancel := context.WithCancel(s.runner.ctx)
	j, work := &job[Q]{request: s.wanted, cancel: cancel}, s.work
	s.job, s.Running, s.Progress = j, true, 0

	news := newReporter(s.runner, func(draft *R, progress float64, waiting bool) {
		s.accept(j, draft, progress)
		s.setWaiting(j, waiting)
	})
	if !s.Small {
		ctx = s.runner.lease.Place(ctx, s)
	}
	ctx = sched.WithWaiting(ctx, news.setWaiting)
	var final *R
	run := sched.Into(&final, func(ctx context.Context) (*R, error) { return work(ctx, news.setDraft) })
	s.runner.start(engine.WithProgress(ctx, news.setProgress), run, func(err error) {
		cancelled := err != nil && ctx.Err() != nil
		news.stop()
		cancel()
		if err == nil {
			s.accept(j, final, 1)
		}
		s.finish(j, err, cancelled)
	})
}

// accept is the one place where results reach the screen.
func (s *Slot[Q, R]) accept(j *job[Q], result *R, progress float64) {
	if j != s.job {
		return
	}
	s.Progress = max(s.Progress, progress)
	if result != nil {
		s.Result, s.Err, j.shown = result, nil, true
	}
	if j.shown && !s.wants(j) {
		j.cancel()
	}
}

// setWaiting drops the draft of a job that waits, since such a job may hold no memory.
func (s *Slot[Q, R]) setWaiting(j *job[Q], waiting bool) {
	if j != s.job {
		return
	}
	s.Waiting = waiting
	if waiting && j.shown {
		s.Result, j.shown = nil, false
	}
}

func (s *Slot[Q, R]) wants(j *job[Q]) bool {
	return !j.expired && s.Wants(j.request)
}

func (s *Slot[Q, R]) finish(j *job[Q], err error, cancelled bool) {
	s.job, s.Running, s.Waiting = nil, false, false
	if j.cancelLater != nil {
		j.cancelLater.Stop()
	}
	switch {
	case s.runner.ctx.Err() != nil:
	case cancelled || !s.wants(j):
		s.start()
	case err != nil:
		s.Result, s.Err = nil, err
	}
}
