package gradebook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/server/state"
)

const (
	// takeBack in the place of points removes an entry. An empty cell cannot, since two markers may each fill half of a sheet.
	takeBack     = "none"
	mostFeedback = 4000 // characters, as in an answer
	mostProblems = 20   // more than this is a file of some other kind
)

// WriteSheet writes a lesson's written answers, or with all every step, for the teacher to mark. It has the entries made so far.
// A step's rows stand together, as marking one question at a time is fairer.
func (b Book) WriteSheet(w io.Writer, l *lesson.Lesson, all bool) error {
	out := plain.NewSheet(w, ',')
	out.Row("name", "lesson", "step", "answer", "version", "earned", "points_possible", "points", "feedback", "unsaved_draft")
	for _, step := range l.Steps {
		for _, work := range b.Class {
			m, r := work.Mark(step), work.Record(step)
			written := step.Kind == lesson.Written && (m.Version > 0 || r.Draft != "")
			entered := m.Entry.Points != nil || m.Entry.Feedback != ""
			if wanted := written || entered || all && step.Points > 0; !wanted || work.Err != nil {
				continue
			}
			var earned, points string
			if step.Kind != lesson.Written {
				earned = marks.Points(marks.Of(step, r, marks.Entry{}).Points)
			}
			if m.Entry.Points != nil {
				points = marks.Points(m.Points)
			}
			answer := cmp.Or(r.Solution, m.Answer.Choice, m.Answer.Text)
			out.Row(work.Name, l.ID, step.ID, answer, strconv.Itoa(m.Version), earned, marks.Points(step.Points), points, m.Entry.Feedback, r.Draft)
		}
	}
	return out.Flush()
}

// ReadSheet returns the entries in a marked sheet, or every mistake in it. usualLesson is for rows that name none.
func (b Book) ReadSheet(u Upload, usualLesson string) (changes []state.Change, err error) {
	t, err := u.read(func(t table) bool { return t.column("name") >= 0 && t.column("step") >= 0 && t.column("points") >= 0 })
	if errors.Is(err, errNoHeader) {
		return nil, errors.New("it has no header with the columns name, step and points: start from what class marks LESSON writes")
	}
	if err != nil {
		return nil, err
	}
	type place struct{ student, lesson, step string }
	var problems []error
	lines, entries, students := map[place]int{}, map[place]marks.Entry{}, b.names()
	for _, r := range t.rows {
		if t.cell(r, "points") == "" && t.cell(r, "feedback") == "" || reflect.DeepEqual(r.cells, t.header) {
			continue // not marked, or the header of a second sheet
		}
		c, err := b.readEntry(t, r, students, usualLesson)
		at := place{c.Student, c.Lesson, c.Step}
		switch first := lines[at]; {
		case err != nil:
			problems = append(problems, fmt.Errorf("line %d: %w", r.line, err))
		case first == 0:
			lines[at], entries[at], changes = r.line, c.Entry, append(changes, c)
		case !reflect.DeepEqual(entries[at], c.Entry):
			problems = append(problems, fmt.Errorf("line %d: line %d marks the same step of %s differently", r.line, first, c.Student))
		}
	}
	if len(problems) > mostProblems {
		problems = append(problems[:mostProblems], fmt.Errorf("and %d more", len(problems)-mostProblems))
	}
	return changes, errors.Join(problems...)
}

func (b Book) readEntry(t table, r row, students names, usualLesson string) (c state.Change, err error) {
	at := students.find(t.cell(r, "name"))
	if at < 0 {
		return c, fmt.Errorf("no student named %.70q has joined the class", t.cell(r, "name"))
	}
	work := b.Class[at]
	lessonID := cmp.Or(t.cell(r, "lesson"), usualLesson)
	if lessonID == "" {
		return c, errors.New("it names no lesson: add that column, or give the lesson before --import")
	}
	_, step := b.Course.FindStep(lessonID + "." + t.cell(r, "step"))
	if step == nil {
		return c, fmt.Errorf("the course has no step %.40q in a lesson %.40q", t.cell(r, "step"), lessonID)
	}
	m := work.Mark(step)
	c = state.Change{Student: work.Name, Lesson: step.Lesson.ID, Step: step.ID, Entry: m.Entry}
	switch text := t.cell(r, "points"); {
	case strings.EqualFold(text, takeBack):
		c.Entry = marks.Entry{}
	case text != "":
		points, err := experiment.ParseNumber(strings.Replace(text, ",", ".", 1))
		if err != nil || points < 0 {
			return c, fmt.Errorf("the points must be a number from 0 up, or %s to take them back, not %.40q", takeBack, text)
		}
		if points > step.Points {
			return c, fmt.Errorf("%s points are more than the %s that the step %s is worth: see @points", text, marks.Points(step.Points), step.ID)
		}
		c.Entry.Points, c.Entry.Version = &points, m.Version
		if read, err := strconv.Atoi(t.cell(r, "version")); err == nil {
			c.Entry.Version = read
		}
	}
	feedback := plain.Unguarded(t.cell(r, "feedback"))
	if n := utf8.RuneCountInString(feedback); n > mostFeedback {
		return c, fmt.Errorf("the feedback has %d characters, and the limit is %d", n, mostFeedback)
	}
	c.Entry.Feedback = cmp.Or(plain.Lines(feedback), c.Entry.Feedback)
	return c, cmp.Or(work.Err, checkEncoding(feedback))
}
