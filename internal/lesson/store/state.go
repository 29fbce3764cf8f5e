package store

import (
	"maps"
	"slices"
	"time"
)

// State is everything that a lab resumes from. Its maps and slices are never changed in place, so a copy may be shared.
type State struct {
	Version int `json:"version"`
	// Experiment holds the last experiment as command-line arguments.
	Experiment []string `json:"experiment,omitempty"`
	Pane       string   `json:"pane,omitempty"`
	// Offered says that the experiment is a teacher's offer, in which the learner has changed nothing.
	Offered bool `json:"offered,omitempty"`
	// Unfolded says that the lab shows all its controls, and Invited that its invitation to the course was taken or dismissed.
	Unfolded bool `json:"unfolded,omitempty"`
	Invited  bool `json:"invited,omitempty"`
	// Lesson and Step are the IDs of the open step. Lesson is empty when none is open.
	Lesson   string         `json:"lesson,omitempty"`
	Step     string         `json:"step,omitempty"`
	Progress ByStep[Record] `json:"progress,omitempty"`
	Updated  time.Time      `json:"updated,omitzero"`
	// Notice is set by an Update that had to set a damaged file aside. It is not saved.
	Notice string `json:"-"`
}

// ByStep is indexed by a lesson's ID, then a step's.
type ByStep[T any] map[string]map[string]T

// Edit changes one step's value in new maps, and leaves the old ones to those who share them.
func (b *ByStep[T]) Edit(lesson, step string, change func(*T)) {
	value := (*b)[lesson][step]
	change(&value)
	lessons, steps := ByStep[T]{}, map[string]T{}
	maps.Copy(lessons, *b)
	maps.Copy(steps, lessons[lesson])
	steps[step], lessons[lesson] = value, steps
	*b = lessons
}

// Record is what a learner has done on one step. It holds no marks: those follow from it and the course.
type Record struct {
	// Done says that a text was read or a task solved.
	Done bool `json:"done,omitempty"`
	// Answers holds the tries at a question or a prediction, or the versions of a text, oldest first.
	Answers []Answer `json:"answers,omitempty"`
	Draft   string   `json:"draft,omitempty"` // a text that is not an answer yet
	Hints   int      `json:"hints,omitempty"`
	// RightLater says that a question missed at first was answered rightly when it came back.
	RightLater bool `json:"right_later,omitempty"`
	// Solution is the command line of the experiment that first solved a task.
	Solution string `json:"solution,omitempty"`
	// AfterOffer says that the learner had a teacher's experiment in a task before solving it. Offers holds their
	// command lines, which version 2 did not keep, and ByOffer says that one of them met the goals.
	AfterOffer bool     `json:"after_offer,omitempty"`
	Offers     []string `json:"offers,omitempty"`
	ByOffer    bool     `json:"by_offer,omitempty"`
	// Time is when the learner last worked on the step, and Seconds how long it was open until it was done. Version 1 has neither.
	Time    time.Time `json:"time,omitzero"`
	Seconds int       `json:"seconds,omitempty"`
}

// Answer is one try, or one version of a text.
type Answer struct {
	Text string `json:"text"` // what was typed; for a choice, its number at that time
	// Choice is a choice's text as the learner saw it, and Source as the lesson has it, where figures make that differ.
	Choice string `json:"choice,omitempty"`
	Source string `json:"choice_source,omitempty"`
	// Right is the verdict by the key that Key names. It stands only where the course alone cannot give one.
	Right bool   `json:"right,omitempty"`
	Key   string `json:"key,omitempty"`
	// Seen says that the learner was shown its verdict or the model answer. Until then, the next answer replaces it at no cost.
	Seen bool `json:"seen,omitempty"`
	// Skipped counts the answers just before this one that were not kept.
	Skipped int `json:"skipped,omitempty"`
	// Old marks an answer from version 1 or 2, when any try earned the points.
	Old  bool      `json:"old,omitempty"`
	Time time.Time `json:"time,omitzero"`
}

// mostAnswers bounds a record, so that a script cannot fill a server's disk and memory.
const mostAnswers = 100

// Add stores an answer. A full record loses one from its middle, since the first and the last earn the points.
func (r *Record) Add(a Answer, now time.Time) {
	a.Time = inSeconds(now)
	r.Answers, r.Time = append(slices.Clone(r.Answers), a), a.Time
	if middle := mostAnswers / 2; len(r.Answers) > mostAnswers {
		r.Answers[middle+1].Skipped += r.Answers[middle].Skipped + 1
		r.Answers = slices.Delete(r.Answers, middle, middle+1)
	}
}

// Latest returns the newest answer, or the zero value.
func (r Record) Latest() Answer {
	if len(r.Answers) == 0 {
		return Answer{}
	}
	return r.Answers[len(r.Answers)-1]
}

// See records that the newest answer's outcome was shown.
func (r *Record) See() {
	r.Answers = slices.Clone(r.Answers)
	if len(r.Answers) > 0 {
		r.Answers[len(r.Answers)-1].Seen = true
	}
}

// Work records that the step was open from one time to another.
func (r *Record) Work(from, to time.Time) {
	r.Time = inSeconds(to)
	r.Seconds += int(to.Sub(from).Round(time.Second).Seconds())
}

func inSeconds(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }
