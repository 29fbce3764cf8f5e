package course

import (
	"errors"

	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/wording"
)

const answerMode = "answer"

func (p *Player) choosing() bool { return p.host.Mode() == answerMode }

// asking reports whether the card waits for a choice or a number.
func (p *Player) asking() bool { return p.lesson != nil && p.Step().Judged() && !p.settled }

// QuestionOpen reports whether the card asks something that the picture must not give away yet.
func (p *Player) QuestionOpen() bool { return p.asking() && !p.outcomeShown() }

// outcomeShown is true after any choice, but only after the right number, which the learner could else read off.
func (p *Player) outcomeShown() bool {
	return !p.sealed() && (p.settled || p.answer != nil && p.Step().Question() != lesson.Number)
}

// checkAnswerable says why the step takes no answer now. The clock is read afresh, since typing takes time.
func (p *Player) checkAnswerable() error {
	p.now = p.clock()
	view, step := p.View(), p.Step()
	switch {
	case view.Closed(step.Lesson):
		return errors.New("this lesson is closed: it was due " + lesson.FormatDate(view.Due(step.Lesson)))
	case p.sealed() && step.Kind != lesson.Task && p.mark().Seen:
		return errors.New("you have seen the outcome of your answer, so it stands")
	}
	return nil
}

func (p *Player) beginAnswer() error {
	if err := p.checkAnswerable(); err != nil {
		return err
	}
	p.scroll = 0
	switch p.Step().Question() {
	case lesson.Choice:
		p.host.SetMode(answerMode)
	case lesson.Number:
		return p.beginNumber("")
	default:
		p.beginWriting()
	}
	return nil
}

func (p *Player) beginNumber(typed string) error {
	if err := p.checkAnswerable(); err != nil {
		return err
	}
	label := "your answer"
	if r := p.openCard(); r != nil {
		label += " (" + r.card.Precision + ")"
	}
	p.host.AskAfter(label, typed, p.submitAnswer)
	return nil
}

// submitAnswer shows the mark only once the answer is saved.
func (p *Player) submitAnswer(typed string) error {
	r := p.openCard()
	if r == nil {
		return errors.New("the question is still being prepared")
	}
	if err := p.checkAnswerable(); err != nil {
		return err
	}
	answer, err := r.card.Judge(typed)
	if err != nil {
		return err
	}
	p.host.SetMode("")
	step, now := r.step, p.now
	answer.Seen = !p.sealed()
	madeUp := answer.Right && p.reviewing() && p.answer == nil
	p.saving++
	p.save(func(r *store.Record) {
		r.RightLater = r.RightLater || madeUp
		if countsAsTry(step, *r, answer) {
			r.Add(answer, now)
		}
	}, func() { p.showMark(answer) })
	return nil
}

// countsAsTry goes by the record on disk, which another window may have changed.
func countsAsTry(step *lesson.Step, r store.Record, answer store.Answer) bool {
	m := marks.Of(step, r, marks.Entry{})
	switch {
	case step.Kind == lesson.Task:
		return m.Version == 0 && !r.Done // the outcome is known after the first prediction
	case !answer.Seen:
		return !m.Seen
	}
	return !m.Right // later answers are a look at the other reasons
}

func (p *Player) showMark(answer store.Answer) {
	p.saving = max(p.saving-1, 0)
	p.hintShown, p.dismissed, p.scroll = false, false, toLatest
	switch {
	case p.onTask() && p.settled: // the first prediction stands
	case p.onTask():
		p.answer, p.settled = &answer, true
	case answer.Seen:
		p.reveal(answer, answer.Right)
	}
}

// reveal puts an answer's verdict on the card, and its outcome in the picture if that may be seen now.
func (p *Player) reveal(answer store.Answer, settled bool) {
	shown := p.outcomeShown()
	p.answer, p.settled = &answer, p.settled || settled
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

// Advance reads the clock, and shows or hides a graded answer's verdict by it. One frame is drawn for one time.
// A question without an answer stays secret, so that an extension is still of use.
func (p *Player) Advance() {
	p.measured = measure{}
	p.now = p.clock()
	if p.lesson == nil || p.onTask() || !p.Step().Lesson.Graded {
		return
	}
	if p.sealed() {
		p.answer, p.settled = nil, false
		return
	}
	if m := p.mark(); p.answer == nil && m.Version > 0 && p.closed() && p.cardShown() {
		if !p.record().Latest().Seen {
			p.saving++ // the verdict waits until it is on disk that it was seen
			p.save((*store.Record).See, func() { p.saving = max(p.saving-1, 0) })
		}
		if p.saving == 0 {
			p.reveal(m.Answer, true)
		}
	}
}
