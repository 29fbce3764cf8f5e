// Package class is the pane in which a teacher sees the class.
package class

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/figure"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// Name is the pane's name.
const Name = "class"

// scroll is the first student listed.
type scroll int

type view = pane.View[scroll, pane.None]

// Teacher gives the course, and the time in its view.
type Teacher interface {
	Course() *lesson.Course
	View() marks.View
}

// New returns the pane. roll gives the students as they are now.
func New(teacher Teacher, roll func() []classroom.Student) pane.Pane {
	return pane.New(pane.Definition[scroll, pane.None, pane.None]{
		Info: pane.Info{Name: Name, Title: "Class", Summary: "the students and their progress"},
		Bindings: func(h pane.Handle[scroll, pane.None]) []keys.Binding {
			return []keys.Binding{keys.Pair("pgup pgdown , .", ", .", "scroll", "scroll the list of students", func(direction int) {
				*h.State = scroll(max(min(int(*h.State)+5*direction, len(roll())-1), 0))
			})}
		},
		Draw: func(s view) pane.Picture { return draw(s, teacher.Course(), roll(), teacher.View().Now) },
	})
}

func draw(s view, course *lesson.Course, roll []classroom.Student, now time.Time) pane.Picture {
	t := s.Theme
	roll = slices.Clone(roll)
	slices.SortStableFunc(roll, func(a, b classroom.Student) int { return cmp.Compare(marks.Count(b.Online), marks.Count(a.Online)) })
	online, rows := 0, [][]string{{"  student", "where", "steps done", "tasks solved"}}
	table := figure.Table{Header: []string{"student", "steps_done", "online", "where", "tasks_solved"}}
	for _, student := range roll {
		total, light := student.Total(course.Lessons...), t.Paint(look.Muted, "○ ")
		if student.Online {
			online, light = online+1, t.Paint(look.Good, "● ")
		}
		where := currentStep(course, student.State)
		rows = append(rows, []string{light + t.Clip(student.Name, 20), where, format.Count(total.Done), format.Count(total.Solved)})
		row := pane.Row(student.Name, float64(total.Done), float64(marks.Count(student.Online)))
		table.Rows = append(table.Rows, append(row, figure.Text(where), figure.Number(total.Solved)))
	}
	p := pane.Picture{Title: fmt.Sprintf("Class: %d on, of %d", online, len(roll)), Table: func() figure.Table { return table }}
	p.Note = "Nobody has missed a question yet."
	if slices.ContainsFunc(course.Lessons, marks.View{Now: now}.Sealed) {
		p.Note = "Graded answers are not counted here until they are due."
	}
	if misses := hardest(course, roll, now); misses != nil {
		missed := [][]string{{"most often wrong at first", "wrong", "tried"}}
		for _, m := range misses[:min(len(misses), max(s.Area.Y/4, 1))] {
			missed = append(missed, []string{m.name, format.Count(m.wrong), format.Count(m.tried)})
		}
		p.Below = append([]string{""}, t.Table(missed, 1, s.Area.X)...)
		p.Note = fmt.Sprintf("%d of %d first got %s wrong.", misses[0].wrong, misses[0].tried, misses[0].name)
	}
	p.Note += " T offers your experiment to everyone."
	lines, room := t.Table(rows, 2, s.Area.X), max(s.Area.Y-len(p.Below)-1, 1)
	first := 1 + max(min(int(s.State), len(roll)-room), 0)
	p.Above = t.Block(append(lines[:1:1], lines[first:]...), s.Area.X, room+1)
	return p
}

func stepName(lessonAt, stepAt int, step *lesson.Step) string {
	return fmt.Sprintf("%d.%d %s", lessonAt+1, stepAt+1, step.Title)
}

func currentStep(course *lesson.Course, s store.State) string {
	for i, l := range course.Lessons {
		if at := slices.IndexFunc(l.Steps, func(step *lesson.Step) bool { return step.ID == s.Step }); l.ID == s.Lesson && at >= 0 {
			return stepName(i, at, l.Steps[at])
		}
	}
	if s.Pane != "" && s.Pane != Name {
		return "exploring " + plain.Line(s.Pane)
	}
	return ""
}

type miss struct {
	name         string
	wrong, tried int
}

// hardest leaves out what is secret from any student, since this pane is often on a projector.
func hardest(course *lesson.Course, roll []classroom.Student, now time.Time) []miss {
	var misses []miss
	for i, l := range course.Lessons {
		if slices.ContainsFunc(roll, func(s classroom.Student) bool { return marks.View{Student: s.Student, Now: now}.Sealed(l) }) {
			continue
		}
		for at, step := range l.Steps {
			m := miss{name: stepName(i, at, step)}
			for _, student := range roll {
				if mark := student.Mark(step); mark.Tries > 0 {
					m.tried, m.wrong = m.tried+1, m.wrong+1-marks.Count(mark.FirstRight)
				}
			}
			if m.wrong > 0 {
				misses = append(misses, m)
			}
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return b.wrong - a.wrong })
	return misses
}
