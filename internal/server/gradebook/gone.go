package gradebook

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/lesson"
	"kernellab/internal/server/state"
)

// Warnings says how many students have work that no report shows, since the course lacks its steps.
func Warnings(course *lesson.Course, class []state.Work) []string {
	const mostNamed = 5
	students, gone := 0, map[string]bool{}
	present := map[string]bool{}
	for _, l := range course.Lessons {
		for _, step := range l.Steps {
			present[l.ID+"."+step.ID] = true
		}
	}
	for _, work := range class {
		affected := false
		for lessonID, steps := range work.State.Progress {
			for stepID, r := range steps {
				if name := lessonID + "." + stepID; (r.Done || r.Tries > 0) && !present[name] {
					affected, gone[plain.Line(name)] = true, true
				}
			}
		}
		students += count(affected)
	}
	if students == 0 {
		return nil
	}
	names, verb := slices.Sorted(maps.Keys(gone)), "have"
	if len(names) > mostNamed {
		names = append(names[:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	if students == 1 {
		verb = "has"
	}
	return []string{fmt.Sprintf("%s %s work on steps that are gone from the course (%s): it is kept, and counts again if the steps get their old ids back",
		format.Plural(students, "student"), verb, strings.Join(names, ", "))}
}
