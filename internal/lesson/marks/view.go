package marks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kernellab/internal/lesson"
)

// View is what a student may do and know at some time. Every screen takes its marks from here, so none shows a verdict early.
//
// The dates decide only what is accepted now. An answer that was accepted stays good if the teacher moves a date.
// They do not bind a Student without a name, since a teacher must be able to try a lesson.
type View struct {
	Student
	Now time.Time
}

// Due returns a lesson's date, or the student's extension if that is later. It is zero for a lesson without one.
func (s Student) Due(l *lesson.Lesson) time.Time {
	if extended := s.Entries.Due[l.ID]; !l.Due.IsZero() && extended.After(l.Due) {
		return extended.In(l.Due.Location())
	}
	return l.Due
}

func (v View) passed(l *lesson.Lesson) bool { return !l.Due.IsZero() && !v.Now.Before(v.Due(l)) }

// Sealed reports whether a lesson's verdicts, reasons and marks are still secret.
func (v View) Sealed(l *lesson.Lesson) bool { return l.Graded && !v.passed(l) }

// Closed reports whether a lesson takes no more work.
func (v View) Closed(l *lesson.Lesson) bool { return v.Name != "" && v.passed(l) }

// CheckOpened refuses a lesson that the student may not see yet.
func (v View) CheckOpened(l *lesson.Lesson) error {
	if v.Name != "" && v.Now.Before(l.Opens) {
		return fmt.Errorf("the lesson %s opens on %s", l.ID, lesson.FormatDate(l.Opens))
	}
	return nil
}

// Dates says whether a lesson is graded, and when it opens and is due for this student.
func (v View) Dates(l *lesson.Lesson) string {
	var text string
	if l.Graded {
		text = "Graded. "
	}
	if v.Now.Before(l.Opens) {
		text += "Opens " + lesson.FormatDate(l.Opens) + ". "
	}
	switch due := v.Due(l); {
	case due.IsZero():
	case v.Closed(l):
		text += "Closed: it was due " + lesson.FormatDate(due) + "."
	case due.Equal(l.Due):
		text += "Due " + lesson.FormatDate(due) + "."
	default:
		text += "Due " + lesson.FormatDate(due) + ", with your extension."
	}
	return strings.TrimSpace(text)
}

// Mark is the student's mark, less all that is secret.
func (v View) Mark(step *lesson.Step) Mark {
	m := v.Student.Mark(step)
	if !v.Sealed(step.Lesson) {
		return m
	}
	m.Answer.Right = false
	return Mark{Done: m.Done, Answer: m.Answer, Version: m.Version, Seen: m.Seen}
}

// Total sums up the marks that are not secret.
func (v View) Total(lessons ...*lesson.Lesson) Total { return v.total(lessons, v.Mark) }

// Finished reports whether no step is left, except those that were added after the learner had done all the others.
func (s Student) Finished(l *lesson.Lesson) bool {
	return !slices.ContainsFunc(l.Steps, func(step *lesson.Step) bool {
		return !s.Mark(step).Done && !s.finishedBefore(l, step.Added)
	})
}

// finishedBefore reports whether every step that the lesson had before some day was done before that day.
func (s Student) finishedBefore(l *lesson.Lesson, day time.Time) bool {
	finished := false
	for _, step := range l.Steps {
		if !step.Added.Before(day) {
			continue
		}
		if !s.Mark(step).Done || !s.Record(step).Time.Before(day) {
			return false
		}
		finished = true
	}
	return finished
}

// ToReview returns the questions that come back at the end of a lesson: all that were missed in it,
// and then the latest few that are still missed in the lessons before it.
func (v View) ToReview(c *lesson.Course, l *lesson.Lesson) []*lesson.Step {
	const fromEarlier = 2
	if l.Format < 2 || l.Graded {
		return nil
	}
	var earlier []*lesson.Step
	for _, before := range c.Lessons[:max(slices.Index(c.Lessons, l), 0)] {
		earlier = append(earlier, v.missed(before)...)
	}
	return append(v.missed(l), earlier[max(len(earlier)-fromEarlier, 0):]...)
}

// missed leaves out the lessons in which another try would not be taken.
func (v View) missed(l *lesson.Lesson) (steps []*lesson.Step) {
	if l.Graded || v.Closed(l) || v.CheckOpened(l) != nil {
		return nil
	}
	for _, step := range l.Steps {
		if v.Mark(step).Wrong > 0 && !v.Record(step).RightLater {
			steps = append(steps, step)
		}
	}
	return steps
}
