package tui

import (
	"strings"
	"testing"
	"time"

	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
)

const homework = `@format 2
# week1: Homework
Rings.
## task fit: Mend the model
@set --data rings --kernel linear
Get most unseen points right.
@goal {held_out} >= 90%
@solution --kernel rbf
@points 5
## choice shape: The shape
Why did the line fail?
- [ ] Too few rows
  There are enough.
- [x] One class surrounds the other
  Yes.
## written why: Explain
Explain it.
## recall end: Remember
Rings need a curve.
`

func courseOf(t *testing.T, text string) *lesson.Course {
	t.Helper()
	course, err := lesson.Load(files.WithMemory(&folder{}, "week1.lesson", []byte(text)), "week1.lesson")
	if err != nil {
		t.Fatal(err)
	}
	return course
}

func atHomework(t *testing.T, step string) Options {
	t.Helper()
	o := options(t, "")
	o.Course, o.Lesson, o.Experiment = courseOf(t, homework), step, experiment.Experiment{}
	return o
}

func openRecord(term *terminal) store.Record {
	return term.lab.course.View().Record(term.lab.course.Step())
}

// offered starts a student's lab, to which a teacher has offered an experiment.
func offered(t *testing.T, o Options, flags string) *terminal {
	t.Helper()
	room := classroom.NewRoom()
	o.Seat, o.Student.Name = room.Join("student1", false), "student1"
	offer := classroom.Offer{Setup: lesson.Setup{Experiment: options(t, flags).Experiment, Pane: "boundary"}}
	if err := room.Join("teacher1", true).Offer(offer, nil); err != nil {
		t.Fatal(err)
	}
	term := start(t, o, 80, 24)
	term.await("teacher1 offers")
	return term
}

func TestAnOfferThatMeetsTheGoalsEarnsNothing(t *testing.T) {
	varied := strings.NewReplacer("@format 2", "@format 3", "Rings.\n", "@vary seed\n").Replace(homework)
	for _, tc := range []struct{ course, step, keys string }{
		{homework, "week1.fit", "t"},
		{homework, "week1.shape", "t right b u"}, // changed before it reaches the task
		{varied, "week1.fit", "t"},
	} {
		o := atHomework(t, tc.step)
		o.Course = courseOf(t, tc.course)
		term := offered(t, o, "--data rings")
		term.press(tc.keys)
		contains(t, term.await("is finished"), "0 of 5 points")
		if term.press("R :"); !strings.Contains(term.enter("rbf"), "0 of 5 points") || !openRecord(term).AfterOffer {
			t.Errorf("recorded %+v", openRecord(term))
		}
	}
}

func TestAnOfferThatOnlyHelpsCostsNothing(t *testing.T) {
	term := offered(t, atHomework(t, "week1.fit"), "--data rings --kernel linear -C 5")
	contains(t, term.settle(), "that earns no points")
	term.press("t :")
	term.enter("rbf")
	contains(t, term.await("✓ Solved."), "5 of 5 points")
}

func TestAWrittenAnswerIsNeverCutOrLost(t *testing.T) {
	o := atHomework(t, "week1.why")
	o.Store = store.Open(t.TempDir())
	term := start(t, o, 80, 24)
	contains(t, term.press("a O k"), "it. Ok", "2/4000")
	contains(t, term.press("esc"), "Your draft, not saved as an answer: Ok")
	term.quit()

	o.State, _, _ = o.Store.Load()
	term = start(t, o, 80, 24)
	contains(t, term.press("a"), "it. Ok")
	paste := func(text string) string {
		term.send("\x1b[200~" + text + "\x1b[201~")
		return term.settle()
	}
	contains(t, paste(strings.Repeat("x", 9000)), "it was left out")
	paste("\r" + strings.Repeat("高", 3998))
	contains(t, term.press("enter"), "The limit is 4,000 characters: remove 1")
	fitsExactly(t, term.frame, 80, 24)
	term.press("\x7f enter")
	if r := openRecord(term); r.Latest().Text != "Ok\n"+strings.Repeat("高", 3997) || r.Draft != "" {
		t.Errorf("recorded %+v", r)
	}
}

func TestTwoWindowsKeepEveryVersionAndShowTheNewest(t *testing.T) {
	o := atHomework(t, "week1.why")
	o.Store = store.NewGroup(1).Open(t.TempDir())
	first := start(t, o, 80, 24)
	o.Workspace = atHomework(t, "").Workspace
	second := start(t, o, 80, 24)
	first.press("a")
	second.press("a")
	first.enter("One")
	first.await("✓ Saved.")
	second.enter("Two")
	first.await("You wrote: Two")
	second.await("You wrote: Two")
	if all := openRecord(first).Answers; len(all) != 2 || all[0].Text != "One" {
		t.Errorf("recorded %+v", all)
	}
}

func TestTheCardCountsTheTriesThatEarnPoints(t *testing.T) {
	o := atHomework(t, "week1.shape")
	o.Course = courseOf(t, strings.Replace(homework, "Homework", "The first homework", 1))
	term := start(t, o, 80, 24)
	contains(t, term.settle(), "1 try for the points")
	contains(t, term.press("1"), "no points are left")
	contains(t, term.press("2"), "✓ Right.", "0 of 1 point")
	contains(t, term.press("0"), "homework 0 of 6 points ★ 0/1 1/4")
	contains(t, term.setSize(70, 20), "homework ★ 0/1 1/4", "0 of 6 points")
}

func TestNothingTellsARightGradedAnswerFromAWrongOne(t *testing.T) {
	const dates = "@graded\n@due 2027-02-01 12:00 UTC\n"
	const reveal = "@reveal --kernel poly\n@draw later label 0,0 secret\nWhy did"
	graded := strings.NewReplacer("@format 2", "@format 3", "Rings.\n", dates, "Why did", reveal).Replace(homework)
	swapped := strings.NewReplacer("[x]", "[ ]", "[ ]", "[x]").Replace(graded)
	var seen [2]string
	for i, text := range []string{graded, swapped} {
		o, now := atHomework(t, "week1.shape"), time.Date(2027, 2, 1, 11, 59, 0, 0, time.UTC)
		o.Course, o.Student.Name, o.Clock = courseOf(t, text), "student1", func() time.Time { return now }
		term := start(t, o, 80, 24)
		for key := range strings.FieldsSeq("2 esc 0 enter n R n n n") {
			seen[i] += term.press(key)
		}
		lacks(t, seen[i], "secret")
		now = now.Add(time.Minute)
		contains(t, term.press("enter n"), []string{"✓ Right.", "✗ Not quite."}[i], "secret", "poly", "Closed")
		contains(t, term.press("n a"), "This lesson is closed")
	}
	if seen[0] != seen[1] {
		t.Errorf("a right answer shows\n%s\nand a wrong one\n%s", seen[0], seen[1])
	}
}

func TestAChoiceIsKeptByItsText(t *testing.T) {
	room, o := classroom.NewRoom(), atHomework(t, "week1.shape")
	o.Seat = room.Join("student1", false)
	term := start(t, o, 80, 24)
	term.settle()
	contains(t, term.press("1"), "✗1) Too few rows")
	room.SetCourse(courseOf(t, strings.Replace(homework, "- [ ] Too", "- [ ] Noise\n  No.\n- [ ] Too", 1)))
	term.await("✗2) Too few rows")
	if r := openRecord(term); r.Latest().Choice != "Too few rows" {
		t.Errorf("recorded %+v", r)
	}
}

func TestAnOwnCourseSpeaksOfItself(t *testing.T) {
	o := atHomework(t, "")
	o.State.Invited = false
	term := start(t, o, 80, 24)
	contains(t, term.settle(), "Press 0 for the lessons of your course")
	lacks(t, term.press("0"), "All you need")
	contains(t, term.press("enter"), "5 points, lesson 1")
	lacks(t, term.press("n"), "point, lesson 1")
}

func TestTheClassPaneCountsSolvedTasks(t *testing.T) {
	var work store.State
	for _, step := range []string{"fit", "end"} {
		work.Progress.Edit("week1", step, func(r *store.Record) { r.Done = true })
	}
	o := atHomework(t, "")
	room := classroom.NewRoom()
	room.Enrol(marks.Student{Name: "student1", State: work})
	o.Seat = room.Join("teacher1", true)
	contains(t, start(t, o, 80, 24).press("C"), "steps done tasks solved", "student1 2 1")
}
