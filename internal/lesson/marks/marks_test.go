package marks

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
)

const practice = `@format 3
# l: L
## choice pick: Pick
Which?
- [x] Ring
  Yes.
- [ ] Line
  No.
- [ ] {n} points
  No.
## number sum: Sum
How many?
@answer 0.67
@right Yes.
@wrong No.
## number size: Size
How many?
@answer {n}
@right Yes.
@wrong No.
## written why: Why
Why?
@after Because.
@points 4
## recall end: End
Text.
`

// edited returns the practice course after some replacements.
func edited(t *testing.T, oldAndNew ...string) *lesson.Course {
	t.Helper()
	text := strings.NewReplacer(oldAndNew...).Replace(practice)
	c, err := lesson.Load(files.WithMemory(files.Local{}, "l.lesson", []byte(text)), "l.lesson")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func stepOf(c *lesson.Course, id string) *lesson.Step {
	_, step := c.FindStep("l." + id)
	return step
}

// answering returns a student who gave these answers, and was shown each outcome unless the lesson is graded.
func answering(t *testing.T, step *lesson.Step, typed string) Student {
	t.Helper()
	card, err := step.Card(t.Context(), analysis.NewWorkspace())
	if err != nil {
		t.Fatal(err)
	}
	s := Student{Name: "student1"}
	for text := range strings.FieldsSeq(typed) {
		a, _ := card.Judge(text) // a written answer has only its text
		a.Seen = !step.Lesson.Graded
		s.State.Progress.Edit("l", step.ID, func(r *store.Record) { r.Add(a, time.Time{}) })
	}
	return s
}

func wantMark(t *testing.T, s Student, step *lesson.Step, want string) {
	t.Helper()
	if m := s.Mark(step); fmt.Sprintf("%g done=%t", m.Points, m.Done) != want {
		t.Errorf("%s with %+v is marked %+v, want %s", step.ID, s.Record(step).Answers, m, want)
	}
}

func TestOnlyTheFirstTriesEarnPoints(t *testing.T) {
	usual, lenient, graded := edited(t), edited(t, "Which?", "Which?\n@tries 2"), edited(t, "# l: L", "# l: L\n@graded")
	for _, tc := range []struct {
		course            *lesson.Course
		step, typed, want string
	}{
		{usual, "pick", "1", "1 done=true"},
		{usual, "pick", "2 1", "0 done=true"},
		{usual, "pick", "2", "0 done=false"},
		{usual, "sum", "1 2 2/3", "1 done=true"},
		{usual, "sum", "1 2 3 2/3", "0 done=true"},
		{edited(t, "@format 3", "@format 2"), "pick", "2 1", "0 done=true"},
		{lenient, "pick", "2 1", "1 done=true"},
		{lenient, "pick", "2 3 1", "0 done=true"},
		{graded, "pick", "2 3 2 1", "1 done=true"},
		{graded, "pick", "1 2", "0 done=true"},
		{graded, "sum", strings.Repeat("1 ", 300) + "0.67", "1 done=true"},
	} {
		step := stepOf(tc.course, tc.step)
		wantMark(t, answering(t, step, tc.typed), step, tc.want)
	}
}

func TestACorrectedKeyCorrectsEveryMark(t *testing.T) {
	before := edited(t)
	moved := edited(t, "- [x] Ring\n  Yes.\n- [ ] Line\n  No.\n", "- [ ] Line\n  No.\n- [x] Ring\n  Yes.\n")
	corrected := edited(t, "[x] Ring", "[ ] Ring", "[ ] {n}", "[x] {n}", "0.67", "0.33", "@answer {n}", "@answer 7")
	for _, tc := range []struct {
		course            *lesson.Course
		step, typed, want string
	}{
		{moved, "pick", "1", "1 done=true"},
		{moved, "pick", "2", "0 done=false"},
		{edited(t, "Ring", "A ring"), "pick", "1", "1 done=true"},
		{corrected, "pick", "1", "0 done=false"},
		{corrected, "pick", "3 1", "1 done=true"},
		{corrected, "sum", "1/3 2/3", "1 done=true"},
		{corrected, "sum", "2/3", "0 done=false"},
		{corrected, "size", "7 120", "1 done=true"},
	} {
		wantMark(t, answering(t, stepOf(before, tc.step), tc.typed), stepOf(tc.course, tc.step), tc.want)
	}
}

func TestAComputedKeyIsComputedAgainOnlyWhenTheTeacherChangesIt(t *testing.T) {
	for typed, want := range map[string]string{"120": "0 done=false", "2": "1 done=true"} {
		s := answering(t, stepOf(edited(t), "size"), typed)
		if change, err := s.Rejudge(t.Context(), analysis.NewWorkspace(), edited(t, "How many?", "Count.")); change != nil || err != nil {
			t.Errorf("new words have the key computed again (%v)", err)
		}
		corrected := edited(t, "@answer {n}", "@answer {features}")
		change, err := s.Rejudge(t.Context(), analysis.NewWorkspace(), corrected)
		if err != nil {
			t.Fatal(err)
		}
		change(&s.State)
		wantMark(t, s, stepOf(corrected, "size"), want)
	}
}

func TestAnswersOfEarlierReleases(t *testing.T) {
	course := edited(t)
	for _, tc := range []struct {
		step   string
		answer store.Answer
		want   string
	}{
		{"pick", store.Answer{Text: "3", Choice: "Ring", Right: true, Skipped: 21}, "1 done=true"},
		{"pick", store.Answer{Text: "1", Choice: "Line", Right: true}, "0 done=false"},
		{"pick", store.Answer{Text: "2", Right: true, Skipped: 2}, "1 done=true"}, // the choices may have moved
		{"sum", store.Answer{Text: "2/3", Skipped: 5}, "1 done=true"},
		{"size", store.Answer{Text: "99", Right: true}, "1 done=true"},
		{"size", store.Answer{Text: "120"}, "0 done=false"},
	} {
		var s Student
		tc.answer.Old, tc.answer.Seen = true, true
		s.State.Progress.Edit("l", tc.step, func(r *store.Record) { r.Done, r.Answers = tc.answer.Right, []store.Answer{tc.answer} })
		if wantMark(t, s, stepOf(course, tc.step), tc.want); stepOf(course, tc.step).Outdated(s.Record(stepOf(course, tc.step))) {
			t.Errorf("%+v would be judged again", tc.answer)
		}
	}
}

func TestTheFirstOfTwoChoicesFollowsFromAnOldRecord(t *testing.T) {
	step := stepOf(edited(t, "- [ ] {n} points\n  No.\n", ""), "pick")
	for skipped, want := range []string{"0 done=false", "1 done=true"} {
		var s Student
		last := store.Answer{Choice: "Line", Right: true, Seen: true, Old: true, Skipped: skipped} // by a key that was wrong
		s.State.Progress.Edit("l", "pick", func(r *store.Record) { r.Done, r.Answers = true, []store.Answer{last} })
		wantMark(t, s, step, want)
	}
}

func TestTheTextBeforeTheModelAnswerCounts(t *testing.T) {
	for course, want := range map[*lesson.Course]string{
		edited(t): "first", edited(t, "@after Because.", ""): "last", edited(t, "# l: L", "# l: L\n@graded"): "last",
	} {
		step := stepOf(course, "why")
		if m := answering(t, step, "first last").Mark(step); m.Answer.Text != want || !m.Unread || m.Points != 0 {
			t.Errorf("the mark is %+v, want the text %s", m, want)
		}
	}
}

func TestAViewKeepsSecretsUntilTheStudentsOwnDate(t *testing.T) {
	course := edited(t, "# l: L", "# l: L\n@graded\n@opens 2027-01-01 08:00 UTC\n@due 2027-02-01 12:00 UTC")
	l, step := course.Lessons[0], stepOf(course, "pick")
	right, wrong := answering(t, step, "1"), answering(t, step, "2")
	right.Entries.Steps.Edit("l", "why", func(e *Entry) { *e = Entry{Points: new(9.0), Feedback: "Good."} })
	early := l.Due.Add(-time.Second)
	if a, b := (View{right, early}).Total(l), (View{wrong, early}).Total(l); a != b || a.Done != 1 {
		t.Errorf("before the date, a right answer gives %+v and a wrong one %+v", a, b)
	}
	if m := (View{right, early}).Mark(stepOf(course, "why")); m != (Mark{}) || (View{right, early}).Mark(step).Answer.Right {
		t.Errorf("before the date, the mark is %+v", m)
	}
	if v := (View{right, l.Due}); v.Total(l).Points != 5 || !v.Closed(l) {
		t.Errorf("at the date, the total is %+v", v.Total(l))
	}
	right.Entries.Due = map[string]time.Time{"l": l.Due.Add(time.Hour)}
	if v := (View{right, l.Due}); v.Closed(l) || !v.Sealed(l) || v.Dates(l) != "Graded. Due 2027-02-01 13:00 UTC, with your extension." {
		t.Errorf("with an extension: %s", v.Dates(l))
	}
	unopened := l.Opens.Add(-time.Second)
	if (View{wrong, unopened}).CheckOpened(l) == nil || (View{Now: unopened}).CheckOpened(l) != nil {
		t.Error("the opening date must bind students, and only them")
	}
}

func TestMarksFollowEveryEditOfTheCourse(t *testing.T) {
	varied := []string{"# l: L\n", "# l: L\n@vary seed\n", "{n}\n@right", "{support}\n@right"}
	corrected := []string{"[x] Ring", "[ ] Ring", "[ ] Line", "[x] Line"}
	card, err := stepOf(edited(t, varied...).For("student1"), "size").Card(t.Context(), analysis.NewWorkspace())
	if err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct {
		step, typed string
		courses     [][]string
	}{
		{"pick", "2", [][]string{nil, corrected, {"[x] Ring", "[ ] Ring.", "[ ] Line", "[x] Line."}}},
		{"size", card.Answer, [][]string{varied, {"{n}\n@right", "{support}\n@within 0\n@right"},
			{"# l: L\n", "# l: L\n@vary seed\n", "{n}\n@right", "{support}\n@within 0\n@right"}}},
	} {
		course := edited(t, tc.courses[0]...)
		s := answering(t, stepOf(course.For("student1"), tc.step), tc.typed)
		for _, edits := range tc.courses[1:] {
			course = edited(t, edits...)
			if change, err := s.Rejudge(t.Context(), analysis.NewWorkspace(), course); err != nil {
				t.Fatal(err)
			} else if change != nil {
				change(&s.State)
			}
		}
		wantMark(t, s, stepOf(course, tc.step), "1 done=true")
	}
}
