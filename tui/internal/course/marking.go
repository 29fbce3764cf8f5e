package course

import (
	"context"
	"errors"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/store"
	"kernellab/tui/internal/jobs"
)

// mark is the judgement of an answer.
type mark struct {
	right  bool
	reason string
}

type cardRequest struct {
	step *lesson.Step
	live experiment.Experiment // for a task
}

type cardResult struct {
	cardRequest
	card    *lesson.Card
	outcome *lesson.Outcome // nil until the task is checked
}

// Submit computes the open step's card, and checks its task on the live experiment.
func (p *Player) Submit(runner *jobs.Runner, w *analysis.Workspace, live experiment.Experiment) {
	r := cardRequest{step: p.Step()}
	if r.step == nil {
		p.slot.Stop()
		return
	}
	if r.step.Kind == lesson.Task {
		r.live = live
	}
	p.slot.Want(runner, r, func(ctx context.Context, _ func(*cardResult)) (*cardResult, error) { return r.run(ctx, w) })
}

func (r cardRequest) run(ctx context.Context, w *analysis.Workspace) (*cardResult, error) {
	card, err := analysis.Cached(ctx, w, r.step.Experiment.Source, r.step, func() (*lesson.Card, error) { return r.step.Card(ctx, w) })
	if err != nil || r.step.Kind != lesson.Task {
		return &cardResult{cardRequest: r, card: card}, err
	}
	outcome, err := r.step.Check(ctx, w, r.live)
	return &cardResult{cardRequest: r, card: card, outcome: &outcome}, err
}

// openCard returns the open step's card, once that has been computed.
func (p *Player) openCard() *cardResult {
	if r := p.slot.Result; r != nil && r.step == p.Step() {
		return r
	}
	return nil
}

// MarkTask records a task whose goals the live experiment meets.
func (p *Player) MarkTask(live experiment.Experiment) {
	r := p.openCard()
	if r == nil || r.outcome == nil || !r.outcome.Passed || r.live != live || p.solved {
		return
	}
	p.solved = true
	id := p.lesson.ID
	p.saver.Save(func(s *store.State) { s.Finish(id, r.step.ID) }, func() {
		if p.Step() == r.step {
			p.passed, p.scroll = true, 0
		}
	})
}

// submitAnswer shows the mark only once the answer is saved.
func (p *Player) submitAnswer(text string) error {
	r := p.openCard()
	if r == nil {
		return errors.New("the question is still being prepared")
	}
	right, reason, err := r.card.Judge(text)
	if err != nil {
		return err
	}
	id := p.lesson.ID
	p.host.SetMode("")
	p.saver.Save(func(s *store.State) { s.Answer(id, r.step.ID, text, right) }, func() {
		if p.Step() == r.step {
			p.mark, p.scroll = &mark{right, reason}, 0
		}
	})
	return nil
}
