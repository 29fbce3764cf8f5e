package tui

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"kernellab/internal/classroom"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/store"
	"kernellab/tui/internal/look"
)

const (
	cardSlot   = "card"
	answerMode = "answer"
)

// school is the learner's place in the course and in the class.
type school struct {
	course   *lesson.Course
	progress store.State
	lesson   *lesson.Lesson // nil when none is open
	visit

	seat  *classroom.Seat
	offer *classroom.Offer // not yet taken or dismissed
	heard int              // the serial of the last offer
	roll  []classroom.Student
}

// visit is what has happened since the step was opened.
type visit struct {
	at, hints, choice, scroll int
	solved, passed            bool // the task, as the engine sees it and as saved
	mark                      *mark
}

// mark is the judgement of an answer.
type mark struct {
	right  bool
	reason string
}

func (s school) step() *lesson.Step {
	if s.lesson == nil {
		return nil
	}
	return s.lesson.Steps[s.at]
}

func stepsDone(progress store.State, l *lesson.Lesson) (done int) {
	for _, step := range l.Steps {
		if progress.Progress[l.ID][step.ID].Done {
			done++
		}
	}
	return done
}

// openLesson starts at the first step that is not done.
func (l *lab) openLesson(chosen *lesson.Lesson) {
	l.school.lesson = chosen
	l.goToStep(max(slices.IndexFunc(chosen.Steps, func(s *lesson.Step) bool { return !l.school.progress.Progress[chosen.ID][s.ID].Done }), 0))
}

// resume reopens the saved step, and keeps the experiment as the learner left it.
func (l *lab) resume(saved store.State) {
	at := slices.IndexFunc(l.school.course.Lessons, func(c *lesson.Lesson) bool { return c.ID == saved.Lesson })
	if at < 0 {
		return
	}
	e, found := l.exp, l.school.course.Lessons[at]
	l.school.lesson = found
	l.goToStep(max(slices.IndexFunc(found.Steps, func(s *lesson.Step) bool { return s.ID == saved.Step }), 0))
	l.exp = e
}

func (l *lab) goToStep(at int) {
	l.school.visit = visit{at: at}
	step := l.school.step()
	l.remember(true)
	l.state = state{exp: step.Experiment}
	l.complain(l.setView(step.Pane, step.Settings))
}

func (l *lab) closeLesson() {
	l.school.lesson = nil
	l.say(look.Muted, "The lesson is closed, and your progress kept. 0 opens the course again.")
}

func (l *lab) nextStep() {
	open, step := l.school.lesson, l.school.step()
	if step.Kind == lesson.Explain || step.Kind == lesson.Recall {
		l.save(func(s *store.State) { s.Finish(open.ID, step.ID) }, nil)
	}
	if l.school.at+1 < len(open.Steps) {
		l.goToStep(l.school.at + 1)
		return
	}
	l.school.lesson = nil
	l.complain(l.setView(lessonsPane{}.name(), nil))
	if left := len(open.Steps) - stepsDone(l.school.progress, open); left > 0 {
		l.say(look.Warn, "That was the last card. You skipped "+plural(left, "step")+": open the lesson again to go there.")
	} else {
		l.say(look.Good, "Lesson complete: "+open.Title+".")
	}
}

type cardRequest struct {
	step *lesson.Step
	live experiment.Experiment // for a task
}

type cardResult struct {
	answer
	cardRequest
	card    *lesson.Card
	outcome *lesson.Outcome // nil until the task is checked
}

func (l *lab) cardRequest() request {
	switch step := l.school.step(); {
	case step == nil:
		return nil
	case step.Kind == lesson.Task:
		return cardRequest{step, l.exp}
	default:
		return cardRequest{step: step}
	}
}

func (r cardRequest) run(ctx context.Context, b *experiment.Bench, _ func(result)) (result, error) {
	card, err := experiment.Cached(ctx, b, r.step.Experiment.Source, r.step, func() (*lesson.Card, error) { return r.step.Card(ctx, b) })
	if err != nil || r.step.Kind != lesson.Task {
		return &cardResult{cardRequest: r, card: card}, err
	}
	outcome, err := r.step.Check(ctx, b, r.live)
	return &cardResult{cardRequest: r, card: card, outcome: &outcome}, err
}

// openCard returns the open step's card, once that has been computed.
func (l *lab) openCard() *cardResult {
	r, _ := l.jobs.slot(cardSlot).result.(*cardResult)
	if r == nil || r.step != l.school.step() {
		return nil
	}
	return r
}

// noticeTask records a task whose goals the learner has met.
func (l *lab) noticeTask() {
	r := l.openCard()
	if r == nil || r.outcome == nil || !r.outcome.Passed || r.live != l.exp || l.school.solved {
		return
	}
	l.school.solved = true
	id := l.school.lesson.ID
	l.save(func(s *store.State) { s.Finish(id, r.step.ID) }, func(l *lab) {
		if l.school.step() == r.step {
			l.school.passed, l.school.scroll = true, 0
		}
	})
}

// submitAnswer shows the mark only once the answer is saved.
func (l *lab) submitAnswer(text string) error {
	r := l.openCard()
	if r == nil {
		return errors.New("the question is still being prepared")
	}
	right, reason, err := r.card.Judge(text)
	if err != nil {
		return err
	}
	id := l.school.lesson.ID
	l.mode = ""
	l.save(func(s *store.State) { s.Answer(id, r.step.ID, text, right) }, func(l *lab) {
		if l.school.step() == r.step {
			l.school.mark, l.school.scroll = &mark{right, reason}, 0
		}
	})
	return nil
}

func lessonBindings() []binding {
	open := func(l *lab) bool { return l.cardShown() }
	question := func(l *lab) bool { return open(l) && isQuestion(l.school.step()) }
	return []binding{
		on("a", "answer", "answer the question", func(l *lab) {
			if l.school.mark, l.school.scroll = nil, 0; l.school.step().Kind == lesson.Choice {
				l.mode = answerMode
			} else {
				l.ask("your answer", "", (*lab).submitAnswer)
			}
		}).only(question),
		on("n", "next", "the next step", (*lab).nextStep).only(open),
		on("i", "hint", "a hint", func(l *lab) {
			id, step := l.school.lesson.ID, l.school.step()
			l.school.hints, l.school.scroll, l.school.mark = l.school.hints+1, 0, nil
			l.save(func(s *store.State) { s.Hint(id, step.ID) }, nil)
		}).only(func(l *lab) bool { return open(l) && l.openCard() != nil && len(l.openCard().card.Hints) > 0 }),
		on("b", "back", "the step before", func(l *lab) { l.goToStep(max(l.school.at-1, 0)) }).only(open),
		on("space", "", "scroll the card", (*lab).scrollCard).only(open),
		on("R", "", "start the step afresh", func(l *lab) { l.goToStep(l.school.at) }).only(open),
	}
}

func answerBindings() []binding {
	choose := func(l *lab, choice int) {
		if r := l.openCard(); r != nil {
			l.school.choice = min(max(choice, 0), len(r.card.Choices)-1)
		}
	}
	return inMode(answerMode, "a",
		pair("up down k j", "↑↓", "choose", "choose an answer", func(l *lab, direction int) { choose(l, l.school.choice+direction) }),
		binding{keys: []string{"1", "2", "3", "4", "5", "6", "7", "8", "9"}, shown: "1…9", help: "choose it by its number", do: choose},
		on("enter", "answer", "give that answer", func(l *lab) { l.complain(l.submitAnswer(strconv.Itoa(l.school.choice + 1))) }))
}
