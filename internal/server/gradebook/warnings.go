package gradebook

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
)

// Warnings says where the marks may not be what the teacher expects.
func (b Book) Warnings() (warnings []string) {
	for _, work := range b.Class {
		if work.Err != nil {
			warnings = append(warnings, work.Name+" has no marks: "+work.Err.Error())
		}
	}
	steps := map[string]*lesson.Step{}
	for _, l := range b.Course.Lessons {
		for _, step := range l.Steps {
			steps[l.ID+"."+step.ID] = step
		}
	}
	warn := func(what, advice string, holds func(marks.Student, *lesson.Step, store.Record) bool) {
		students, where := map[string]bool{}, map[string]bool{}
		for _, work := range b.Class {
			for lessonID, records := range work.State.Progress {
				for stepID, r := range records {
					if name := lessonID + "." + stepID; holds(work.Student, steps[name], r) {
						students[work.Name], where[plain.Line(name)] = true, true
					}
				}
			}
		}
		if len(students) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s %s (%s): %s", studentsHave(len(students)), what, firstFew(where), advice))
		}
	}
	warn("work on steps that are gone from the course", "it is kept, and counts again if the steps get their old ids back", isGone)
	warn("chosen a text that its step no longer has", "it keeps the verdict that it had, unless class marks gives it points", choiceIsGone)
	warn("answers whose new key could not be computed", "they keep their verdicts until the student opens the step", isOutdated)
	warn("changed a written answer after it was marked", "the points stand until you import others", changedSinceMarked)
	warn("more points from you than the step is now worth", "they get its full points", overpaid)
	return warnings
}

func isGone(_ marks.Student, step *lesson.Step, r store.Record) bool {
	return step == nil && (r.Done || r.Answers != nil)
}

func choiceIsGone(s marks.Student, step *lesson.Step, r store.Record) bool {
	return step != nil && step.Kind == lesson.Choice && s.Mark(step).Entry.Points == nil &&
		slices.ContainsFunc(r.Answers, func(a store.Answer) bool { return a.Choice != "" && step.Chosen(a) < 0 })
}

func isOutdated(_ marks.Student, step *lesson.Step, r store.Record) bool {
	return step != nil && step.Outdated(r)
}

func changedSinceMarked(s marks.Student, step *lesson.Step, _ store.Record) bool {
	if step == nil || step.Kind != lesson.Written {
		return false
	}
	m := s.Mark(step)
	return m.Entry.Points != nil && m.Entry.Version < m.Version
}

func overpaid(s marks.Student, step *lesson.Step, _ store.Record) bool {
	return step != nil && s.Mark(step).Entry.Points != nil && *s.Mark(step).Entry.Points > step.Points
}

func studentsHave(n int) string {
	if n == 1 {
		return "1 student has"
	}
	return format.Plural(n, "student") + " have"
}

func firstFew(set map[string]bool) string {
	const most = 5
	names := slices.Sorted(maps.Keys(set))
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(names, ", ")
}
