package course

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/jobs"
)

type cardRequest struct {
	step *lesson.Step
	// These are set while a task is checked.
	checking bool
	live     experiment.Experiment
	settings string // those of the step's pane, as text that can be compared
}

type cardResult struct {
	cardRequest
	card    *lesson.Card
	outcome *lesson.Outcome // nil unless a task is checked
}

// onTask reports whether a task is open. One that comes back asks only for its prediction.
func (p *Player) onTask() bool { return p.Step().Kind == lesson.Task && !p.reviewing() }

// Unsolved reports whether a task waits for its solution.
func (p *Player) Unsolved() bool { return p.lesson != nil && p.onTask() && !p.asking() && !p.solved }

// live returns what the learner has made of the step.
func (p *Player) live() lesson.Setup {
	s, name := p.host.Scene(), p.Step().Pane
	return lesson.Setup{Experiment: s.Experiment, Pane: name, Settings: s.Values[name]}
}

func (p *Player) request() (r cardRequest, live lesson.Setup) {
	if r.step = p.Step(); p.onTask() && !p.asking() {
		live = p.live()
		r.checking, r.live, r.settings = true, live.Experiment, fmt.Sprintf("%q", live.Settings)
	}
	return r, live
}

// Submit computes the open step's card, and checks its task on the live experiment.
func (p *Player) Submit(runner *jobs.Runner, w *analysis.Workspace) {
	if p.lesson == nil {
		p.slot.Stop()
		return
	}
	if r := p.record(); p.onTask() && p.host.Offered() && !r.Done && !r.AfterOffer {
		p.save((*store.State).TakeOffer, nil)
	}
	r, live := p.request()
	p.slot.Want(runner, r, func(ctx context.Context, _ func(*cardResult)) (*cardResult, error) {
		result, err := r.run(ctx, w, live)
		if problem, ok := errors.AsType[lesson.Problem](err); ok {
			err = errors.New(problem.Message) // its place is a path on the teacher's machine
		}
		return result, err
	})
}

// findOwnFiles says which file the learner has yet to bring to a step.
func findOwnFiles(ctx context.Context, w *analysis.Workspace, step *lesson.Step) error {
	for _, name := range step.OwnFiles() {
		f, err := w.Open(ctx, name)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("this step needs your own file %s: upload it, or save it there, and press R", name)
		}
		if err != nil {
			return err
		}
		_ = f.Close() // nothing was written
	}
	return nil
}

func (r cardRequest) run(ctx context.Context, w *analysis.Workspace, live lesson.Setup) (*cardResult, error) {
	if err := findOwnFiles(ctx, w, r.step); err != nil {
		return nil, err
	}
	source := r.step.Experiment.Source
	if own := r.step.OwnFiles(); own != nil {
		source.File = own[0] // so that one learner's figures are not shared with the class
	}
	card, err := analysis.Cached(ctx, w, source, r.step, func() (*lesson.Card, error) { return r.step.Card(ctx, w) })
	if err != nil || !r.checking {
		return &cardResult{cardRequest: r, card: card}, err
	}
	outcome, err := r.step.Check(ctx, w, live)
	return &cardResult{cardRequest: r, card: card, outcome: &outcome}, err
}

// openCard returns the open step's card, once that has been computed.
func (p *Player) openCard() *cardResult {
	if r := p.slot.Result; r != nil && r.step == p.Step() {
		return r
	}
	return nil
}

// MarkTask records a task whose goals the live experiment meets, unless that is the teacher's.
func (p *Player) MarkTask() {
	r := p.openCard()
	if r == nil || r.outcome == nil || !r.outcome.Passed || p.solved || p.host.Offered() {
		return
	}
	now, live := p.request()
	if now != r.cardRequest {
		return
	}
	p.solved = true
	solution := live.Command()
	p.save(func(s *store.State, lessonID, stepID string) { s.Solve(lessonID, stepID, solution) }, func() {
		p.saved, p.hintShown, p.dismissed, p.scroll = p.solved, false, false, 0
	})
}

// passing reports whether the task is solved, and the experiment on the screen still solves it.
func (p *Player) passing() bool {
	r := p.openCard()
	return p.saved && r != nil && r.outcome != nil && r.outcome.Passed
}
