// Package course plays lessons in the lab: it sets each step up, draws its card, and marks tasks and answers.
package course

import (
	"image"
	"slices"
	"time"

	"kernellab/internal/base/format"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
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
	// Offer returns the teacher's offer from which the experiment was made, or nil.
	Offer() *lesson.Setup
	// Reread forgets what was read from files.
	Reread()
	// ShowList goes to the list of lessons.
	ShowList()
	// CardSize is zero while the card is hidden.
	CardSize() image.Point
}

// Player is one learner's place in a course.
type Player struct {
	host    Host
	saver   *progress.Saver
	student marks.Student // its state is the saver's
	clock   func() time.Time
	now     time.Time // as last read

	taught *lesson.Course // as the teacher wrote it
	course *lesson.Course // as this learner gets it
	lesson *lesson.Lesson // nil when none is open
	review []*lesson.Step // the missed questions, which follow the lesson's last step
	stepState
	slot    jobs.Slot[cardRequest, cardResult]
	wrapped wrappings
}

// stepState is what has happened since the step was opened.
type stepState struct {
	at, hints, choice, scroll int
	counted                   time.Time     // the time before this is in the record
	answer                    *store.Answer // the latest whose outcome the card may show
	settled                   bool          // the question needs no further answer
	saving                    int           // answers that are not on disk yet
	solved, saved             bool          // the task has passed, and that is on disk
	rejudgedBy                *lesson.Card
	measured                  measure
	editor                    *editor
	hintShown                 bool
	dismissed                 bool // esc has hidden the feedback
}

// New returns a player with no lesson open.
func New(h Host, c *lesson.Course, student marks.Student, saver *progress.Saver, clock func() time.Time) *Player {
	p := &Player{host: h, student: student, saver: saver, clock: clock, now: clock(), wrapped: wrappings{}}
	p.slot.Small = true
	p.SetCourse(c)
	return p
}

// Course returns the course as this learner gets it.
func (p *Player) Course() *lesson.Course { return p.course }

// SetEntries takes the teacher's latest marks and extensions.
func (p *Player) SetEntries(entries marks.Entries) { p.student.Entries = entries }

// SetCourse reports whether c is a new course. The open step stays open, with the learner's experiment, if c has it.
func (p *Player) SetCourse(c *lesson.Course) bool {
	if c == nil || c == p.taught {
		return false
	}
	p.taught, p.course = c, c.For(p.student.Name)
	if p.lesson == nil {
		return true
	}
	lessonID, stepID := p.Place()
	l, step := p.course.FindStep(lessonID + "." + stepID)
	if step != nil && p.View().CheckOpened(l) != nil {
		l, step = nil, nil
	}
	if step == nil || p.reviewing() || step.Question() != p.Step().Question() {
		p.Leave()
		p.stepState = stepState{counted: p.now}
		if p.choosing() {
			p.host.SetMode("")
		}
	}
	p.lesson, p.review, p.choice = l, nil, 0
	if step == nil {
		p.host.Say(look.Warn, "The teacher has changed the course, and this step is gone. 0 opens the course.")
	} else {
		p.at = slices.Index(l.Steps, step)
	}
	return true
}

// restartStep also reads the step's file again.
func (p *Player) restartStep() error {
	p.host.Reread()
	return p.goToStep(p.at)
}

// View returns what the learner has done, and may know of it.
func (p *Player) View() marks.View {
	view := marks.View{Student: p.student, Now: p.now}
	view.State = p.saver.State()
	return view
}

// ShowsPoints is false for someone who takes the built-in course alone, to whom points mean nothing.
func (p *Player) ShowsPoints() bool { return p.student.Name != "" || !p.course.BuiltIn }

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

func (p *Player) record() store.Record { return p.View().Record(p.Step()) }

func (p *Player) mark() marks.Mark { return p.View().Mark(p.Step()) }

func (p *Player) sealed() bool { return p.View().Sealed(p.Step().Lesson) }

func (p *Player) closed() bool { return p.View().Closed(p.Step().Lesson) }

func (p *Player) cardShown() bool { return p.host.CardSize() != image.Point{} }

// OpenLesson starts at the first step that is not done.
func (p *Player) OpenLesson(l *lesson.Lesson) error {
	undone := func(s *lesson.Step) bool { return !p.View().Mark(s).Done }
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

// open is the only way into a lesson.
func (p *Player) open(l *lesson.Lesson, at int) error {
	p.now = p.clock()
	if err := p.View().CheckOpened(l); err != nil {
		return err
	}
	p.Leave()
	p.lesson, p.stepState = l, stepState{at: at, counted: p.now}
	if r := p.record(); p.onTask() && p.Step().Judged() {
		// A solved task asks again for practice, but not where no answer is taken.
		p.settled = p.closed() || r.Answers != nil && (!r.Done || l.Graded)
		if p.settled && r.Answers != nil {
			p.answer = new(r.Latest())
		}
	}
	return p.host.SetUp(p.Step().Setup)
}

// editRecord makes a change to the open step's record into a change to the progress.
func (p *Player) editRecord(change func(*store.Record)) func(*store.State) {
	step := p.Step()
	return func(s *store.State) { s.Progress.Edit(step.Lesson.ID, step.ID, change) }
}

// save changes the open step's record, after adding the time spent on it. then, if given, runs once that
// is on disk, provided that the step is still open.
func (p *Player) save(change func(*store.Record), then func()) {
	step, from, now := p.Step(), p.counted, p.clock()
	counts := !p.mark().Done && !p.closed()
	p.counted = now
	var after func()
	if then != nil {
		after = func() {
			if open := p.Step(); open != nil && open.ID == step.ID && open.Lesson.ID == step.Lesson.ID {
				then()
			}
		}
	}
	p.saver.Save(p.editRecord(func(r *store.Record) {
		if counts {
			r.Work(from, now)
		}
		change(r)
	}), after)
}

// Leave saves a draft, and the time spent on a step that is left before it is done.
func (p *Player) Leave() {
	if p.lesson == nil {
		return
	}
	p.stopWriting()
	if !p.mark().Done && !p.closed() && p.clock().Sub(p.counted) >= time.Second {
		p.save(func(*store.Record) {}, nil)
	}
}

// Close ends the open lesson, if there is one.
func (p *Player) Close() {
	if p.lesson != nil {
		p.Leave()
		p.lesson = nil
		p.host.Say(look.Muted, "The lesson is closed, and your progress kept. 0 opens the course again.")
	}
}

func (p *Player) nextStep() error {
	p.now = p.clock()
	p.MarkTask() // the keys may not have rested yet
	open := p.lesson
	if kind := p.Step().Kind; (kind == lesson.Explain || kind == lesson.Recall) && !p.closed() {
		p.save(func(r *store.Record) { r.Done = true }, nil)
	}
	view := p.View()
	if p.at == len(open.Steps)-1 {
		p.review = view.ToReview(p.course, open)
	}
	if p.at+1 < len(open.Steps)+len(p.review) {
		return p.goToStep(p.at + 1)
	}
	p.lesson = nil
	p.host.ShowList()
	switch {
	case view.Closed(open):
		p.host.Say(look.Muted, "That was the last card.")
	case !view.Finished(open):
		left := format.Plural(len(open.Steps)-view.Total(open).Done, "step")
		p.host.Say(look.Warn, "That was the last card. You skipped "+left+": open the lesson again to go there.")
	case view.Sealed(open):
		p.host.Say(look.Good, "Lesson complete, and all is handed in. You can change your answers until it is due.")
	default:
		p.host.Say(look.Good, p.completion(open))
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
