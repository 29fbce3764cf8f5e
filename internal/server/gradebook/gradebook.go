// Package gradebook writes a class's marks as CSV, and reads what a teacher has added in a spreadsheet.
package gradebook

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"kernellab/internal/base/plain"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server/state"
)

// Book is a course and the work of its class.
type Book struct {
	Course *lesson.Course
	Class  []state.Work
}

// write gives work that cannot be read one row with a note, and never zeros.
func (b Book) write(w io.Writer, header []string, rows func(marks.Student) [][]string) error {
	out := plain.NewCSV(w)
	out.Row(header...)
	for _, work := range b.Class {
		if work.Err == nil {
			for _, row := range rows(work.Student) {
				out.Row(row...)
			}
			continue
		}
		row := make([]string, len(header))
		row[0], row[slices.Index(header, "note")] = work.Name, work.Err.Error()
		out.Row(row...)
	}
	return out.Flush()
}

func pointsColumn(l *lesson.Lesson) string { return l.ID + "_points" }

// Write writes a row for each student. New columns go last, so that scripts find the others where they were.
func (b Book) Write(w io.Writer) error {
	var doneColumns, pointsColumns []string
	for _, l := range b.Course.Lessons {
		doneColumns, pointsColumns = append(doneColumns, l.ID+"_steps_done"), append(pointsColumns, pointsColumn(l))
	}
	header := slices.Concat(
		strings.Fields("name last_saved lesson step steps_done steps questions_right right_first_time questions wrong_answers hints"),
		doneColumns, strings.Fields("note tasks_solved tasks points points_possible written_points_unread"), pointsColumns)
	return b.write(w, header, func(s marks.Student) [][]string {
		var done, points []string
		for _, l := range b.Course.Lessons {
			total := s.Total(l)
			done, points = append(done, strconv.Itoa(total.Done)), append(points, marks.Points(total.Points))
		}
		t := s.Total(b.Course.Lessons...)
		return [][]string{slices.Concat(
			[]string{s.Name, timeCell(s.State.Updated), s.State.Lesson, s.State.Step},
			counts(t.Done, t.Steps, t.Right, t.FirstRight, t.Questions, t.Wrong, t.Hints), done,
			[]string{""}, counts(t.Solved, t.Tasks),
			[]string{marks.Points(t.Points), marks.Points(t.Possible), marks.Points(t.Unread)}, points)}
	})
}

// WriteByStep writes a row for each student and step.
func (b Book) WriteByStep(w io.Writer) error {
	header := strings.Fields(`name lesson step kind done points points_possible written_points_unread tries wrong_answers
		right_first_time hints answer choice solution after_offer time seconds note feedback all_answers`)
	return b.write(w, header, func(s marks.Student) (rows [][]string) {
		for _, l := range b.Course.Lessons {
			for _, step := range l.Steps {
				rows = append(rows, append([]string{s.Name, l.ID, step.ID}, stepCells(step, s.Record(step), s.Mark(step))...))
			}
		}
		return rows
	})
}

func stepCells(step *lesson.Step, r store.Record, m marks.Mark) []string {
	var firstRight, afterOffer, seconds string
	if step.Judged() {
		firstRight = strconv.Itoa(marks.Count(m.FirstRight))
	}
	if step.Kind == lesson.Task && r.Done {
		afterOffer = strconv.Itoa(marks.Count(r.AfterOffer))
	}
	if !r.Time.IsZero() { // progress of version 1 has no times
		seconds = strconv.Itoa(r.Seconds)
	}
	var all []string
	tries := 0
	for _, a := range r.Answers {
		all, tries = append(all, cmp.Or(a.Choice, a.Text)), tries+a.Skipped+1
	}
	unread := float64(marks.Count(m.Unread)) * step.Points
	return []string{
		string(step.Kind), strconv.Itoa(marks.Count(m.Done)), marks.Points(m.Points), marks.Points(step.Points), marks.Points(unread),
		strconv.Itoa(tries), strconv.Itoa(m.Wrong), firstRight, strconv.Itoa(r.Hints), m.Answer.Text, m.Answer.Choice,
		r.Solution, afterOffer, timeCell(r.Time), seconds, "", m.Entry.Feedback, strings.Join(all, " | "),
	}
}

func counts(numbers ...int) (cells []string) {
	for _, n := range numbers {
		cells = append(cells, strconv.Itoa(n))
	}
	return cells
}

func timeCell(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
