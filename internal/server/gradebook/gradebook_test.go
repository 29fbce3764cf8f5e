package gradebook

import (
	"errors"
	"strings"
	"testing"
	"time"

	"kernellab/internal/lesson"
	"kernellab/internal/server/state"
	"kernellab/internal/store"
)

func TestMarks(t *testing.T) {
	course := &lesson.Course{Lessons: []*lesson.Lesson{
		{ID: "one", Steps: []*lesson.Step{{ID: "read", Kind: lesson.Explain}, {ID: "pick", Kind: lesson.Choice}}},
		{ID: "two", Steps: []*lesson.Step{{ID: "sum", Kind: lesson.Number}, {ID: "try", Kind: lesson.Task}}},
	}}
	work := store.State{Lesson: "two", Step: "=1+1", Updated: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}
	work.Finish("one", "read")
	work.Finish("one", "no longer in the course")
	work.Answer("one", "pick", "1", true)
	work.Answer("two", "sum", "3", false)
	work.Answer("two", "sum", "4", true)
	work.Hint("two", "try")
	var got strings.Builder
	class := []state.Work{{Name: "student1", State: work}, {Name: "student2"}, {Name: "student3", Err: errors.New("damaged\x1b")}}
	if err := Write(&got, course, class); err != nil {
		t.Fatal(err)
	}
	want := `name,last_saved,lesson,step,steps_done,steps,questions_right,right_first_time,questions,wrong_answers,hints,one_steps_done,two_steps_done,note
student1,2026-03-01T09:00:00Z,two,'=1+1,3,4,2,1,2,1,1,2,1,
student2,,,,0,4,0,0,2,0,0,0,0,
student3,,,,,,,,,,,,,damaged` + "\ufffd\n"
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", got.String(), want)
	}
}
