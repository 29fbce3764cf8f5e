// Package lesson reads courses from plain text, fills in their figures from the engine,
// judges answers, and checks tasks against a live experiment. docs/lessons.md gives the format.
package lesson

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Course is a list of lessons and their glossary. It never changes, so labs may share it.
type Course struct {
	Lessons  []*Lesson
	Glossary []Term
	// Source is the whole course as the text of one file.
	Source string
	// BuiltIn is true of the course that comes with the lab.
	BuiltIn bool

	dataFiles   []dataFile
	servedNames map[string]string // what students on a server call each data file, where that differs
}

// Term is an entry of the glossary.
type Term struct{ Name, Meaning string }

// Lesson is a list of steps, of which the last is the recall card.
type Lesson struct {
	ID, Title, Summary string
	Part               string // the title of the part of the course that starts here, if one does
	Format             int    // of its file
	Steps              []*Step

	Graded     bool      // answers can be changed until it is due, and have no verdict before that
	Opens, Due time.Time // zero for none
	Varies     bool      // each student gets a seed of their own

	at    place
	shift uint64 // what was added to the seeds, in a student's copy
}

// Kind is what a step asks of the learner.
type Kind string

// The kinds of step.
const (
	Explain Kind = "explain" // read, and look at the picture
	Task    Kind = "task"    // change the experiment until its goals hold
	Choice  Kind = "choice"  // pick one of several answers
	Number  Kind = "number"  // type a number
	Written Kind = "written" // type a short text, for the teacher to read
	Recall  Kind = "recall"  // read what to remember
)

// Step is one card of a lesson, and the state of the lab that goes with it.
type Step struct {
	Lesson       *Lesson
	ID           string
	Kind         Kind
	Title        string
	Points       float64   // earned once it is done
	Tries        int       // how many answers to its question can earn them
	StatesPoints bool      // its file has @points
	Added        time.Time // the day on which it joined its lesson, if that was not at the start
	Setup
	Drawings []Drawing
	Solution Setup  // of a task
	Reveal   *Setup // the outcome, which is shown once the question is answered; nil for no change

	at, paneAt, showAt, setAt, solutionAt, revealAt place

	text  []template // paragraphs
	hints []template

	prediction template // the question that a task asks first
	goals      []goal
	kept       []control
	rejects    []placedSetup // near misses, which must not pass
	after      template

	choices []choice

	answer       template
	within       *amount
	right, wrong template
	mistakes     []mistake
	changes      string     // the text of the lesson's @set lines so far
	keyID        string     // changes with the definition of the key
	writtenKey   *numberKey // nil if the key is computed

	ownFiles []string
}

// Question returns what the step asks: Choice, Number or Written, or nothing. A task asks for its prediction.
func (s *Step) Question() Kind {
	switch {
	case s.Kind == Choice, s.Kind == Number, s.Kind == Written:
		return s.Kind
	case s.prediction.parts == nil:
		return ""
	case s.choices != nil:
		return Choice
	}
	return Number
}

// Judged reports whether the step asks a question that has a right answer.
func (s *Step) Judged() bool { return s.Question() == Choice || s.Question() == Number }

// HasModelAnswer reports whether a written step shows a text of the teacher's after the learner's.
func (s *Step) HasModelAnswer() bool { return s.Kind == Written && s.after.parts != nil }

type choice struct {
	text, reason template
	right        bool
}

// mistake is a wrong number that the teacher foresaw.
type mistake struct{ value, reason template }

// Find returns the lesson with that ID or that number from 1, or nil.
func (c *Course) Find(name string) *Lesson {
	for i, l := range c.Lessons {
		if strings.EqualFold(name, l.ID) || name == strconv.Itoa(i+1) {
			return l
		}
	}
	return nil
}

// FindStep reads a lesson's name, or the like of "2.3" or "lift.bowl". The step is nil if only
// the lesson is named, and both are nil if the course has no such lesson or step.
func (c *Course) FindStep(name string) (*Lesson, *Step) {
	lessonName, stepName, hasStep := strings.Cut(name, ".")
	l := c.Find(lessonName)
	if l == nil || !hasStep {
		return l, nil
	}
	for i, s := range l.Steps {
		if strings.EqualFold(stepName, s.ID) || stepName == strconv.Itoa(i+1) {
			return l, s
		}
	}
	return nil, nil
}

// Number returns the like of "2.3" for a step of the course.
func (c *Course) Number(s *Step) string {
	return fmt.Sprintf("%d.%d", slices.Index(c.Lessons, s.Lesson)+1, slices.Index(s.Lesson.Steps, s)+1)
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
