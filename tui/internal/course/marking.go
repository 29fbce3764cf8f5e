package course

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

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
	offers   int    // how many of the teacher's the learner has had in it
}

type cardResult struct {
	cardRequest
	card    *lesson.Card
	outcome *lesson.Outcome // nil unless a task is checked
	byOffer bool            // one of the offers meets its goals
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
	r.step = p.Step()
	if p.onTask() && !p.asking() {
		live = p.live()
		r.checking, r.live, r.settings = true, live.Experiment, fmt.Sprintf("%q", live.Settings)
		r.offers = len(p.record().Offers)
	}
	return r, live
}

// Submit computes the open step's card, and checks its task on the live experiment.
func (p *Player) Submit(runner *jobs.Runner, w *analysis.Workspace) {
	if p.lesson == nil {
		p.slot.Stop()
		return
	}
	p.noteOffer()
	p.measured = measure{}
	if r := p.openCard(); r != nil && r.card != p.rejudgedBy && r.step.Corrected(p.record()) {
		p.rejudgedBy = r.card // once, since another window may have another version of the lesson
		p.saver.Save(p.editRecord(r.card.Rejudge), nil)
	}
	r, live := p.request()
	offers := p.record().Offers
	p.slot.Want(runner, r, func(ctx context.Context, _ func(*cardResult)) (*cardResult, error) {
		result, err := r.run(ctx, w, live, offers)
		if problem, ok := errors.AsType[lesson.Problem](err); ok {
			err = errors.New(problem.Message) // its place is a path on the teacher's machine
		}
		return result, err
	})
}

// noteOffer stores an offer as soon as it is in a task, so that no change, undo or restart can hide it from the check.
func (p *Player) noteOffer() {
	offer := p.host.Offer()
	if offer == nil || !p.onTask() || p.closed() {
		return
	}
	command := offer.Command()
	isNew := func(r store.Record) bool { return !r.Done && !slices.Contains(r.Offers, command) }
	if !isNew(p.record()) {
		return
	}
	p.save(func(r *store.Record) {
		if isNew(*r) {
			r.AfterOffer, r.Offers = true, append(slices.Clip(r.Offers), command)
		}
	}, nil)
}

// PointsAtStake reports whether taking an offer could cost the points of the open task.
func (p *Player) PointsAtStake() bool {
	return p.lesson != nil && p.onTask() && p.Step().Points > 0 && !p.record().Done && !p.closed()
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

func (r cardRequest) run(ctx context.Context, w *analysis.Workspace, live lesson.Setup, offers []string) (*cardResult, error) {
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
	result := &cardResult{cardRequest: r, card: card, outcome: &outcome}
	for i := 0; i < len(offers) && err == nil && !result.byOffer; i++ {
		result.byOffer, err = r.step.SolvedBy(ctx, w, offers[i])
	}
	return result, err
}

// openCard returns the open step's card, once that has been computed.
func (p *Player) openCard() *cardResult {
	if r := p.slot.Result; r != nil && r.step == p.Step() {
		return r
	}
	return nil
}

// MarkTask records a task whose goals the live experiment meets, or an offer that the learner took.
func (p *Player) MarkTask() {
	r := p.openCard()
	if r == nil || r.outcome == nil || p.solved || !r.outcome.Passed && !r.byOffer {
		return
	}
	current, live := p.request()
	p.now = p.clock()
	if current != r.cardRequest || p.closed() && !p.record().Done {
		return
	}
	p.solved = true
	solution, byOffer := live.Command(), r.byOffer
	p.save(func(r *store.Record) {
		if !r.Done {
			r.Done, r.Solution, r.ByOffer = true, solution, byOffer
		}
	}, func() { p.saved, p.hintShown, p.dismissed, p.scroll = p.solved, false, false, 0 })
}

// passing reports whether the task is solved, and the experiment on the screen still solves it.
func (p *Player) passing() bool {
	r := p.openCard()
	return p.saved && r != nil && r.outcome != nil && r.outcome.Passed
}
