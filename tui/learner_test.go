package tui

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
)

// atStep starts a lab of the smallest usual size on one step of the built-in course.
func atStep(t *testing.T, step string) *terminal {
	t.Helper()
	o := options(t, "")
	o.Lesson, o.Experiment = step, experiment.Experiment{}
	return start(t, o, 80, 24)
}

// solve does the open step by keys, as a learner who knows the answer would.
func solve(t *testing.T, term *terminal) {
	t.Helper()
	step := term.lab.course.Step()
	card, err := step.Card(t.Context(), term.lab.workspace)
	if err != nil {
		t.Fatal(err)
	}
	switch step.Question() {
	case lesson.Choice:
		term.press(card.Answer)
	case lesson.Number:
		term.enter(card.Answer)
	case lesson.Written:
		term.press("a")
		term.enter("Ok")
		term.await("✓ Saved.")
	}
	if step.Kind == lesson.Task {
		term.await("○ ")
		checkRoom(t, term)
		applySolution(t, term, step.Solution)
		lacks(t, term.settle(), "○ ") // fails at once, where the wait for the saved mark would never end
		term.await("✓ Solved.")
	} else if step.Judged() {
		term.await("✓ Right.")
	}
}

// applySolution uses only the controls that the step shows.
func applySolution(t *testing.T, term *terminal, solution lesson.Setup) {
	t.Helper()
	live, want := &term.lab.exp, solution.Experiment
	set := func(name, now, value string) {
		if now != value {
			typeInto(t, term, name, value)
		}
	}
	set("data", live.Data, want.Data)
	set("machine", live.Machine.Name(), want.Machine.Name())
	set("n", fmt.Sprint(live.N), fmt.Sprint(want.N))
	set("noise", fmt.Sprint(live.Noise), fmt.Sprint(want.Noise))
	set("scale", live.Scale, want.Scale)
	set("exclude", live.Read.Exclude, want.Read.Exclude)
	set("group", live.Read.Group, want.Read.Group)
	if live.Balanced != want.Balanced {
		term.press("right") // the step starts on that control
	}
	if slices.Contains(term.lab.Selection(), "kernel") {
		set("kernel", live.Kernel, want.Kernel)
	}
	for i, p := range experiment.Kernel(want.Kernel).Params() {
		set(p.Name, fmt.Sprint(experiment.Kernel(live.Kernel).Params()[i].Value), fmt.Sprint(p.Value))
	}
	for _, spec := range want.Machine.Params() {
		set(spec.Name, fmt.Sprint(live.Params.Get(spec)), fmt.Sprint(want.Params.Get(spec)))
	}
	for _, name := range slices.Sorted(maps.Keys(solution.Settings)) {
		if name != focusSetting {
			set(name, term.lab.values[solution.Pane][name], solution.Settings[name])
		}
	}
	for edit := range strings.FieldsFuncSeq(strings.TrimPrefix(string(want.Edits), string(live.Edits)),
		func(r rune) bool { return r == '/' }) {
		probed := regexp.MustCompile(`row ` + strings.TrimPrefix(edit, "delete:") + ` +α`)
		for screen := term.press("p ."); !probed.MatchString(screen); {
			screen = term.press(".")
		}
		term.press("x esc")
	}
}

const mostControls = 12

func typeInto(t *testing.T, term *terminal, control, value string) {
	t.Helper()
	for range mostControls {
		if term.press("up"); strings.TrimPrefix(term.lab.sidebar.Focus, ".") == control {
			term.press("=")
			term.enter(value)
			return
		}
	}
	t.Fatalf("the keys do not reach %s:\n%s", control, term.settle())
}

// checkRoom fails unless the whole card is shown, beside a picture that can be read.
func checkRoom(t *testing.T, term *terminal) {
	t.Helper()
	const leastRows = 12
	screen, l := term.settle(), term.lab
	s := l.Scene()
	p := l.Pane().Draw(s)
	rows := s.Area.Y - len(p.Above) - len(p.Below) - len(legendLines(s, p.Legend))
	problem := ""
	switch {
	case l.Pane().Status().Err != nil || p.Charts == nil:
		problem = "there is no picture"
	case rows < leastRows && l.course.Step().Kind != lesson.Choice:
		problem = fmt.Sprintf("the charts have %d rows", rows)
	case l.CardSize().Y < l.course.CardHeight(l.theme, l.size.X):
		problem = "the card has to be scrolled"
	case strings.Contains(screen, "Press u to undo"):
		problem = "the pane failed"
	}
	if problem = cmp.Or(problem, missingDrawing(l, screen)); problem != "" {
		t.Errorf("%s: %s:\n%s", l.course.Step().ID, problem, screen)
	}
}

func missingDrawing(l *lab, screen string) string {
	picture := strings.Join(strings.Split(screen, "\n")[:l.layout().card.Min.Y], "\n")
	step := l.course.Step()
	for _, d := range step.Drawings {
		if l.course.QuestionOpen() == step.Judged() && !d.Later && !strings.Contains(picture, d.Text) {
			return fmt.Sprintf("%q is not drawn", d.Text)
		}
	}
	return ""
}
