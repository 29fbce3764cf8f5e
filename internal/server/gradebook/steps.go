package gradebook

import (
	"io"
	"strconv"

	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server/state"
)

// WriteByStep writes a row for each student and step. Work that cannot be read gets one row, with a note.
func WriteByStep(w io.Writer, course *lesson.Course, class []state.Work) error {
	header := []string{
		"name", "lesson", "step", "kind", "done", "points", "points_possible", "written_points_unread",
		"tries", "wrong_answers", "right_first_time", "hints", "answer", "choice", "solution", "after_offer", "time", "seconds", "note",
	}
	out := newSheet(w, header)
	for _, work := range class {
		if work.Err != nil {
			out.addUnreadable(work)
			continue
		}
		for _, l := range course.Lessons {
			for _, step := range l.Steps {
				out.add(append([]string{work.Name, l.ID, step.ID}, stepCells(step, work.State.Progress[l.ID][step.ID])...))
			}
		}
	}
	return out.close()
}

func stepCells(step *lesson.Step, r store.Record) []string {
	firstRight, afterOffer, seconds := "", "", ""
	if step.Judged() {
		firstRight = strconv.Itoa(count(r.FirstRight))
	}
	if step.Kind == lesson.Task && r.Done {
		afterOffer = strconv.Itoa(count(r.AfterOffer))
	}
	if !r.Time.IsZero() { // progress of version 1 has no times
		seconds = strconv.Itoa(r.Seconds)
	}
	return []string{
		string(step.Kind), strconv.Itoa(count(r.Done)), pointsCell(earned(step, r)), pointsCell(step.Points), pointsCell(unread(step, r)),
		strconv.Itoa(r.Tries), strconv.Itoa(r.Wrong), firstRight, strconv.Itoa(r.Hints),
		r.Answer, r.Choice, r.Solution, afterOffer, timeCell(r.Time), seconds, "",
	}
}
