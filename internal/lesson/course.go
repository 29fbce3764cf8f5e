// Package lesson reads courses from plain text, fills in their figures from the engine,
// judges answers, and checks tasks against a live experiment. docs/lessons.md gives the format.
package lesson

import (
	"fmt"
	"strconv"
	"strings"

	"kernellab/internal/experiment"
)

// Course is a list of lessons and their glossary. It never changes, so labs may share it.
type Course struct {
	Lessons  []*Lesson
	Glossary []Term
	// Source is the whole course as the text of one file.
	Source string
}

// Term is an entry of the glossary.
type Term struct{ Name, Meaning string }

// Lesson is a list of steps, of which the last is the recall card.
type Lesson struct {
	ID, Title, Summary string
	Steps              []*Step

	at place
}

// Kind is what a step asks of the learner.
type Kind string

// The kinds of step.
const (
	Explain Kind = "explain" // read, and look at the picture
	Task    Kind = "task"    // change the experiment until its goals hold
	Choice  Kind = "choice"  // pick one of several answers
	Number  Kind = "number"  // type a number
	Recall  Kind = "recall"  // read what to remember
)

// Step is one card of a lesson, and the state of the lab that goes with it.
type Step struct {
	ID         string
	Kind       Kind
	Title      string
	Pane       string
	Settings   map[string]string // the pane's own, and "focus" for the control under the cursor
	Experiment experiment.Experiment
	Solution   experiment.Experiment // of a task

	at, paneAt, setAt, solutionAt place

	text  []template // paragraphs
	hints []template

	goals []goal
	kept  []control
	after template

	choices []choice

	answer       template
	within       amount
	right, wrong template
	slips        []slip
}

type choice struct {
	text, reason template
	right        bool
}

// slip is a wrong number that the teacher foresaw.
type slip struct{ value, reason template }

// Find returns the lesson with that ID or that number from 1, or nil.
func (c *Course) Find(name string) *Lesson {
	for i, l := range c.Lessons {
		if strings.EqualFold(name, l.ID) || name == strconv.Itoa(i+1) {
			return l
		}
	}
	return nil
}

// Problem is a mistake in a course, and where it is.
type Problem struct {
	File    string
	Line    int
	Message string
}

func (p Problem) Error() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message) }

type place struct {
	file string
	line int
}

func (p place) problem(format string, args ...any) Problem {
	return Problem{p.file, p.line, fmt.Sprintf(format, args...)}
}
