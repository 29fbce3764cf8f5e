package store

import (
	"maps"
	"slices"
	"time"
)

// Record is what a learner has done on one step.
type Record struct {
	Done       bool   `json:"done,omitempty"`
	Tries      int    `json:"tries,omitempty"`
	Wrong      int    `json:"wrong,omitempty"`
	Hints      int    `json:"hints,omitempty"`
	Answer     string `json:"answer,omitempty"` // the latest
	FirstRight bool   `json:"first_right,omitempty"`
}

// State is everything that a lab resumes from.
type State struct {
	Version int `json:"version"`
	// Experiment holds the last experiment as command-line arguments.
	Experiment []string `json:"experiment,omitempty"`
	Pane       string   `json:"pane,omitempty"`
	// Lesson and Step are the IDs of the open step. Lesson is empty when none is open.
	Lesson string `json:"lesson,omitempty"`
	Step   string `json:"step,omitempty"`
	// Progress is indexed by lesson ID, then step ID.
	Progress map[string]map[string]Record `json:"progress,omitempty"`
	Updated  time.Time                    `json:"updated,omitzero"`
	// Notice is set by an Update that had to set a damaged file aside. It is not saved.
	Notice string `json:"-"`
}

// Answer records an answer to a question. Once the step is done, further answers are
// a look at the other reasons, and do not count as tries.
func (s *State) Answer(lesson, step, answer string, right bool) {
	s.edit(lesson, step, func(r *Record) {
		if r.Done {
			return
		}
		r.FirstRight = right && r.Tries == 0
		r.Done, r.Answer = right, answer
		r.Tries++
		if !right {
			r.Wrong++
		}
	})
}

// Finish marks a step as done: a task that passed, or a text that was read.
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
