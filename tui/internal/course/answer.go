package course

import (
	"errors"
	"strings"
	"time"

	"kernellab/internal/lesson"
	"kernellab/internal/plain"
	"kernellab/internal/store"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/wording"
)

const (
	answerMode  = "answer"
	answerLabel = "your answer"
)

func (p *Player) choosing() bool { return p.host.Mode() == answerMode }

// asking reports whether the card waits for a choice or a number.
func (p *Player) asking() bool { return p.lesson != nil && p.Step().Judged() && !p.closed }

// QuestionOpen reports whether the card asks something that the picture must not give away yet.
func (p *Player) QuestionOpen() bool { return p.asking() && !p.outcomeShown() }

// outcomeShown is true after any choice, but only after the right number, which the learner could else read off.
func (p *Player) outcomeShown() bool {
	return p.closed || p.answer != "" && p.Step().Question() != lesson.Number
}

func (p *Player) beginAnswer() {
	p.scroll = 0
	switch p.Step().Question() {
	case lesson.Choice:
		p.host.SetMode(answerMode)
	case lesson.Number:
		p.host.Ask(answerLabel, "", p.submitAnswer)
	default:
		p.host.AskAfter(answerLabel, p.record().Answer, p.submitText)
	}
}

// submitAnswer shows the mark only once the answer is saved.
func (p *Player) submitAnswer(text string) error {
	r := p.openCard()
	if r == nil {
		return errors.New("the question is still being prepared")
	}
	right, _, err := r.card.Judge(text)
	if err != nil {
		return err
	}
	p.host.SetMode("")
	isTask, madeUp := r.step.Kind == lesson.Task, right && p.reviewing() && p.answer == ""
	p.save(func(s *store.State, lessonID, stepID string) {
		if isTask {
			s.Predict(lessonID, stepID, text, right)
		} else {
			s.Answer(lessonID, stepID, text, right)
		}
		if madeUp {
			s.Review(lessonID, stepID)
		}
	}, func() { p.showMark(text, right) })
	return nil
}

func (p *Player) showMark(answer string, right bool) {
	if p.onTask() && p.closed {
		return // the first prediction stands
	}
	shown := p.outcomeShown()
	p.answer, p.closed = plain.Line(answer), p.closed || right || p.onTask()
	p.hintShown, p.dismissed, p.scroll = false, false, toLatest
	if outcome := p.outcome(); outcome != nil && !shown && p.outcomeShown() {
		if err := p.host.SetUp(*outcome); err != nil {
			p.host.Say(look.Bad, wording.Error(err))
		}
	}
}

// outcome returns the picture that settles the open question, if the learner is not to make it.
func (p *Player) outcome() *lesson.Setup {
	if step := p.Step(); step.Kind == lesson.Task && p.reviewing() {
		return &step.Solution
	}
	return p.Step().Reveal
}

func (p *Player) submitText(text string) error {
	if text = strings.TrimSpace(plain.Line(text)); text == "" {
		return errors.New("type a sentence or two, or press esc")
	}
	now := time.Now()
	p.save(func(s *store.State, lessonID, stepID string) { s.Write(lessonID, stepID, text, now) }, func() {
		p.answer, p.hintShown, p.dismissed = text, false, false
	})
	return nil
}
