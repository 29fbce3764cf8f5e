// Package course plays lessons in the lab: it sets each step up, draws its card, and marks tasks and answers.
package course

import (
	"image"
	"slices"

	"kernellab/internal/format"
	"kernellab/internal/lesson"
	"kernellab/internal/store"
	"kernellab/tui/internal/jobs"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/progress"
)

// Host is what a lesson can do to the lab.
type Host interface {
	pane.Host
	Mode() string
	// SetUp shows a step's experiment, pane and settings.
	SetUp(*lesson.Step) error
	// ShowList goes to the list of lessons.
	ShowList()
	// CardSize is zero while the card is hidden.
	CardSize() image.Point
}

// Player is one learner's place in a course.
type Player struct {
	host   Host
	saver  *progress.Saver
	course *lesson.Course
	lesson *lesson.Lesson // nil when none is open
	stepState
	slot jobs.Slot[cardRequest, cardResult]
}

// stepState is what has happened since the step was opened.
type stepState struct {
	at, hints, choice, scroll int
	solved, passed            bool // the task, as the engine sees it and as saved
	mark                      *mark
}

// New returns a player with no lesson open.
func New(h Host, c *lesson.Course, saver *progress.Saver) *Player {
	return &Player{host: h, course: c, saver: saver}
}

// Course returns the course.
func (p *Player) Course() *lesson.Course { return p.course }

// Progress returns what the learner has done.
func (p *Player) Progress() store.State { return p.saver.State() }

// Lesson returns the open lesson, or nil.
func (p *Player) Lesson() *lesson.Lesson { return p.lesson }

// Step returns the open step, or nil.
func (p *Player) Step() *lesson.Step {
	if p.lesson == nil {
		return nil
	}
	return p.lesson.Steps[p.at]
}

// OpenLesson starts at the first step that is not done.
func (p *Player) OpenLesson(l *lesson.Lesson) error {
	p.lesson = l
	return p.goToStep(max(slices.IndexFunc(l.Steps, func(s *lesson.Step) bool { return !p.Progress().Progress[l.ID][s.ID].Done }), 0))
}

// Resume reopens a step by its IDs, if the course still has its lesson.
func (p *Player) Resume(lessonID, stepID string) error {
	at := slices.IndexFunc(p.course.Lessons, func(l *lesson.Lesson) bool { return l.ID == lessonID })
	if at < 0 {
		return nil
	}
	p.lesson = p.course.Lessons[at]
	return p.goToStep(max(slices.IndexFunc(p.lesson.Steps, func(s *lesson.Step) bool { return s.ID == stepID }), 0))
}

func (p *Player) goToStep(at int) error {
	p.stepState = stepState{at: at}
	return p.host.SetUp(p.Step())
}

// Close ends the open lesson, if there is one.
func (p *Player) Close() {
	if p.lesson != nil {
		p.lesson = nil
		p.host.Say(look.Muted, "The lesson is closed, and your progress kept. 0 opens the course again.")
	}
}

func (p *Player) nextStep() error {
	open, step := p.lesson, p.Step()
	if step.Kind == lesson.Explain || step.Kind == lesson.Recall {
		p.saver.Save(func(s *store.State) { s.Finish(open.ID, step.ID) }, nil)
	}
	if p.at+1 < len(open.Steps) {
		return p.goToStep(p.at + 1)
	}
	p.lesson = nil
	p.host.ShowList()
	if left := len(open.Steps) - progress.StepsDone(p.Progress(), open); left > 0 {
		p.host.Say(look.Warn, "That was the last card. You skipped "+format.Plural(left, "step")+": open the lesson again to go there.")
	} else {
		p.host.Say(look.Good, "Lesson complete: "+open.Title+".")
	}
	return nil
}
