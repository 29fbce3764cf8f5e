package course

import (
	"image"
	"strconv"
	"strings"

	"kernellab/internal/lesson"
	"kernellab/internal/store"
	"kernellab/tui/internal/keys"
)

const answerMode = "answer"

func (p *Player) answering() bool { return p.host.Mode() == answerMode }

// Bindings returns the keys that work, in any mode, while a card is shown.
func (p *Player) Bindings() []keys.Binding {
	shown := func() bool { return p.host.CardSize() != image.Point{} }
	return []keys.Binding{
		keys.On("a", "answer", "answer the question", p.beginAnswer).Only(func() bool { return shown() && isQuestion(p.Step()) }),
		keys.Try("n", "next", "the next step", p.nextStep).Only(shown),
		keys.On("i", "hint", "a hint", p.showHint).Only(func() bool { return shown() && p.openCard() != nil && len(p.openCard().card.Hints) > 0 }),
		keys.Try("b", "back", "the step before", func() error { return p.goToStep(max(p.at-1, 0)) }).Only(shown),
		keys.On("space", "", "scroll the card", p.scrollCard).Only(shown),
		keys.Try("R", "", "start the step afresh", func() error { return p.goToStep(p.at) }).Only(shown),
	}
}

func (p *Player) beginAnswer() {
	p.mark, p.scroll = nil, 0
	if p.Step().Kind == lesson.Choice {
		p.host.SetMode(answerMode)
	} else {
		p.host.Ask("your answer", "", p.submitAnswer)
	}
}

func (p *Player) showHint() {
	id, step := p.lesson.ID, p.Step()
	p.hints, p.scroll, p.mark = p.hints+1, 0, nil
	p.saver.Save(func(s *store.State) { s.Hint(id, step.ID) }, nil)
}

// AnswerBindings returns the keys of the mode in which an answer is chosen.
func (p *Player) AnswerBindings() []keys.Binding {
	choose := func(choice int) error {
		if r := p.openCard(); r != nil {
			p.choice = min(max(choice, 0), len(r.card.Choices)-1)
		}
		return nil
	}
	return keys.InMode(answerMode, "a", func() { p.host.SetMode("") },
		keys.TryPair("up down k j", "↑↓", "choose", "choose an answer", func(direction int) error { return choose(p.choice + direction) }),
		keys.Binding{Keys: strings.Fields("1 2 3 4 5 6 7 8 9"), Shown: "1…9", Help: "choose it by its number", Do: choose},
		keys.Try("enter", "answer", "give that answer", func() error { return p.submitAnswer(strconv.Itoa(p.choice + 1)) }))
}
