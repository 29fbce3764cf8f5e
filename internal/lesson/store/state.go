package store

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Record is what a learner has done on one step. In a task, the tries and the answer are those of its prediction.
type Record struct {
	Done       bool   `json:"done,omitempty"`
	Tries      int    `json:"tries,omitempty"`
	Wrong      int    `json:"wrong,omitempty"`
	Hints      int    `json:"hints,omitempty"`
	Answer     string `json:"answer,omitempty"` // the latest
	FirstRight bool   `json:"first_right,omitempty"`
	// Choice is the text of the latest answer, if that was a choice. Its number may change with the course.
	Choice string `json:"choice,omitempty"`
	// RightLater says that a question missed at first was answered rightly when it came back.
	RightLater bool `json:"right_later,omitempty"`
	// Solution is the command line of the experiment that first solved a task.
	Solution string `json:"solution,omitempty"`
	// AfterOffer says that the learner had a teacher's experiment in a task before solving it.
	AfterOffer bool `json:"after_offer,omitempty"`
	// Time is when the learner last worked on the step, and Seconds how long it was open. Both stop once
	// it is done, unless a written answer is changed. Version 1 has neither.
	Time    time.Time `json:"time,omitzero"`
	Seconds int       `json:"seconds,omitempty"`
}

// Missed reports whether the first answer was wrong, and no later showing of the question has made up for it.
func (r Record) Missed() bool { return r.Wrong > 0 && !r.RightLater }

// State is everything that a lab resumes from.
type State struct {
	Version int `json:"version"`
	// Experiment holds the last experiment as command-line arguments.
	Experiment []string `json:"experiment,omitempty"`
	Pane       string   `json:"pane,omitempty"`
	// Offered says that the experiment is a teacher's offer, in which the learner has changed nothing.
	Offered bool `json:"offered,omitempty"`
	// Lesson and Step are the IDs of the open step. Lesson is empty when none is open.
	Lesson string `json:"lesson,omitempty"`
	Step   string `json:"step,omitempty"`
	// Progress is indexed by lesson ID, then step ID.
	Progress map[string]map[string]Record `json:"progress,omitempty"`
	Updated  time.Time                    `json:"updated,omitzero"`
	// Notice is set by an Update that had to set a damaged file aside. It is not saved.
	Notice string `json:"-"`
}

// Reply is one answer to a question.
type Reply struct {
	Answer string // a choice's number from 1, or a typed number
	Choice string // the choice's text
	Right  bool
}

// Answer records an answer to a question. Once the step is done, further answers are
// a look at the other reasons, and do not count as tries.
func (s *State) Answer(lesson, step string, reply Reply) {
	s.edit(lesson, step, func(r *Record) {
		if r.Done {
			return
		}
		r.FirstRight = reply.Right && r.Tries == 0
		r.Done, r.Answer, r.Choice = reply.Right, reply.Answer, reply.Choice
		r.Tries++
		if !reply.Right {
			r.Wrong++
		}
	})
}

// Predict records the prediction that a task asks for. Only the first counts, as the outcome is known after it.
func (s *State) Predict(lesson, step string, reply Reply) {
	s.edit(lesson, step, func(r *Record) {
		if r.Done || r.Tries > 0 {
			return
		}
		r.Tries, r.Answer, r.Choice, r.FirstRight = 1, reply.Answer, reply.Choice, reply.Right
		if !reply.Right {
			r.Wrong = 1
		}
	})
}

// Solve marks a task as done, and keeps the first solution.
func (s *State) Solve(lesson, step, solution string) {
	s.edit(lesson, step, func(r *Record) {
		r.Done, r.Solution = true, cmp.Or(r.Solution, solution)
	})
}

// TakeOffer records that the learner has a teacher's experiment in a task, unless that is solved already.
func (s *State) TakeOffer(lesson, step string) {
	s.edit(lesson, step, func(r *Record) { r.AfterOffer = r.AfterOffer || !r.Done })
}

// Write records a written answer, in place of any earlier one.
func (s *State) Write(lesson, step, text string, now time.Time) {
	s.edit(lesson, step, func(r *Record) {
		r.Done, r.Answer, r.Time = true, text, inSeconds(now)
		r.Tries++
	})
}

// Review records that a missed question came back, and was answered rightly.
func (s *State) Review(lesson, step string) {
	s.edit(lesson, step, func(r *Record) { r.RightLater = true })
}

// Work records that a step which is not done yet has been open from one time to another.
func (s *State) Work(lesson, step string, from, to time.Time) {
	s.edit(lesson, step, func(r *Record) {
		if !r.Done {
			r.Time = inSeconds(to)
			r.Seconds += int(to.Sub(from).Round(time.Second).Seconds())
		}
	})
}

func inSeconds(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// Finish marks a text that was read as done.
func (s *State) Finish(lesson, step string) {
	s.edit(lesson, step, func(r *Record) { r.Done = true })
}

// Hint records that one more hint was shown.
func (s *State) Hint(lesson, step string) {
	s.edit(lesson, step, func(r *Record) { r.Hints++ })
}

func (s *State) edit(lesson, step string, change func(*Record)) {
	if s.Progress == nil {
		s.Progress = map[string]map[string]Record{}
	}
	if s.Progress[lesson] == nil {
		s.Progress[lesson] = map[string]Record{}
	}
	r := s.Progress[lesson][step]
	change(&r)
	s.Progress[lesson][step] = r
}

// Clone returns a copy that shares no memory with s.
func (s State) Clone() State {
	s.Experiment = slices.Clone(s.Experiment)
	s.Progress = maps.Clone(s.Progress)
	for lesson, steps := range s.Progress {
		s.Progress[lesson] = maps.Clone(steps)
	}
	return s
}
