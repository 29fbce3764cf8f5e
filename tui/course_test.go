package tui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kernellab/internal/classroom"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/store"
	"kernellab/tui/internal/progress"
)

// solve does the open step by keys, as a learner who knows the answer would.
func solve(t *testing.T, term *terminal) {
	t.Helper()
	step := term.lab.course.Step()
	card, err := step.Card(t.Context(), term.lab.workspace)
	if err != nil {
		t.Fatal(err)
	}
	switch step.Kind {
	case lesson.Choice, lesson.Number:
		term.press("a")
		term.enter(card.Answer)
		term.await("✓ Right.")
	case lesson.Task:
		contains(t, term.settle(), "○ ")
		args := append(step.Solution.Experiment.Args(), "--n", fmt.Sprint(step.Solution.Experiment.N))
		for _, name := range []string{"data", "n", "noise", "seed", "scale", "kernel", "C"} {
			at := slices.IndexFunc(args, func(arg string) bool { return strings.TrimLeft(arg, "-") == name })
			if at < 0 || slices.Contains(chunks(term.lab.exp.Args()), [2]string(args[at:])) || name == "n" && step.Solution.Experiment.N == term.lab.exp.N {
				continue
			}
			for term.press("up"); term.lab.sidebar.Focus != name; {
				term.press("up")
			}
			term.press("=")
			term.enter(args[at+1])
		}
		for edit := range strings.FieldsFuncSeq(string(step.Solution.Experiment.Edits), func(r rune) bool { return r == '/' }) {
			probed := regexp.MustCompile(`row ` + strings.TrimPrefix(edit, "delete:") + ` +α`)
			for screen := term.press("p ."); !probed.MatchString(screen); {
				screen = term.press(".")
			}
			term.press("x esc")
		}
		term.await("✓ Solved.")
	}
}

func chunks(args []string) (pairs [][2]string) {
	for i := range len(args) - 1 {
		pairs = append(pairs, [2]string(args[i:]))
	}
	return pairs
}

func TestALessonByKeysAcrossARestart(t *testing.T) {
	saved := store.Open(t.TempDir())
	o := options(t, "")
	o.Store = saved
	term := start(t, o, 80, 24)
	contains(t, term.settle(), "Press 0 for the guided course")
	contains(t, term.press("0 enter"), "lesson 1, step 1/")
	first := term.lab.course.Lesson()
	half := len(first.Steps) / 2
	for range half {
		solve(t, term)
		term.press("n")
	}
	before := term.press("right")
	term.quit()

	var err error
	if o.State, _, err = saved.Load(); err != nil {
		t.Fatal(err)
	}
	if o.Experiment, err = experiment.Default().With(o.State.Experiment...); err != nil {
		t.Fatal(err)
	}
	term = start(t, o, 80, 24)
	if after := term.settle(); after != before {
		t.Fatalf("resumed at\n%s\nnot\n%s", after, before)
	}
	term.press("R")
	for range len(first.Steps) - half {
		solve(t, term)
		term.press("n")
	}
	contains(t, term.settle(), "Lesson complete", "✓ done")
	term.quit()
	if state, _, _ := saved.Load(); progress.StandingIn(state, first).Done != len(first.Steps) {
		t.Errorf("saved %+v", state.Progress)
	}
}

func TestTheWholeCourseByKeys(t *testing.T) {
	course, err := lesson.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range course.Lessons[1:] {
		t.Run(l.ID, func(t *testing.T) {
			t.Parallel()
			o := options(t, "")
			o.Lesson, o.Experiment = l.ID, experiment.Experiment{}
			term := start(t, o, 80, 24)
			for range l.Steps {
				if screen := term.settle(); strings.Contains(screen, "Press u to undo") {
					t.Errorf("a pane failed:\n%s", screen)
				}
				solve(t, term)
				term.press("n")
			}
			contains(t, term.settle(), "Lesson complete")
		})
	}
}

func TestEveryCardFitsTheSmallestUsualWindow(t *testing.T) {
	l, err := newLab(t.Context(), options(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	for _, open := range l.course.Course().Lessons {
		for _, step := range open.Steps {
			if err := l.course.Resume(open.ID, step.ID); err != nil {
				t.Fatal(err)
			}
			for l.course.Submit(l.jobs, l.workspace); l.jobs.Busy(); l.jobs.Collect() {
				<-l.jobs.Ready()
			}
			if card := strings.Join(l.course.Card(l.theme, l.CardSize()), "\n"); strings.Contains(card, "space: ") {
				t.Errorf("%s has to be scrolled:\n%s", step.Title, card)
			}
		}
	}
}

func TestATeacherSeesTheClassAndMakesAnOffer(t *testing.T) {
	room := classroom.NewRoom(nil)
	teacherOptions, studentOptions := options(t, "--data spirals --gamma 7"), options(t, "")
	teacherOptions.Seat, studentOptions.Seat, studentOptions.Lesson = room.Join("teacher1", true), room.Join("student1", false), "1"
	teacher, student := start(t, teacherOptions, 120, 36), start(t, studentOptions, 120, 36)
	for student.lab.course.Step().Kind != lesson.Choice {
		student.press("n")
	}
	step, wrong := student.lab.course.Step(), "1"
	if card, err := step.Card(t.Context(), student.lab.workspace); err == nil && card.Answer == wrong {
		wrong = "2"
	}
	contains(t, student.press("a "+wrong+" enter"), "Not quite")
	teacher.press("5 T c")
	contains(t, teacher.await("1 of 1 first got"), "● student1", step.Title)

	teacherOptions = options(t, "")
	teacherOptions.Seat = room.Join("teacher2", true)
	contains(t, start(t, teacherOptions, 80, 24).press("c"), "1 on, of 1")

	student.await("teacher1 offers rbf γ=7 on spirals")
	contains(t, student.press("t"), "spirals", "Gram matrix")
	contains(t, student.press("u"), "Decision regions", step.Experiment.Data)
}
