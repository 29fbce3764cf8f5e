// Package gradebook writes a class's progress as CSV, with a row for each student or for each student and step.
package gradebook

import (
	"io"
	"strconv"

	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server/state"
)

// tally counts only steps that the course has, so that a changed course cannot give more than full marks.
type tally struct {
	steps, done, hints                  int
	questions, right, firstRight, wrong int
	tasks, solved                       int
	points, unread, possible            float64
}

func (t *tally) add(l *lesson.Lesson, progress map[string]store.Record) {
	for _, step := range l.Steps {
		r := progress[step.ID]
		t.steps++
		t.done += count(r.Done)
		t.hints += r.Hints
		t.points += earned(step, r)
		t.unread += unread(step, r)
		t.possible += step.Points
		if step.Kind == lesson.Task {
			t.tasks++
			t.solved += count(r.Done)
		}
		if step.Kind == lesson.Choice || step.Kind == lesson.Number {
			t.questions++
			t.right += count(r.Done)
			t.firstRight += count(r.FirstRight)
			t.wrong += r.Wrong
		}
	}
}

// earned leaves out a written answer, which only the teacher can judge.
func earned(step *lesson.Step, r store.Record) float64 {
	return float64(count(r.Done && step.Kind != lesson.Written)) * step.Points
}

// unread is the most that the teacher may give for an answer that was written.
func unread(step *lesson.Step, r store.Record) float64 {
	return float64(count(r.Done && step.Kind == lesson.Written)) * step.Points
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Write writes a row for each student.
func Write(w io.Writer, course *lesson.Course, class []state.Work) error {
	header := []string{"name", "last_saved", "lesson", "step", "steps_done", "steps", "questions_right", "right_first_time", "questions", "wrong_answers", "hints"}
	for _, l := range course.Lessons {
		header = append(header, l.ID+"_steps_done")
	}
	// New columns go last, so that scripts find the others where they were.
	out := newSheet(w, append(header, "note", "tasks_solved", "tasks", "points", "points_possible", "written_points_unread"))
	for _, work := range class {
		if work.Err != nil {
			out.addUnreadable(work)
		} else {
			out.add(marks(course, work))
		}
	}
	return out.close()
}

func marks(course *lesson.Course, work state.Work) []string {
	var all tally
	var byLesson []int
	for _, l := range course.Lessons {
		before := all.done
		all.add(l, work.State.Progress[l.ID])
		byLesson = append(byLesson, all.done-before)
	}
	row := []string{work.Name, timeCell(work.State.Updated), work.State.Lesson, work.State.Step}
	for _, n := range append([]int{all.done, all.steps, all.right, all.firstRight, all.questions, all.wrong, all.hints}, byLesson...) {
		row = append(row, strconv.Itoa(n))
	}
	return append(row, "", strconv.Itoa(all.solved), strconv.Itoa(all.tasks), pointsCell(all.points), pointsCell(all.possible), pointsCell(all.unread))
}
