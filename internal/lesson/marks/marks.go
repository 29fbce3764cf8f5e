// Package marks says what a student has earned. That is a pure function of a course, the stored answers and the
// teacher's entries, so the lab, the reports and the roster agree, and a corrected key corrects every mark.
package marks

import (
	"strconv"
	"time"

	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
)

// Student is all that one person's marks follow from, beside the course.
type Student struct {
	Name    string // empty for a teacher, and for a learner who is in no class
	State   store.State
	Entries Entries
}

// Entries is what a teacher has entered for one student. Its maps are never changed in place.
type Entries struct {
	Due   map[string]time.Time `json:"due,omitempty"` // extensions, by lesson ID
	Steps store.ByStep[Entry]  `json:"steps,omitempty"`
}

// Entry is a teacher's word on one step.
type Entry struct {
	Points   *float64 `json:"points,omitempty"` // nil leaves the step to mark itself
	Feedback string   `json:"feedback,omitempty"`
	Version  int      `json:"version,omitempty"` // of the answer that the teacher read
}

// Mark is how a student stands on one step. In a task, the answer and the tries are those of its prediction.
type Mark struct {
	Done   bool
	Points float64
	Entry  Entry
	Unread bool // a text is written, and the teacher has given it no points

	Answer  store.Answer // the text that counts, or the latest try
	Version int          // its number among all that were given, from 1; zero for none
	Seen    bool         // a verdict or the model answer has been shown

	Tries, Wrong      int // up to the first right one
	Right, FirstRight bool
	Left              int // tries that can still earn the points
}

// Record returns what the student has done on a step.
func (s Student) Record(step *lesson.Step) store.Record {
	return s.State.Progress[step.Lesson.ID][step.ID]
}

// Mark marks one step.
func (s Student) Mark(step *lesson.Step) Mark {
	return Of(step, s.Record(step), s.Entries.Steps[step.Lesson.ID][step.ID])
}

// Of marks a step by its record, and the teacher's entry.
func Of(step *lesson.Step, r store.Record, entry Entry) Mark {
	m := Mark{Done: r.Done, Entry: entry}
	inTime := m.readAnswers(step, r.Answers)
	var earned bool
	switch step.Kind {
	case lesson.Choice, lesson.Number:
		if m.Version > 0 {
			m.Done = m.Right || step.Lesson.Graded // graded work has no second try to wait for
		}
		earned = inTime
	case lesson.Written:
		m.Done = r.Done || m.Version > 0
		m.Unread = m.Version > 0 && entry.Points == nil
	case lesson.Task, lesson.Explain, lesson.Recall:
		earned = r.Done && !r.ByOffer
	}
	switch {
	case entry.Points != nil:
		m.Points = min(*entry.Points, step.Points) // the step may be worth less by now
	case earned:
		m.Points = step.Points
	}
	return m
}

// readAnswers reports whether a right answer came within the tries that earn points.
func (m *Mark) readAnswers(step *lesson.Step, answers []store.Answer) (inTime bool) {
	m.Left = step.Tries
	for i, a := range answers {
		if step.Kind == lesson.Written && m.Seen {
			break // what was written before the model answer counts
		}
		m.Answer, m.Version = a, m.Version+a.Skipped+1
		m.Seen = m.Seen || a.Seen && (step.Judged() || step.HasModelAnswer())
		replaced := !a.Seen && i < len(answers)-1
		if !step.Judged() || replaced || m.Right {
			continue
		}
		if first, known := step.Implied(a); known && step.Right(first) {
			a = first
		}
		m.Tries += a.Skipped + 1
		m.Right = step.Right(a)
		m.FirstRight = m.Right && m.Tries == 1
		inTime = m.Right && (m.Tries <= step.Tries || a.Old)
		m.Wrong, m.Left = m.Tries, max(step.Tries-m.Tries, 0)
		if m.Right {
			m.Wrong--
		}
	}
	return inTime
}

// Total sums up the marks of some lessons.
type Total struct {
	Steps, Done, Hints int
	Tasks, Solved      int
	// These count choice and number steps.
	Questions, Right, FirstRight, Wrong int
	// Tried counts the questions and predictions that have an answer, and Stars those that were right at once.
	Tried, Stars int
	// Unread is the most that the teacher may still give for written answers.
	Points, Unread, Possible float64
}

// Total counts only steps that the lessons have, so that a changed course cannot give more than full marks.
func (s Student) Total(lessons ...*lesson.Lesson) Total { return s.total(lessons, s.Mark) }

func (s Student) total(lessons []*lesson.Lesson, mark func(*lesson.Step) Mark) (t Total) {
	for _, l := range lessons {
		for _, step := range l.Steps {
			t.add(step, mark(step))
			t.Hints += s.Record(step).Hints
		}
	}
	return t
}

func (t *Total) add(step *lesson.Step, m Mark) {
	t.Steps++
	t.Done += Count(m.Done)
	t.Tried += Count(m.Tries > 0)
	t.Stars += Count(m.FirstRight)
	t.Points += m.Points
	t.Unread += float64(Count(m.Unread)) * step.Points
	t.Possible += step.Points
	if step.Kind == lesson.Task {
		t.Tasks++
		t.Solved += Count(m.Done)
	} else if step.Judged() {
		t.Questions++
		t.Right += Count(m.Right)
		t.FirstRight += Count(m.FirstRight)
		t.Wrong += m.Wrong
	}
}

// Count is 1 for true, and 0 for false.
func Count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Points writes points without the noise of a sum such as 0.1 + 0.2.
func Points(points float64) string { return strconv.FormatFloat(points, 'g', 12, 64) }
