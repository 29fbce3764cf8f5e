// Package gradebook writes a class's progress as CSV, one student a row.
package gradebook

import (
	"encoding/csv"
	"io"
	"strconv"
	"time"

	"kernellab/internal/lesson"
	"kernellab/internal/plain"
	"kernellab/internal/server/state"
	"kernellab/internal/store"
)

// tally counts only steps that the course has, so that a changed course cannot give more than full marks.
type tally struct{ steps, done, questions, right, firstRight, wrong, hints int }

func (t *tally) add(l *lesson.Lesson, progress map[string]store.Record) {
	for _, step := range l.Steps {
		r := progress[step.ID]
		t.steps++
		t.done += count(r.Done)
		t.hints += r.Hints
		if step.Kind == lesson.Choice || step.Kind == lesson.Number {
			t.questions++
			t.right += count(r.Done)
			t.firstRight += count(r.FirstRight)
			t.wrong += r.Wrong
		}
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Write writes the gradebook. Work that cannot be read gets empty cells and a note, never zeros.
func Write(w io.Writer, course *lesson.Course, class []state.Work) error {
	header := []string{"name", "last_saved", "lesson", "step", "steps_done", "steps", "questions_right", "right_first_time", "questions", "wrong_answers", "hints"}
	for _, l := range course.Lessons {
		header = append(header, l.ID+"_steps_done")
	}
	rows := [][]string{append(header, "note")}
	for _, work := range class {
		if work.Err == nil {
			rows = append(rows, append(marks(course, work), ""))
			continue
		}
		row := make([]string, len(header))
		row[0] = work.Name
		rows = append(rows, append(row, work.Err.Error()))
	}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = plain.Cell(cell)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func marks(course *lesson.Course, work state.Work) []string {
	var all tally
	var byLesson []int
	for _, l := range course.Lessons {
		before := all.done
		all.add(l, work.State.Progress[l.ID])
		byLesson = append(byLesson, all.done-before)
	}
	saved := ""
	if !work.State.Updated.IsZero() {
		saved = work.State.Updated.UTC().Format(time.RFC3339)
	}
	row := []string{work.Name, saved, work.State.Lesson, work.State.Step}
	for _, n := range append([]int{all.done, all.steps, all.right, all.firstRight, all.questions, all.wrong, all.hints}, byLesson...) {
		row = append(row, strconv.Itoa(n))
	}
	return row
}
