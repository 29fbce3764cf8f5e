package course

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"kernellab/internal/base/plain"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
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
		p.host.AskText(answerLabel, cmp.Or(p.drafts[p.stepKey()], p.record().Answer), p.submitText, p.keepDraft)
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
	reply := store.Reply{Answer: text, Right: right}
	if r.card.Choices != nil {
		reply.Choice = answerText(r.card, text)
	}
	isTask, madeUp := r.step.Kind == lesson.Task, right && p.reviewing() && p.answer == ""
	p.save(func(s *store.State, lessonID, stepID string) {
		if isTask {
			s.Predict(lessonID, stepID, reply)
		} else {
			s.Answer(lessonID, stepID, reply)
		}
		if madeUp {
			s.Review(lessonID, stepID)
		}
	}, func() { p.showMark(reply) })
	return nil
}

func (p *Player) showMark(reply store.Reply) {
	if p.onTask() && p.closed {
		return // the first prediction stands
	}
	shown := p.outcomeShown()
	p.answer, p.chosen, p.closed = plain.Line(reply.Answer), reply.Choice, p.closed || reply.Right || p.onTask()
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

func (p *Player) stepKey() stepKey {
	lessonID, stepID := p.Place()
	return stepKey{lessonID, stepID}
}

func (p *Player) keepDraft(text string) {
	if p.lesson == nil {
		return // a new course took the step away
	}
	delete(p.drafts, p.stepKey())
	if strings.TrimSpace(text) != "" && text != p.record().Answer {
		p.drafts[p.stepKey()] = text
		p.host.Say(look.Warn, "Not saved yet. Press a to go on with your draft.")
	}
}

func (p *Player) submitText(text string) error {
	if text = strings.TrimSpace(plain.Line(text)); text == "" {
		return errors.New("type a sentence or two, or press esc")
	}
	delete(p.drafts, p.stepKey())
	now := time.Now()
	p.save(func(s *store.State, lessonID, stepID string) { s.Write(lessonID, stepID, text, now) }, func() {
		p.answer, p.hintShown, p.dismissed = text, false, false
	})
	return nil
}
