package course

import (
	"strconv"
	"strings"

	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/keys"
)

// Bindings returns the keys that work, in any mode, while a card is shown.
func (p *Player) Bindings() []keys.Binding {
	shown := p.cardShown
	while := func(holds func() bool) func() bool { return func() bool { return shown() && holds() } }
	asks := func(kind lesson.Kind) func() bool {
		return while(func() bool { return p.asking() && p.Step().Question() == kind })
	}
	digits, numberStarts := strings.Fields("1 2 3 4 5 6 7 8 9"), strings.Fields("0 1 2 3 4 5 6 7 8 9 - + . ,")
	return []keys.Binding{
		{
			Keys: digits, Shown: "1…9", Help: "give that answer, while a question with choices is open", When: asks(lesson.Choice),
			Do: func(key int) error { return p.submitAnswer(digits[key]) },
		},
		{
			Keys: numberStarts, Shown: "0…9 - .", Help: "start typing the answer, while a question asks for a number", When: asks(lesson.Number),
			Do: func(key int) error { return p.beginNumber(numberStarts[key]) },
		},
		keys.Try("a", "answer", "answer the question, or try another answer", p.beginAnswer).Only(while(p.takesAnswer)),
		keys.Try("n", "next", "the next step", p.nextStep).Only(shown),
		keys.On("i", "hint", "a hint", p.showHint).Only(while(p.hasHint)),
		keys.Try("b", "back", "the step before", func() error { return p.goToStep(max(p.at-1, 0)) }).Only(shown),
		keys.On("esc", "", "hide the hint or the feedback", p.dismiss).Only(while(func() bool { return p.hintShown || p.feedbackShown() })),
		keys.On("space", "", "scroll the card", p.scrollCard).Only(shown),
		keys.Try("R", "", "start the step afresh", p.restartStep).Only(shown),
	}
}

func (p *Player) takesAnswer() bool {
	if p.onTask() {
		return p.asking()
	}
	return p.Step().Question() != ""
}

// hasHint is false for a task's prediction, which the task's hints would give away.
func (p *Player) hasHint() bool {
	r := p.openCard()
	return r != nil && len(r.card.Hints) > 0 && (r.step.Kind != lesson.Task || p.onTask() && !p.asking())
}

func (p *Player) showHint() {
	p.hints++
	p.hintShown, p.scroll = true, toLatest
	if !p.closed() {
		p.save(func(r *store.Record) { r.Hints++ }, nil)
	}
}

func (p *Player) dismiss() {
	if p.hintShown {
		p.hintShown = false
	} else {
		p.dismissed = true
	}
}

// AnswerBindings returns the keys of the mode in which an answer is chosen.
func (p *Player) AnswerBindings() []keys.Binding {
	choose := func(choice int) {
		if r := p.openCard(); r != nil {
			p.choice = min(max(choice, 0), len(r.card.Choices)-1)
		}
	}
	return keys.InMode(answerMode, "a", func() { p.host.SetMode("") },
		keys.Pair("up down k j", "↑↓", "choose", "choose an answer", func(direction int) { choose(p.choice + direction) }),
		keys.Binding{Keys: strings.Fields("1 2 3 4 5 6 7 8 9"), Shown: "1…9", Help: "choose it by its number", Do: func(key int) error {
			choose(key)
			return nil
		}},
		keys.Try("enter", "answer", "give that answer", func() error { return p.submitAnswer(strconv.Itoa(p.choice + 1)) }))
}
