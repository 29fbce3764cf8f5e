package tui

import (
	"fmt"
	"slices"

	"kernellab/internal/figure"
	"kernellab/internal/lesson"
	"kernellab/tui/internal/look"
)

// lessonsPane lists the course. The cursor's i counts from the lesson that the learner is likely to want.
type lessonsPane struct{}

func (lessonsPane) name() string { return "lessons" }

func (lessonsPane) settings(scene) []setting { return nil }

func (lessonsPane) request(scene) request { return nil }

func (p lessonsPane) bindings() []binding {
	return []binding{
		pair("up down k j", "↑↓", "choose", "choose a lesson", func(l *lab, direction int) { l.cursor.i += direction }),
		on("enter", "start", "start the lesson, or go on with it", func(l *lab) { l.openLesson(l.school.course.Lessons[p.chosen(l.scene())]) }),
		on("left right h l", "", "", func(*lab) {}), // the controls are out of reach here
	}
}

func (lessonsPane) chosen(s scene) int {
	lessons := s.school.course.Lessons
	at := slices.Index(lessons, s.school.lesson)
	if at < 0 {
		at = max(slices.IndexFunc(lessons, func(l *lesson.Lesson) bool { return stepsDone(s.school.progress, l) < len(l.Steps) }), 0)
	}
	return ((at+s.cursor.i)%len(lessons) + len(lessons)) % len(lessons)
}

func (p lessonsPane) draw(s scene, _ result) picture {
	t, w, lessons, chosen := s.theme, min(s.area.X, 100), s.school.course.Lessons, p.chosen(s)
	roomy := s.area.Y >= 3*len(lessons) && w >= 76
	var lines []string
	table := figure.Table{Header: []string{"lesson", "steps_done", "steps"}}
	allDone, all, end := 0, 0, 0
	for i, l := range lessons {
		done := stepsDone(s.school.progress, l)
		role, lead, progress := look.Plain, "  ", t.Paint(look.Muted, fmt.Sprintf("%d/%d", done, len(l.Steps)))
		if i == chosen {
			role, lead = look.Accent, "▸ "
		}
		if done == len(l.Steps) {
			progress = t.Paint(look.Good, "✓ done")
		}
		lines = append(lines, t.Spread(t.Paint(role, fmt.Sprintf("%s%d  %s", lead, i+1, l.Title)), progress, w))
		if roomy || i == chosen {
			lines = append(lines, t.Hang("     ", look.Muted, l.Summary, w)...)
		}
		if i == chosen {
			end = len(lines)
		}
		if roomy {
			lines = append(lines, "")
		}
		allDone, all, table.Rows = allDone+done, all+len(l.Steps), append(table.Rows, numberRow(l.Title, float64(done), float64(len(l.Steps))))
	}
	note := fmt.Sprintf("You have done %d of %d steps. Each step sets up the lab, and stays beside the live picture. g opens the glossary.", allDone, all)
	if allDone == 0 {
		note = "Press enter to begin. Each step sets up the lab, and stays beside the live picture. All you need is the dot product."
	}
	return picture{title: "The course", above: lines[max(end-s.area.Y, 0):], note: note, table: func() figure.Table { return table }}
}
