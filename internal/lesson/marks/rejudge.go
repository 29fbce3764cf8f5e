package marks

import (
	"context"
	"errors"

	"kernellab/internal/analysis"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
)

// Rejudge computes the keys that the teacher has changed since they judged the student's answers.
// It returns the change that brings the verdicts up to date, or nil if there is none.
func (s Student) Rejudge(ctx context.Context, w *analysis.Workspace, c *lesson.Course) (func(*store.State), error) {
	cards := map[*lesson.Step]*lesson.Card{}
	var failures []error
	for _, l := range c.For(s.Name).Lessons {
		for _, step := range l.Steps {
			if !step.Corrected(s.Record(step)) {
				continue
			}
			if card, err := step.Card(ctx, w); err != nil {
				failures = append(failures, err)
			} else {
				cards[step] = card
			}
		}
	}
	if len(cards) == 0 {
		return nil, errors.Join(failures...)
	}
	return func(state *store.State) {
		for step, card := range cards {
			state.Progress.Edit(step.Lesson.ID, step.ID, card.Rejudge)
		}
	}, errors.Join(failures...)
}
