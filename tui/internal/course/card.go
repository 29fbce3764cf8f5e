package course

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"kernellab/internal/lesson"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/wording"
)

// Card draws the open step.
func (p *Player) Card(t *look.Theme, size image.Point) []string {
	step := p.Step()
	box := look.Box{
		Role: look.Accent, Title: fmt.Sprintf("%s: %s", cardKind(step.Kind), step.Title),
		Remark: t.Paint(look.Muted, fmt.Sprintf("lesson %d, step %d/%d", slices.Index(p.course.Lessons, p.lesson)+1, p.at+1, len(p.lesson.Steps))),
	}
	if size.X < 70 {
		box.Remark = t.Paint(look.Muted, fmt.Sprintf("%d/%d", p.at+1, len(p.lesson.Steps)))
	}
	if strings.Contains(step.Title, ":") {
		box.Title = step.Title // it says what it is already
	}
	if p.Progress().Progress[p.lesson.ID][step.ID].Done && (p.mark == nil || !p.mark.right) && !p.solved {
		box.Remark = t.Paint(look.Good, "✓ ") + box.Remark
	}
	lines, chosen := p.cardLines(t, size.X-4, size.Y-2)
	if p.answering() {
		p.scroll = max(chosen-(size.Y-2), 0)
	}
	if box.Lines, box.Footer = t.Scrolled(lines, &p.scroll, size.Y-2, "space"); box.Footer == "" {
		box.Footer = t.Paint(look.Accent, p.cardAdvice())
	}
	return t.Box(box, size.X, size.Y)
}

// QuestionOpen reports whether the card asks something that the learner has not yet tried to answer.
func (p *Player) QuestionOpen() bool {
	step := p.Step()
	return step != nil && isQuestion(step) && p.Progress().Progress[p.lesson.ID][step.ID].Tries == 0
}

func isQuestion(step *lesson.Step) bool {
	return step.Kind == lesson.Choice || step.Kind == lesson.Number
}

func cardKind(kind lesson.Kind) string {
	switch kind {
	case lesson.Task:
		return "Task"
	case lesson.Choice, lesson.Number:
		return "Question"
	case lesson.Recall:
		return "Recall"
	}
	return "Look"
}

// cardAdvice says what to press next.
func (p *Player) cardAdvice() string {
	switch kind := p.Step().Kind; {
	case p.answering():
		return "↑↓ or a digit, then enter"
	case kind == lesson.Task && !p.passed:
		return "checks itself as you go"
	case p.mark != nil && !p.mark.right:
		return "a tries again"
	case p.mark == nil && isQuestion(p.Step()):
		return "a answers"
	}
	return "n goes on"
}

// cardLines returns the card's text, with the latest news first, and the line after the chosen answer.
func (p *Player) cardLines(t *look.Theme, w, rows int) (lines []string, chosen int) {
	r := p.openCard()
	if err := p.slot.Err; r == nil && err != nil {
		return t.Wrap(look.Bad, wording.Error(err), w), 0
	} else if r == nil {
		return []string{t.Paint(look.Muted, "Working out the figures…")}, 0
	}
	var parts [][]string
	switch hints := r.card.Hints; {
	case p.mark != nil && p.mark.right:
		return t.Hang(t.Paint(look.Good, "✓ Right. "), look.Plain, p.mark.reason, w), 0
	case p.mark != nil:
		return t.Hang(t.Paint(look.Bad, "✗ Not quite. "), look.Plain, p.mark.reason, w), 0
	case p.passed:
		return t.Hang(t.Paint(look.Good, "✓ Solved. "), look.Plain, r.card.After, w), 0
	case p.hints > 0 && !p.answering():
		at := (p.hints - 1) % len(hints)
		parts = append(parts, t.Hang(t.Paint(look.Warn, fmt.Sprintf("Hint %d/%d: ", at+1, len(hints))), look.Plain, hints[at], w))
	}
	text, goals := t.Wrap(look.Plain, r.card.Text, w), p.goals(t, r, w)
	if parts != nil {
		parts = append(parts, goals, text)
	} else {
		parts = append(parts, text, goals)
	}
	choices, chosen := p.choices(t, r.card.Choices, w, rows-len(text))
	parts = slices.DeleteFunc(append(parts, choices), func(part []string) bool { return len(part) == 0 })
	airy := len(slices.Concat(parts...))+len(parts)-1 <= rows
	for i, part := range parts {
		if i > 0 && airy {
			lines = append(lines, "")
		}
		lines = append(lines, part...)
	}
	return lines, len(lines) - len(choices) + chosen
}

func (p *Player) goals(t *look.Theme, r *cardResult, w int) []string {
	if r.outcome == nil {
		return nil
	}
	var goals []string
	for _, c := range r.outcome.Conditions {
		if c.Met {
			goals = append(goals, t.Paint(look.Good, "✓ "+c.Text))
		} else {
			goals = append(goals, t.Paint(look.Warn, "○ "+c.Text))
		}
	}
	return t.Flow(goals, "   ", w)
}

// choices lists the answers a line each, or runs them on where the rows are too few.
func (p *Player) choices(t *look.Theme, choices []string, w, rows int) (lines []string, chosen int) {
	var entries []string
	for i, choice := range choices {
		role, lead := look.Plain, " "
		if p.answering() && i == p.choice {
			role, lead = look.Accent, "▸"
		}
		lead = t.Paint(look.Accent, fmt.Sprintf("%s%d ", lead, i+1))
		entries, lines = append(entries, lead+t.Paint(role, choice)), append(lines, t.Hang(lead, role, choice, w)...)
		if i == p.choice {
			chosen = len(lines)
		}
	}
	if len(lines) == len(choices) && len(lines) > rows && len(t.Flow(entries, "  ", w)) <= rows {
		lines = t.Flow(entries, "  ", w)
		return lines, len(lines)
	}
	return lines, chosen
}

// scrollCard turns a page, and returns to the top from the last.
func (p *Player) scrollCard() {
	size := p.host.CardSize()
	lines, _ := p.cardLines(p.host.Scene().Theme, size.X-4, size.Y-2)
	if rows := size.Y - 2; p.scroll+rows >= len(lines) {
		p.scroll = 0
	} else {
		p.scroll += rows - 1
	}
}

// CardHeight returns the rows that the open step's card needs in w columns.
func (p *Player) CardHeight(t *look.Theme, w int) int {
	const unlimited = 1000
	lines, _ := p.cardLines(t, w-4, unlimited)
	return len(slices.DeleteFunc(lines, func(line string) bool { return line == "" })) + 2
}
