package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
)

func TestALessonByKeysAcrossARestart(t *testing.T) {
	saved := store.Open(t.TempDir())
	o := options(t, "")
	o.Store, o.State.Invited = saved, false
	term := start(t, o, 80, 24)
	contains(t, term.settle(), "Press 0 for the course")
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
	if state, _, _ := saved.Load(); (marks.Student{State: state}).Total(first).Done != len(first.Steps) {
		t.Errorf("saved %+v", state.Progress)
	}
}

func TestTheWholeCourseByKeys(t *testing.T) {
	course, err := lesson.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range course.Lessons {
		t.Run(l.ID, func(t *testing.T) {
			t.Parallel()
			term := atStep(t, l.ID)
			for range l.Steps {
				checkRoom(t, term)
				solve(t, term)
				checkRoom(t, term)
				term.press("n")
			}
			contains(t, term.settle(), "Lesson complete")
		})
	}
}

// passesByOneArrow holds each arrow on each control that a task shows, and returns the first that meets its goals.
func passesByOneArrow(t *testing.T, l *lab, step *lesson.Step) string {
	t.Helper()
	const longestLadder = 80
	for control := range strings.SplitSeq(step.Settings[showSetting], ",") {
		for _, arrow := range []rune{tea.KeyLeft, tea.KeyRight} {
			if err := l.SetUp(step.Setup); err != nil {
				t.Fatal(err)
			}
			l.sidebar.Focus = control
			seen := map[string]bool{}
			for range longestLadder {
				l.press(tea.KeyPressMsg{Code: arrow})
				live := lesson.Setup{Experiment: l.exp, Pane: step.Pane, Settings: l.values[step.Pane]}
				if seen[live.Command()] {
					break
				}
				seen[live.Command()] = true
				if outcome, err := step.Check(t.Context(), l.workspace, live); err != nil || outcome.Passed {
					return live.Command()
				}
			}
		}
	}
	return ""
}

func TestATaskAsksForAPredictionOrForMoreThanOneArrow(t *testing.T) {
	l, err := newLab(t.Context(), options(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	for _, open := range l.course.Course().Lessons {
		for _, step := range open.Steps {
			if step.Kind != lesson.Task || step.Judged() {
				continue
			}
			if err := l.course.Resume(open.ID, step.ID); err != nil {
				t.Fatal(err)
			}
			if passed := passesByOneArrow(t, l, step); passed != "" {
				t.Errorf("one arrow solves %s, at %s", step.ID, passed)
			}
		}
	}
}

func lacks(t *testing.T, screen, text string) {
	t.Helper()
	if strings.Contains(screen, text) {
		t.Fatalf("%q is in:\n%s", text, screen)
	}
}

func TestDigitsAnswerAndFeedbackStaysBesideTheQuestion(t *testing.T) {
	term := atStep(t, "lift.predict-xor")
	const question = "Which height separates"
	contains(t, term.settle(), "The training points", question)
	contains(t, term.press("7"), "Choose from 1 to 3")
	contains(t, term.press("1"), question, "✗1)", "✗ Not quite.", "Lifted to (x₁, x₂, x₁x₂)")
	screen := term.press("esc")
	contains(t, screen, question)
	lacks(t, screen, "Not quite")
	contains(t, term.press("2"), question, "✓ Right.")
	contains(t, term.press("2"), "Four kernels")
	contains(t, term.press("esc"), question)
	contains(t, term.press("esc"), "The lesson is closed")
}

func TestATaskWaitsForItsPredictionAndPraisesOnlyWhatIsShown(t *testing.T) {
	term := atStep(t, "kernel.grow")
	term.press("right right right")
	if r := openRecord(term); r.Done {
		t.Fatalf("solved with no prediction: %+v", r)
	}
	term.press("left")
	lacks(t, term.enter("7"), "Not quite")
	contains(t, term.press("right"), "✓ Solved.", "You predicted “7”")
	screen := term.press("right")
	contains(t, screen, "○ features = 21 (now 28)")
	lacks(t, screen, "Solved")
	r := openRecord(term)
	if !r.Done || r.Latest().Right || r.Latest().Text != "7" || !strings.Contains(r.Solution, "degree=5") || r.Time.IsZero() {
		t.Errorf("recorded %+v", r)
	}
}

func TestAMissedQuestionComesBackUntilItIsRight(t *testing.T) {
	term := atStep(t, "line.safer")
	term.press("2 1")
	finish := func(lessonID string) string {
		if err := term.lab.course.Resume(lessonID, "recall"); err != nil {
			t.Fatal(err)
		}
		return term.press("R n")
	}
	contains(t, finish("line"), "Once more: Which line is safer?")
	contains(t, term.press("3 n"), "★ 0/1")
	contains(t, finish("lift"), "Once more: Which line is safer?", "missed at 1.")
	contains(t, term.press("1 n"), "★ 0/1")
	lacks(t, finish("lift"), "Once more")
}

func TestALessonFinishedBeforeItGrewStaysDone(t *testing.T) {
	course, err := lesson.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	o := options(t, "")
	for _, step := range course.Find("lift").Steps {
		if step.Added.IsZero() {
			o.State.Progress.Edit("lift", step.ID, func(r *store.Record) { r.Done = true })
		}
	}
	contains(t, start(t, o, 80, 24).press("0"), "Lift the data 1 new ✓ done")
	late := course.Find("lift").Steps[0]
	o.State.Progress["lift"][late.ID] = store.Record{Done: true, Time: time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)}
	if (marks.Student{State: o.State}).Finished(late.Lesson) {
		t.Error("a learner who skips a step that was there counts as finished")
	}
}

func TestAWrittenAnswerIsKeptAndCanBeChanged(t *testing.T) {
	term := atStep(t, "cost.own-words")
	contains(t, term.press("a enter"), "Type a sentence")
	contains(t, term.enter("Flat"), "You wrote: Flat", "✓ Saved.")
	term.press("a")
	contains(t, term.enter("ter"), "You wrote: Flatter")
	if r := openRecord(term); len(r.Answers) != 2 || r.Latest().Text != "Flatter" {
		t.Errorf("recorded %+v", r)
	}
}

func TestATeacherSeesTheClassAndMakesAnOffer(t *testing.T) {
	room := classroom.NewRoom()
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
	teacher.press("5 T C")
	contains(t, teacher.await("1 of 1 first got"), "● student1", step.Title)

	teacherOptions = options(t, "")
	teacherOptions.Seat = room.Join("teacher2", true)
	contains(t, start(t, teacherOptions, 80, 24).press("C"), "1 on, of 1")

	student.await("teacher1 offers rbf γ=7 on spirals")
	contains(t, student.press("t"), "spirals", "Gram matrix")
	contains(t, student.press("u"), "A line", step.Title)
}

func TestANumberMayStartWithAPointOrBeAFraction(t *testing.T) {
	term := atStep(t, "dual.by-hand")
	for _, answer := range []string{".25", ",25", "1/4", "+0.5 / 2"} {
		term.press("R")
		contains(t, term.enter(answer), "✓ Right.")
	}
	for _, answer := range []string{"1/0", "1/2/2", "1/"} {
		term.press("R")
		contains(t, term.enter(answer), "Type one number")
		term.press("esc")
	}
}

func TestTheOutcomeOfACalculationWaitsForTheRightNumber(t *testing.T) {
	term := atStep(t, "lift.cut")
	screen := term.enter("3")
	contains(t, screen, "Not quite", "Lifted to")
	lacks(t, screen, "radius 2")
	contains(t, term.enter("2"), "✓ Right.", "radius 2")
}

func TestATaskCountsOnlyWhereTheKeysRest(t *testing.T) {
	term := atStep(t, "kernel.grow")
	l := term.lab
	term.enter("5")
	l.resting.after = time.Hour
	term.press("right right right")
	early := restMsg{l.resting.presses}
	term.press("right")
	l.Update(restMsg{l.resting.presses})
	term.press("left")
	if l.Update(early); !l.course.Unsolved() {
		t.Fatal("solved while the keys moved")
	}
	l.Update(restMsg{l.resting.presses})
	if l.course.Unsolved() {
		t.Fatal("not solved when the keys rested")
	}
	term.press("x") // any event has the program send the frame
	term.await("✓ Solved.")
	screen := term.press("right")
	contains(t, screen, "solved earlier")
	lacks(t, screen, "✓")
}

func TestTheProjectorsNoticeLeavesTheSentence(t *testing.T) {
	term := start(t, options(t, ""), 80, 24)
	title, withNotice, _ := strings.Cut(term.press("P"), "\n")
	contains(t, title, "The keys work as before")
	if _, without, _ := strings.Cut(term.press("x"), "\n"); withNotice != without {
		t.Errorf("the notice changes\n%s\nto\n%s", without, withNotice)
	}
}

func TestDualsLabelsAreWholeBesideACard(t *testing.T) {
	term := atStep(t, "line.held-out")
	term.lab.showError(term.lab.setView("dual", nil))
	screen := term.setSize(80, 22)
	contains(t, screen, "each α", "primal")
	lacks(t, screen[:strings.Index(screen, "Look:")], "…")
}

func TestTheListKeepsTheFirstCourseShort(t *testing.T) {
	term := start(t, options(t, ""), 80, 20)
	lessons := term.lab.course.Course().Lessons
	screen := term.press("0")
	contains(t, screen, "▸ 1 Where", "↓ ", "All you need")
	lacks(t, screen, lessons[len(lessons)-1].Title)
	contains(t, term.press("up"), lessons[len(lessons)-1].Title, "This part builds on")

	steps := 0
	for _, l := range lessons[:8] {
		steps += len(l.Steps)
	}
	contains(t, term.press("down enter n esc 0"), fmt.Sprintf("1 of %d steps in this part", steps))
}
