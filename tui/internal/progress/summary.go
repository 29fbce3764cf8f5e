package progress

import (
	"slices"
	"time"

	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
)

// Record returns what a learner has done on a step.
func Record(state store.State, step *lesson.Step) store.Record {
	return state.Progress[step.Lesson.ID][step.ID]
}

// Summary is how far a learner has come in one lesson.
type Summary struct {
	Done   int // steps
	Solved int // tasks
	// Finished says that no step is left, except those that were added after the learner had done all the others.
	Finished bool
	// Answered counts the questions and predictions that were tried, and FirstRight those that were right at once.
	Answered, FirstRight int
}

// SummaryOf sums up a learner's work in a lesson.
func SummaryOf(state store.State, l *lesson.Lesson) (s Summary) {
	for _, step := range l.Steps {
		r := Record(state, step)
		if r.Done {
			s.Done++
		}
		if r.Done && step.Kind == lesson.Task {
			s.Solved++
		}
		if step.Judged() && r.Tries > 0 {
			s.Answered++
		}
		if step.Judged() && r.FirstRight {
			s.FirstRight++
		}
	}
	s.Finished = !slices.ContainsFunc(l.Steps, func(step *lesson.Step) bool {
		return !Record(state, step).Done && !finishedBefore(state, l, step.Added)
	})
	return s
}

// finishedBefore reports whether every step that the lesson had before some day was done before that day.
func finishedBefore(state store.State, l *lesson.Lesson, day time.Time) bool {
	finished := false
	for _, step := range l.Steps {
		if !step.Added.Before(day) {
			continue
		}
		if r := Record(state, step); !r.Done || !r.Time.Before(day) {
			return false
		}
		finished = true
	}
	return finished
}

// ToReview returns the questions that come back at the end of a lesson: all that were missed in it,
// and then the latest few that are still missed in the lessons before it.
func ToReview(state store.State, c *lesson.Course, l *lesson.Lesson) []*lesson.Step {
	const fromEarlier = 2
	if l.Format < 2 {
		return nil
	}
	var earlier []*lesson.Step
	for _, before := range c.Lessons[:max(slices.Index(c.Lessons, l), 0)] {
		earlier = append(earlier, missed(state, before)...)
	}
	return append(missed(state, l), earlier[max(len(earlier)-fromEarlier, 0):]...)
}

func missed(state store.State, l *lesson.Lesson) (steps []*lesson.Step) {
	for _, step := range l.Steps {
		if step.Judged() && Record(state, step).Missed() {
			steps = append(steps, step)
		}
	}
	return steps
}
