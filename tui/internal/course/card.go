package course

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"kernellab/internal/base/format"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/tui/internal/look"
)

// The card's frame takes this much of its size.
const frameColumns, frameRows = 4, 2

// toLatest scrolls a card that does not fit to its hint or its feedback, when it is next drawn.
const toLatest = -1

// measure is a card's height. Every layout asks for it, many times for one key, so it is kept until Advance or Submit.
type measure struct {
	theme       *look.Theme
	width, rows int
}

// CardHeight returns the rows that the open step's card needs at some width.
func (p *Player) CardHeight(t *look.Theme, width int) int {
	if m := &p.measured; m.theme != t || m.width != width {
		lines, _ := p.cardLines(t, width-frameColumns)
		*m = measure{t, width, len(lines) + frameRows}
	}
	return p.measured.rows
}

// Card draws the open step.
func (p *Player) Card(t *look.Theme, size image.Point) []string {
	box := look.Box{Role: look.Accent, Title: p.cardTitle(), Remark: t.Paint(look.Muted, p.cardWorth()+p.cardPlace(size.X))}
	switch {
	case !p.mark().Done || p.feedbackShown() || p.reviewing():
	case p.Step().Lesson.Graded && p.Step().Kind != lesson.Task: // a tick would pass for a verdict
	case p.onTask() && !p.passing():
		box.Remark = t.Paint(look.Muted, "solved earlier, ") + box.Remark
	default:
		box.Remark = t.Paint(look.Good, "✓ ") + box.Remark
	}
	rows := size.Y - frameRows
	lines, latest := p.cardLines(t, size.X-frameColumns)
	if p.choosing() || p.Writing() || p.scroll == toLatest {
		p.scroll = latest
	}
	box.Lines, box.Footer = t.Scrolled(lines, &p.scroll, rows, "space")
	if box.Footer == "" || p.Writing() {
		box.Footer = t.Paint(look.Accent, p.cardAdvice())
	}
	return t.Box(box, size.X, size.Y)
}

func (p *Player) cardTitle() string {
	step, kind := p.Step(), "Look"
	switch {
	case p.reviewing():
		return "Once more: " + strings.TrimSpace(step.Title[strings.Index(step.Title, ":")+1:])
	case strings.Contains(step.Title, ":"):
		return step.Title // it says what it is already
	case step.Kind == lesson.Task && p.asking():
		kind = "Predict first"
	case step.Kind == lesson.Task:
		kind = "Task"
	case step.Kind == lesson.Written:
		kind = "In your words"
	case step.Judged():
		kind = "Question"
	case step.Kind == lesson.Recall:
		kind = "Recall"
	}
	return kind + ": " + step.Title
}

// cardWorth gives the step's points where they are news, to go before its place.
func (p *Player) cardWorth() string {
	step, m := p.Step(), p.mark()
	worth := marks.Points(step.Points) + " points, "
	if step.Points == 1 {
		worth = "1 point, "
	}
	stated := step.StatesPoints || step.Lesson.Graded && step.Points > 0
	decided := m.Entry.Points != nil || (m.Done || p.closed()) && !m.Unread && !p.sealed()
	switch {
	case p.reviewing() || !p.ShowsPoints():
	case decided && (stated || m.Points != step.Points || m.Entry.Points != nil):
		return marks.Points(m.Points) + " of " + worth
	case stated:
		return worth
	}
	return ""
}

func (p *Player) cardPlace(width int) string {
	steps := len(p.lesson.Steps)
	switch {
	case p.reviewing():
		return fmt.Sprintf("missed at %s, %d/%d", p.course.Number(p.Step()), p.at-steps+1, len(p.review))
	case width < 70:
		return fmt.Sprintf("%d/%d", p.at+1, steps)
	}
	return fmt.Sprintf("lesson %d, step %d/%d", slices.Index(p.course.Lessons, p.lesson)+1, p.at+1, steps)
}

// cardAdvice says what to press next.
func (p *Player) cardAdvice() string {
	switch step := p.Step(); {
	case p.Writing():
		return p.writingAdvice()
	case p.closed():
	case p.choosing():
		return "↑↓ or a digit, then enter"
	case p.asking():
		return p.askingAdvice()
	case p.onTask() && !p.solved:
		return "checks itself as you go"
	case step.Kind == lesson.Written && p.record().Draft != "":
		return "a goes on with your draft"
	case step.Kind == lesson.Written && !p.mark().Done:
		return "a starts your answer"
	case p.at == len(p.lesson.Steps)-1:
		if missed := p.View().ToReview(p.course, p.lesson); missed != nil {
			return "n brings back " + format.Plural(len(missed), "missed question")
		}
	}
	return "n goes on"
}

func (p *Player) writingAdvice() string {
	length := fmt.Sprintf("%d/%d", p.editor.length(), mostWritten)
	if p.ShowsPoints() && p.Step().HasModelAnswer() && !p.sealed() && !p.mark().Seen {
		return "the first answer that you save counts; " + length
	}
	return length
}

func (p *Player) askingAdvice() string {
	m, advice, precision := p.mark(), "a digit answers", ""
	if r := p.openCard(); r != nil && r.card.Precision != "" {
		precision = " (" + r.card.Precision + ")"
	}
	switch {
	case p.sealed() && m.Seen:
		return "your answer stands; n goes on"
	case p.sealed() && m.Done:
		return "you can answer again" + precision + ", or n goes on"
	case p.answer != nil:
		advice = "try again" + precision + ", or n goes on"
	case p.Step().Question() == lesson.Number:
		advice = "type a number" + precision
	}
	switch {
	case !p.ShowsPoints() || p.sealed() || p.Step().Kind == lesson.Task || p.Step().Points == 0 || m.Right:
		return advice
	case m.Left == 0:
		return advice + "; no points are left"
	case m.Left == 1:
		return advice + "; 1 try for the points"
	}
	return fmt.Sprintf("%s; %d tries for the points", advice, m.Left)
}

// scrollCard turns a page, and returns to the top from the last.
func (p *Player) scrollCard() {
	size := p.host.CardSize()
	lines, _ := p.cardLines(p.host.Scene().Theme, size.X-frameColumns)
	if rows := size.Y - frameRows; p.scroll+rows >= len(lines) {
		p.scroll = 0
	} else {
		p.scroll += rows - 1
	}
}
