// Package course plays lessons in the lab: it sets each step up, draws its card, and marks tasks and answers.
package course

import (
	"image"
	"slices"
	"time"

	"kernellab/internal/base/format"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/jobs"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/progress"
)

// Host is what a lesson can do to the lab.
type Host interface {
	pane.Host
	Mode() string
	// SetUp shows an experiment, a pane and its settings.
	SetUp(lesson.Setup) error
	// AskAfter is Ask with the start of the line typed already.
	AskAfter(label, typed string, accept func(text string) error)
	// AskText is AskAfter for a longer text. leave gets what was typed, if esc ends the prompt.
	AskText(label, typed string, accept func(text string) error, leave func(draft string))
	// Offered reports whether the experiment is a teacher's offer, in which the learner has changed nothing.
	Offered() bool
	// Reread forgets what was read from files.
	Reread()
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
	review []*lesson.Step // the missed questions, which follow the lesson's last step
	stepState
	slot    jobs.Slot[cardRequest, cardResult]
	wrapped wrappings
	drafts  map[stepKey]string // written answers that were left with esc
}

// stepKey names a step in any version of its course.
type stepKey struct{ lesson, step string }

// stepState is what has happened since the step was opened.
type stepState struct {
	at, hints, choice, scroll int
	counted                   time.Time // the time before this is in the record
	answer                    string    // the latest
	chosen                    string    // its text, if it is a choice
	closed                    bool      // the question is answered rightly, or the prediction is made
	solved, saved             bool      // the task has passed, and that is on disk
	hintShown                 bool
	dismissed                 bool // esc has hidden the feedback
}

// New returns a player with no lesson open.
func New(h Host, c *lesson.Course, saver *progress.Saver) *Player {
	p := &Player{host: h, course: c, saver: saver, wrapped: wrappings{}, drafts: map[stepKey]string{}}
	p.slot.Small = true
	return p
}

// Course returns the course.
func (p *Player) Course() *lesson.Course { return p.course }

// SetCourse replaces the course. The open step stays open, with the learner's experiment, if the new course has it.
func (p *Player) SetCourse(c *lesson.Course) {
	p.course = c
	if p.lesson == nil {
		return
	}
	lessonID, stepID := p.Place()
	l, step := c.FindStep(lessonID + "." + stepID)
	if step == nil || p.reviewing() || step.Question() != p.Step().Question() {
		p.CountTime()
		p.stepState = stepState{counted: time.Now()}
	}
	p.lesson, p.review, p.choice = l, nil, 0
	if step != nil {
		p.at = slices.Index(l.Steps, step)
		return
	}
	if p.host.Mode() == answerMode {
		p.host.SetMode("")
	}
	p.host.Say(look.Warn, "The teacher has changed the course, and this step is gone. 0 opens the course.")
}

// restartStep also reads the step's file again.
func (p *Player) restartStep() error {
	p.host.Reread()
	return p.goToStep(p.at)
}

// Progress returns what the learner has done.
func (p *Player) Progress() store.State { return p.saver.State() }

// Lesson returns the open lesson, or nil.
func (p *Player) Lesson() *lesson.Lesson { return p.lesson }

// Step returns the open step, or nil. A missed question that comes back may belong to an earlier lesson.
func (p *Player) Step() *lesson.Step {
	switch {
	case p.lesson == nil:
		return nil
	case p.reviewing():
		return p.review[p.at-len(p.lesson.Steps)]
	}
	return p.lesson.Steps[p.at]
}

// Place returns the IDs to resume from, which are empty while no lesson is open.
func (p *Player) Place() (lessonID, stepID string) {
	if p.lesson == nil {
		return "", ""
	}
	return p.lesson.ID, p.lesson.Steps[min(p.at, len(p.lesson.Steps)-1)].ID
}

func (p *Player) reviewing() bool { return p.at >= len(p.lesson.Steps) }

func (p *Player) record() store.Record { return progress.Record(p.Progress(), p.Step()) }

// OpenLesson starts at the first step that is not done.
func (p *Player) OpenLesson(l *lesson.Lesson) error {
	undone := func(s *lesson.Step) bool { return !progress.Record(p.Progress(), s).Done }
	return p.open(l, max(slices.IndexFunc(l.Steps, undone), 0))
}

// Resume reopens a step by its IDs, if the course still has its lesson.
func (p *Player) Resume(lessonID, stepID string) error {
	at := slices.IndexFunc(p.course.Lessons, func(l *lesson.Lesson) bool { return l.ID == lessonID })
	if at < 0 {
		return nil
	}
	l := p.course.Lessons[at]
	return p.open(l, max(slices.IndexFunc(l.Steps, func(s *lesson.Step) bool { return s.ID == stepID }), 0))
}

func (p *Player) goToStep(at int) error { return p.open(p.lesson, at) }

func (p *Player) open(l *lesson.Lesson, at int) error {
	p.CountTime()
	p.lesson, p.stepState = l, stepState{at: at, counted: time.Now()}
	if r := p.record(); p.onTask() && p.Step().Judged() && r.Tries > 0 && !r.Done {
		p.answer, p.chosen, p.closed = r.Answer, r.Choice, true
	}
	return p.host.SetUp(p.Step().Setup)
}

// save changes the open step's record, after adding the time spent on it. then, if given, runs once that
// is on disk, provided that the step is still open.
func (p *Player) save(change func(s *store.State, lessonID, stepID string), then func()) {
	step, from, now := p.Step(), p.counted, time.Now()
	p.counted = now
	var after func()
	if then != nil {
		after = func() {
			if p.Step() == step {
				then()
			}
		}
	}
	p.saver.Save(func(s *store.State) {
		s.Work(step.Lesson.ID, step.ID, from, now)
		change(s, step.Lesson.ID, step.ID)
	}, after)
}

// CountTime records the time spent on a step that is left before it is done.
func (p *Player) CountTime() {
	if p.lesson != nil && !p.record().Done && time.Since(p.counted) >= time.Second {
		p.save(func(*store.State, string, string) {}, nil)
	}
}

// Close ends the open lesson, if there is one.
func (p *Player) Close() {
	if p.lesson != nil {
		p.CountTime()
		p.lesson = nil
		p.host.Say(look.Muted, "The lesson is closed, and your progress kept. 0 opens the course again.")
	}
}

func (p *Player) nextStep() error {
	p.MarkTask() // the keys may not have rested yet
	open := p.lesson
	if kind := p.Step().Kind; kind == lesson.Explain || kind == lesson.Recall {
		p.save((*store.State).Finish, nil)
	}
	if p.at == len(open.Steps)-1 {
		p.review = progress.ToReview(p.Progress(), p.course, open)
	}
	if p.at+1 < len(open.Steps)+len(p.review) {
		return p.goToStep(p.at + 1)
	}
	p.lesson = nil
	p.host.ShowList()
	if standing := progress.SummaryOf(p.Progress(), open); standing.Finished {
		p.host.Say(look.Good, p.completion(open))
	} else {
		left := format.Plural(len(open.Steps)-standing.Done, "step")
		p.host.Say(look.Warn, "That was the last card. You skipped "+left+": open the lesson again to go there.")
	}
	return nil
}

// completion says so where a lesson is the last of its part, or of the course.
func (p *Player) completion(l *lesson.Lesson) string {
	switch next := slices.Index(p.course.Lessons, l) + 1; {
	case next == len(p.course.Lessons) && next > 1:
		return "Lesson complete: " + l.Title + ". That was the last lesson."
	case next < len(p.course.Lessons) && p.course.Lessons[next].Part != "":
		return "Lesson complete. That ends this part: stop here, or go on with lesson " + format.Count(next+1) + "."
	}
	return "Lesson complete: " + l.Title + "."
}
