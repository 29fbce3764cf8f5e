// Package lessons is the pane that lists the course.
package lessons

import (
	"fmt"
	"slices"
	"strings"

	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// Name is the pane's name.
const Name = "lessons"

// Learner is the course and one learner's place in it.
type Learner interface {
	Course() *lesson.Course
	View() marks.View
	ShowsPoints() bool
	Lesson() *lesson.Lesson // the open one, or nil
	OpenLesson(*lesson.Lesson) error
}

// offset counts from the lesson that the learner is likely to want.
type offset int

type view = pane.View[offset, pane.None]

type list struct{ Learner }

// New returns the pane.
func New(l Learner) pane.Pane {
	return pane.New(pane.Definition[offset, pane.None, pane.None]{
		Info:     pane.Info{Name: Name, Title: "Lessons", Summary: "the guided course", Kind: pane.Menu},
		Bindings: list{l}.bindings, Draw: list{l}.draw,
	})
}

func (c list) bindings(h pane.Handle[offset, pane.None]) []keys.Binding {
	return []keys.Binding{
		keys.Pair("up down k j", "↑↓", "choose", "choose a lesson", func(direction int) { *h.State += offset(direction) }),
		keys.Try("enter", "start", "start the lesson, or go on with it", func() error {
			return c.OpenLesson(c.Course().Lessons[c.chosen(*h.State)])
		}),
	}
}

func (c list) chosen(by offset) int {
	lessons := c.Course().Lessons
	at := slices.Index(lessons, c.Lesson())
	if view := c.View(); at < 0 {
		at = max(slices.IndexFunc(lessons, func(l *lesson.Lesson) bool { return !view.Finished(l) && !view.Closed(l) }), 0)
	}
	return ((at+int(by))%len(lessons) + len(lessons)) % len(lessons)
}

func (c list) draw(s view) pane.Picture {
	t, w, lessons, chosen := s.Theme, min(s.Area.X, 100), c.Course().Lessons, c.chosen(s.State)
	roomy := s.Area.Y >= 3*len(lessons) && w >= 76
	var lines []string
	table := figure.Table{Header: []string{"lesson", "steps_done", "steps", "right_first_time", "answered"}}
	var ends []int // for each lesson, the number of lines up to its last
	done, steps := 0, 0
	first, past := part(lessons, chosen)
	for i, l := range lessons {
		if l.Part != "" {
			if i > 0 && !roomy {
				lines = append(lines, "")
			}
			lines = append(lines, t.Paint(look.Strong, l.Part))
		}
		standing := c.View().Total(l)
		role, lead := look.Plain, "  "
		if i == chosen {
			role, lead = look.Accent, "▸ "
		}
		title := t.Paint(role, fmt.Sprintf("%s%*d  %s", lead, len(format.Count(len(lessons))), i+1, l.Title))
		points, status := c.points(l, standing), c.status(t, l, standing)
		if both := points + "  " + status; points == "" || look.Width(title+both) < w {
			lines = append(lines, t.Spread(title, strings.TrimPrefix(both, "  "), w))
		} else {
			lines = append(lines, t.Spread(title, status, w), t.Fit("     "+points, w))
		}
		if dates := c.View().Dates(l); dates != "" {
			lines = append(lines, t.Hang("     ", look.Warn, dates, w)...)
		}
		if (roomy || i == chosen) && l.Summary != "" {
			lines = append(lines, t.Hang("     ", look.Muted, l.Summary, w)...)
		}
		ends = append(ends, len(lines))
		if roomy {
			lines = append(lines, "")
		}
		if i >= first && i < past {
			done += standing.Done
			steps += len(l.Steps)
		}
		row := pane.Row(l.Title, float64(standing.Done), float64(standing.Steps), float64(standing.Stars), float64(standing.Tried))
		table.Rows = append(table.Rows, row)
	}
	note := fmt.Sprintf("You have done %d of %d steps", done, steps)
	if past-first < len(lessons) {
		note += " in this part"
	}
	note += ". ★ counts the answers that were right first time. g opens the glossary."
	switch {
	case done == 0 && first == 0:
		note = "Press enter to begin. Each step sets up the lab, and stays beside the live picture."
		if c.Course().BuiltIn {
			note += " All you need is the dot product."
		}
	case done == 0:
		note = "Press enter to begin. This part builds on the lessons before it."
	}
	return pane.Picture{Title: "The course", Above: window(s, lines, ends, chosen), Note: note, Table: func() figure.Table { return table }}
}

// part returns the range of the lessons that are in one part with the given one.
func part(lessons []*lesson.Lesson, at int) (first, past int) {
	first, past = at, at+1
	for first > 0 && lessons[first].Part == "" {
		first--
	}
	for past < len(lessons) && lessons[past].Part == "" {
		past++
	}
	return first, past
}

// window returns the lines that fit, with the chosen lesson's among them, and says how many lessons are below.
func window(s view, lines []string, ends []int, chosen int) []string {
	rows := max(s.Area.Y, 2)
	top := max(ends[chosen]-(rows-1), 0)
	if last := ends[len(ends)-1]; last <= top+rows {
		return lines[max(last-rows, 0):last]
	}
	shown, _ := slices.BinarySearch(ends, top+rows)
	more := s.Theme.Paint(look.Muted, fmt.Sprintf("   ↓  %d more", len(ends)-shown))
	return append(lines[top:top+rows-1], more)
}

// status tells the answers that were right first time from the steps that are done.
func (c list) status(t *look.Theme, l *lesson.Lesson, total marks.Total) string {
	view := c.View()
	finished, status := view.Finished(l), t.Paint(look.Muted, fmt.Sprintf("%6s", fmt.Sprintf("%d/%d", total.Done, total.Steps)))
	switch added := total.Steps - total.Done; {
	case finished && view.Sealed(l):
		status = t.Paint(look.Accent, "handed in")
	case finished && added > 0:
		status = t.Paint(look.Accent, fmt.Sprintf("%d new  ", added)) + t.Paint(look.Good, "✓ done")
	case finished:
		status = t.Paint(look.Good, "✓ done")
	}
	if role := look.Warn; total.Tried > 0 && !l.Graded {
		if total.Stars == total.Tried {
			role = look.Good
		}
		status = t.Paint(role, fmt.Sprintf("★ %d/%d  ", total.Stars, total.Tried)) + status
	}
	return status
}

// points is empty where there are none to tell yet.
func (c list) points(l *lesson.Lesson, total marks.Total) string {
	view := c.View()
	begun := total.Done+total.Tried > 0 || total.Points > 0 || view.Closed(l)
	if !c.ShowsPoints() || total.Possible == 0 || view.Sealed(l) || !begun {
		return ""
	}
	points := marks.Points(total.Points) + " of " + marks.Points(total.Possible) + " points"
	if total.Unread > 0 {
		points += ", " + marks.Points(total.Unread) + " to be marked"
	}
	return points
}
