package lesson

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kernellab/internal/analysis"
)

// Verify finds the mistakes that reading alone cannot: data that does not load, a figure that does not
// compute, a task that starts solved, whose solution fails or whose near miss passes, and a view that
// checkView, if given, rejects. If ctx ends first, the last problem says so. Of a step that has
// OwnFiles, only the views are checked.
func (c *Course) Verify(ctx context.Context, w *analysis.Workspace, checkView ViewCheck) []Problem {
	var problems []Problem
	for _, l := range c.Lessons {
		for _, trial := range l.Trials() {
			found := trial.Verify(ctx, w, checkView)
			problems = append(problems, found...)
			if found != nil {
				break // other seeds would mostly repeat it
			}
		}
		if ctx.Err() != nil {
			break
		}
	}
	return problems
}

// ViewCheck refuses a pane, or settings, that the lab does not have.
type ViewCheck func(pane string, settings map[string]string) error

// Verify is the course's, for one of a lesson's trials.
func (l *Lesson) Verify(ctx context.Context, w *analysis.Workspace, checkView ViewCheck) (problems []Problem) {
	var viewed place
	for _, s := range l.Steps {
		var found []error
		if s.ownFiles == nil {
			found = s.verify(ctx, w)
		}
		if err := ctx.Err(); err != nil {
			return append(problems, s.at.problem("the check stopped here: %v", err))
		}
		if checkView != nil && l.shift == 0 {
			found = append(found, s.verifyViews(checkView, s.paneAt == viewed)...)
		}
		viewed = s.paneAt
		var here []Problem
		for _, err := range found {
			problem := placed(s.at, err)
			if l.shift != 0 {
				problem.Message = fmt.Sprintf("for a student who gets --seed %d, %s", s.Experiment.Seed, problem.Message)
			}
			here = append(here, problem)
		}
		slices.SortStableFunc(here, func(a, b Problem) int { return a.Line - b.Line })
		problems = append(problems, slices.Compact(here)...)
	}
	return problems
}

// verifyViews leaves a mistake in an inherited view to the step that made it.
func (s *Step) verifyViews(checkView ViewCheck, inherited bool) (found []error) {
	if err := checkView(s.Pane, s.Settings); err != nil {
		withoutShow := maps.Clone(s.Settings)
		delete(withoutShow, showSetting)
		switch {
		case s.showAt != place{} && checkView(s.Pane, withoutShow) == nil:
			return []error{s.showAt.problem("%v", err)}
		case inherited:
			return nil
		}
		return []error{s.paneAt.problem("%v", err)}
	}
	for _, later := range s.laterSetups() {
		if later.Pane == s.Pane && maps.Equal(later.Settings, s.Settings) {
			continue
		}
		if err := checkView(later.Pane, later.Settings); err != nil {
			found = append(found, later.at.problem("%v", err))
		}
	}
	return found
}

func (s *Step) verify(ctx context.Context, w *analysis.Workspace) []error {
	if _, _, err := w.Resolve(ctx, s.Experiment.Source, s.Experiment.Kernel); err != nil {
		return []error{s.setAt.problem("%v", err)}
	}
	card, found := s.card(ctx, w)
	if len(found) == 0 {
		found = s.verifyAnswers(card)
	}
	if s.Reveal != nil {
		if _, _, err := w.Resolve(ctx, s.Reveal.Experiment.Source, s.Reveal.Experiment.Kernel); err != nil {
			found = append(found, s.revealAt.problem("%v", err))
		}
	}
	if s.Kind == Task {
		found = append(found, s.verifyTask(ctx, w)...)
	}
	return found
}

// verifyAnswers looks for answers that turn out the same once their figures are filled in.
func (s *Step) verifyAnswers(c *Card) (found []error) {
	for i, text := range c.Choices {
		if first := slices.Index(c.Choices, text); first < i {
			found = append(found, s.choices[i].text.at.problem("choices %d and %d both read %q", first+1, i+1, text))
		}
	}
	for i, mistake := range s.mistakes {
		if n := c.numbers.known[i+1]; c.numbers.right(n.text) {
			found = append(found, mistake.value.at.problem("%s counts as the right answer, so this reason is never shown", n.text))
		}
	}
	return found
}

func (s *Step) verifyTask(ctx context.Context, w *analysis.Workspace) (found []error) {
	if start, _ := s.check(ctx, w, s.Setup); start.Passed {
		found = append(found, s.at.problem("the task is solved before it starts: %s", start.list(true)))
	}
	if name := s.unreachable(); name != "" {
		found = append(found, s.solutionAt.problem("the solution changes %s, which the step does not show: add it to @show", name))
	}
	for _, miss := range s.rejects {
		if o, _ := s.check(ctx, w, *miss.Setup); o.Passed {
			found = append(found, miss.at.problem("this must not pass, but it does: %s", o.list(true)))
		}
	}
	solved, failures := s.check(ctx, w, s.Solution)
	if !solved.Passed && len(failures) == 0 {
		found = append(found, s.solutionAt.problem("the solution does not pass: %s", solved.list(false)))
	}
	return append(found, failures...)
}

func (o Outcome) list(met bool) string {
	var texts []string
	for _, c := range o.Conditions {
		if c.Met == met {
			texts = append(texts, c.Text)
		}
	}
	return strings.Join(texts, "; ")
}
