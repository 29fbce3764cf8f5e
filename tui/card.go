package tui

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"kernellab/internal/lesson"
	"kernellab/tui/internal/look"
)

// cardShown reports whether a lesson's card is on the screen. The course's own list, and a file's preview, need the room.
func (l *lab) cardShown() bool {
	_, listing := l.pane().(lessonsPane)
	return l.school.lesson != nil && l.opener == nil && !listing
}

func (l *lab) card(size image.Point) []string {
	t, s := l.theme, l.school
	step := s.step()
	box := look.Box{
		Role: look.Accent, Title: fmt.Sprintf("%s: %s", cardKind(step.Kind), step.Title),
		Remark: t.Paint(look.Muted, fmt.Sprintf("lesson %d, step %d/%d", slices.Index(s.course.Lessons, s.lesson)+1, s.at+1, len(s.lesson.Steps))),
	}
	if size.X < 70 {
		box.Remark = t.Paint(look.Muted, fmt.Sprintf("%d/%d", s.at+1, len(s.lesson.Steps)))
	}
	if strings.Contains(step.Title, ":") {
		box.Title = step.Title // it says what it is already
	}
	if s.progress.Progress[s.lesson.ID][step.ID].Done && (s.mark == nil || !s.mark.right) && !s.solved {
		box.Remark = t.Paint(look.Good, "✓ ") + box.Remark
	}
	lines, chosen := l.cardLines(size.X-4, size.Y-2)
	if l.mode == answerMode {
		l.school.scroll = max(chosen-(size.Y-2), 0)
	}
	if box.Lines, box.Footer = scrolled(t, lines, &l.school.scroll, size.Y-2, "space"); box.Footer == "" {
		box.Footer = t.Paint(look.Accent, l.cardAdvice())
	}
	return t.Box(box, size.X, size.Y)
}

// questionOpen reports whether the card asks something that the learner has not yet tried to answer.
func (l *lab) questionOpen() bool {
	step := l.school.step()
	return l.cardShown() && isQuestion(step) && l.school.progress.Progress[l.school.lesson.ID][step.ID].Tries == 0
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
func (l *lab) cardAdvice() string {
	switch s, kind := l.school, l.school.step().Kind; {
	case l.mode == answerMode:
		return "↑↓ or a digit, then enter"
	case kind == lesson.Task && !s.passed:
		return "checks itself as you go"
	case s.mark != nil && !s.mark.right:
		return "a tries again"
	case s.mark == nil && isQuestion(s.step()):
		return "a answers"
	}
	return "n goes on"
}

// scrollCard turns a page, and returns to the top from the last.
func (l *lab) scrollCard() {
	size := l.layout().card.Size()
	lines, _ := l.cardLines(size.X-4, size.Y-2)
	if rows := size.Y - 2; l.school.scroll+rows >= len(lines) {
		l.school.scroll = 0
	} else {
		l.school.scroll += rows - 1
	}
}

// cardLines returns the card's text, with the latest news first, and the line after the chosen answer.
func (l *lab) cardLines(w, rows int) (lines []string, chosen int) {
	t, s, r := l.theme, l.school, l.openCard()
	if err := l.jobs.slot(cardSlot).err; r == nil && err != nil {
		return t.Wrap(look.Bad, sentence(err.Error()), w), 0
	} else if r == nil {
		return []string{t.Paint(look.Muted, "Working out the figures…")}, 0
	}
	var parts [][]string
	switch hints := r.card.Hints; {
	case s.mark != nil && s.mark.right:
		return t.Hang(t.Paint(look.Good, "✓ Right. "), look.Plain, s.mark.reason, w), 0
	case s.mark != nil:
		return t.Hang(t.Paint(look.Bad, "✗ Not quite. "), look.Plain, s.mark.reason, w), 0
	case s.passed:
		return t.Hang(t.Paint(look.Good, "✓ Solved. "), look.Plain, r.card.After, w), 0
	case s.hints > 0 && l.mode != answerMode:
		at := (s.hints - 1) % len(hints)
		parts = append(parts, t.Hang(t.Paint(look.Warn, fmt.Sprintf("Hint %d/%d: ", at+1, len(hints))), look.Plain, hints[at], w))
	}
	text, goals := t.Wrap(look.Plain, r.card.Text, w), l.goals(r, w)
	if parts != nil {
		parts = append(parts, goals, text)
	} else {
		parts = append(parts, text, goals)
	}
	choices, chosen := l.choices(r.card.Choices, w, rows-len(text))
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

func (l *lab) goals(r *cardResult, w int) []string {
	if r.outcome == nil {
		return nil
	}
	var goals []string
	for _, c := range r.outcome.Conditions {
		if c.Met {
			goals = append(goals, l.theme.Paint(look.Good, "✓ "+c.Text))
		} else {
			goals = append(goals, l.theme.Paint(look.Warn, "○ "+c.Text))
		}
	}
	return l.theme.Flow(goals, "   ", w)
}

// choices lists the answers a line each, or runs them on where the rows are too few.
func (l *lab) choices(choices []string, w, rows int) (lines []string, chosen int) {
	t := l.theme
	var entries []string
	for i, choice := range choices {
		role, lead := look.Plain, " "
		if l.mode == answerMode && i == l.school.choice {
			role, lead = look.Accent, "▸"
		}
		lead = t.Paint(look.Accent, fmt.Sprintf("%s%d ", lead, i+1))
		entries, lines = append(entries, lead+t.Paint(role, choice)), append(lines, t.Hang(lead, role, choice, w)...)
		if i == l.school.choice {
			chosen = len(lines)
		}
	}
	if len(lines) == len(choices) && len(lines) > rows && len(t.Flow(entries, "  ", w)) <= rows {
		lines = t.Flow(entries, "  ", w)
		return lines, len(lines)
	}
	return lines, chosen
}
