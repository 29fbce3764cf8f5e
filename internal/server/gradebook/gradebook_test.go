package gradebook

import (
	"errors"
	"strings"
	"testing"
	"time"

	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server/state"
)

func TestMarks(t *testing.T) {
	course := &lesson.Course{Lessons: []*lesson.Lesson{
		{ID: "one", Steps: []*lesson.Step{{ID: "read", Kind: lesson.Explain}, {ID: "pick", Kind: lesson.Choice, Points: 0.1}}},
		{ID: "two", Steps: []*lesson.Step{{ID: "sum", Kind: lesson.Number, Points: 0.2}, {ID: "try", Kind: lesson.Task, Points: 2}, {ID: "why", Kind: lesson.Written, Points: 3}}},
	}}
	work := store.State{Lesson: "two", Step: "=1+1", Updated: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}
	work.Finish("one", "read")
	work.Finish("one", "no longer in the course")
	work.Answer("one", "pick", store.Reply{Answer: "1", Right: true})
	work.Answer("two", "sum", store.Reply{Answer: "3"})
	work.Answer("two", "sum", store.Reply{Answer: "4", Right: true})
	work.Hint("two", "try")
	work.Write("two", "why", "Any text", work.Updated)
	var got strings.Builder
	class := []state.Work{{Name: "student1", State: work}, {Name: "student2"}, {Name: "student3", Err: errors.New("damaged\x1b")}}
	if err := Write(&got, course, class); err != nil {
		t.Fatal(err)
	}
	want := `name,last_saved,lesson,step,steps_done,steps,questions_right,right_first_time,questions,wrong_answers,hints,one_steps_done,two_steps_done,note,tasks_solved,tasks,points,points_possible,written_points_unread
student1,2026-03-01T09:00:00Z,two,'=1+1,4,5,2,1,2,1,1,2,2,,0,1,0.3,5.3,3
student2,,,,0,5,0,0,2,0,0,0,0,,0,1,0,5.3,0
student3,,,,,,,,,,,,,damaged` + "\ufffd,,,,,\n"
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", got.String(), want)
	}
}

func TestByStep(t *testing.T) {
	course := &lesson.Course{Lessons: []*lesson.Lesson{{ID: "one", Steps: []*lesson.Step{
		{ID: "sum", Kind: lesson.Number, Points: 1}, {ID: "try", Kind: lesson.Task, Points: 2.5}, {ID: "why", Kind: lesson.Written, Points: 3},
		{ID: "pick", Kind: lesson.Choice, Points: 1},
	}}}}
	start := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	var work store.State
	work.Answer("one", "sum", store.Reply{Answer: "3"})
	work.Hint("one", "try")
	work.Work("one", "try", start, start.Add(90*time.Second))
	work.Answer("one", "pick", store.Reply{Answer: "2", Choice: "A ring", Right: true})
	work.TakeOffer("one", "try")
	work.Solve("one", "try", "kernellab --data rings -C 10")
	work.Write("one", "why", `=SUM(A1), "wide"`, start)
	var got strings.Builder
	if err := WriteByStep(&got, course, []state.Work{{Name: "student1", State: work}, {Name: "student2", Err: errors.New("damaged")}}); err != nil {
		t.Fatal(err)
	}
	want := `name,lesson,step,kind,done,points,points_possible,written_points_unread,tries,wrong_answers,right_first_time,hints,answer,choice,solution,after_offer,time,seconds,note
student1,one,sum,number,0,0,1,0,1,1,0,0,3,,,,,,
student1,one,try,task,1,2.5,2.5,0,0,0,,1,,,kernellab --data rings -C 10,1,2026-03-01T09:01:30Z,90,
student1,one,why,written,1,0,3,3,1,0,,0,"'=SUM(A1), ""wide""",,,,2026-03-01T09:00:00Z,0,
student1,one,pick,choice,1,1,1,0,1,0,1,0,2,A ring,,,,,
student2,,,,,,,,,,,,,,,,,,damaged
`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", got.String(), want)
	}
}
