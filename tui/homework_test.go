package tui

import (
	"strings"
	"testing"

	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/progress"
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
	return progress.Record(term.lab.course.Progress(), term.lab.course.Step())
}

func TestAnOfferSolvesNoTaskUntilItIsChanged(t *testing.T) {
	room, o := classroom.NewRoom(), atHomework(t, "week1.fit")
	o.Seat, o.Store = room.Join("student1", false), store.Open(t.TempDir())
	solution := o.Course.Lessons[0].Steps[0].Solution
	if err := room.Join("teacher1", true).Offer(classroom.Offer{Experiment: solution.Experiment, Pane: solution.Pane}, nil); err != nil {
		t.Fatal(err)
	}
	term := start(t, o, 80, 24)
	term.await("teacher1 offers")
	for _, keys := range []string{"t", "R u", "n b t"} {
		contains(t, term.press(keys), "change something yourself")
	}
	term.quit()

	var err error
	if o.State, _, err = o.Store.Load(); err != nil {
		t.Fatal(err)
	}
	o.Lesson, o.Experiment, o.Seat = "", solution.Experiment, nil
	term = start(t, o, 80, 24)
	contains(t, term.settle(), "change something yourself")
	if r := openRecord(term); r.Done {
		t.Fatalf("the offer solved the task: %+v", r)
	}
	term.press("right")
	term.await("✓ Solved.")
	if r := openRecord(term); !r.Done || !r.AfterOffer {
		t.Errorf("recorded %+v", r)
	}
}

func TestAWrittenAnswerIsNeverCutOrLost(t *testing.T) {
	term := start(t, atHomework(t, "week1.why"), 80, 24)
	contains(t, term.press("a O k"), "(2/600): Ok")
	contains(t, term.press("esc"), "Not saved yet")
	contains(t, term.press("b n a"), "(2/600): Ok")
	term.send("\x1b[200~" + strings.Repeat("é", 599) + "\x1b[201~")
	term.settle()
	contains(t, term.press("enter"), "(601/600)", "The limit is 600 characters: remove 1")
	if r := openRecord(term); r.Done {
		t.Fatalf("recorded %+v", r)
	}
	term.press("\x7f enter")
	if r := openRecord(term); r.Answer != "Ok"+strings.Repeat("é", 598) {
		t.Errorf("recorded %+v", r)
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
	if r := openRecord(term); r.Choice != "Too few rows" {
		t.Errorf("recorded %+v", r)
	}
}

func TestAnOwnCourseSpeaksOfItself(t *testing.T) {
	term := start(t, atHomework(t, ""), 80, 24)
	contains(t, term.settle(), "Press 0 for the lessons of your course")
	lacks(t, term.press("0"), "All you need")
	contains(t, term.press("enter"), "5 points, lesson 1")
	lacks(t, term.press("n"), "point, lesson 1")
}

func TestTheClassPaneCountsSolvedTasks(t *testing.T) {
	var work store.State
	work.Solve("week1", "fit", "kernellab")
	work.Finish("week1", "end")
	o := atHomework(t, "")
	room := classroom.NewRoom()
	room.Enrol("student1", work)
	o.Seat = room.Join("teacher1", true)
	contains(t, start(t, o, 80, 24).press("c"), "steps done tasks solved", "student1 2 1")
}
