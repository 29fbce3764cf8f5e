package lesson

import (
	"context"
	"errors"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

// conditionWidth lets a condition stand beside a short one on a card of 80 columns.
const conditionWidth = 44

// Outcome is how a live experiment stands against a task.
type Outcome struct {
	Passed     bool
	Conditions []Condition
	After      string // what to say of this solution, if it passed
}

// Condition is one line of a task's checklist, such as "support ≤ 8 (now 21)".
type Condition struct {
	Text string // at most 44 characters
	Met  bool
}

// Check holds live to the task's goals. A change to something that the task keeps fixed adds an
// unmet condition, and a figure that cannot be computed, as for a kernel that overflows, is unmet too.
func (s *Step) Check(ctx context.Context, w *analysis.Workspace, live Setup) (Outcome, error) {
	if s.Kind != Task {
		return Outcome{}, errors.New("this step is no task")
	}
	o, _ := s.check(ctx, w, live)
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	return o, nil
}

// SolvedBy reports whether a teacher's offer, as its Command, meets the task's goals.
func (s *Step) SolvedBy(ctx context.Context, w *analysis.Workspace, command string) (bool, error) {
	offer, unreadable := Setup{Experiment: experiment.Default()}.with(strings.TrimPrefix(command, "kernellab "))
	if unreadable != nil {
		return false, ctx.Err() // it solves nothing, and must not keep the learner from the task
	}
	if s.Lesson.Varies {
		offer.Experiment.Seed = s.Experiment.Seed // putting the seed back is no work of the learner's own
	}
	o, err := s.Check(ctx, w, offer)
	return o.Passed, err
}

// check also returns why any figure could not be computed.
func (s *Step) check(ctx context.Context, w *analysis.Workspace, live Setup) (o Outcome, failures []error) {
	o.Passed = true
	add := func(text string, met bool) {
		o.Passed = o.Passed && met
		o.Conditions = append(o.Conditions, Condition{ansi.Truncate(text, conditionWidth, "…"), met})
	}
	e := live.Experiment
	e.Source = s.respelled(ctx, w, e.Source)
	if advice := s.changedControl(w.Folder, e); advice != "" {
		add(advice, false)
	}
	for _, g := range s.goals {
		r, err := g.figure.read(ctx, w, live)
		if err != nil {
			failures = append(failures, g.figure.at.problem("{%s} cannot be computed: %v", g.figure.name, err))
			add(g.String()+" (no result)", false)
			continue
		}
		add(g.beside(r), g.holds(r))
	}
	if o.Passed {
		f := filler{workspace: w, own: s.Setup, yours: live}
		o.After = f.fill(ctx, s.after)
	}
	return o, failures
}
