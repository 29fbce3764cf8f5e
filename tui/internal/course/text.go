package course

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kernellab/internal/base/plain"
	"kernellab/internal/lesson"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/wording"
)

// feedbackShown reports whether the card says how an answer or a task went.
func (p *Player) feedbackShown() bool {
	switch {
	case p.dismissed || p.hintShown:
		return false
	case p.onTask():
		return p.passing()
	}
	return p.answer != ""
}

// cardLines returns the card's text, and the first line of the hint, the feedback or the chosen answer.
func (p *Player) cardLines(t *look.Theme, w int) (lines []string, latest int) {
	r := p.openCard()
	switch err := p.slot.Err; {
	case r == nil && err != nil:
		lines = t.Wrap(look.Plain, p.Step().Outline(), w)
		return append(lines, t.Wrap(look.Warn, wording.Error(err), w)...), len(lines)
	case r == nil:
		return []string{t.Paint(look.Muted, "Working out the figures…")}, 0
	case p.onTask() && !p.asking():
		lines = p.taskLines(t, r, w)
	case r.step.Judged():
		lines, latest = p.questionLines(t, r.card, w)
	case r.step.Kind == lesson.Written:
		lines = p.writtenLines(t, r.card, w)
	default:
		lines = p.wrapped.of(t, "", look.Plain, r.card.Text, w)
	}
	if hints := r.card.Hints; p.hintShown {
		at := (p.hints - 1) % len(hints)
		latest = len(lines)
		lines = append(lines, labelled(t, look.Warn, fmt.Sprintf("Hint %d/%d:", at+1, len(hints)), hints[at], w)...)
	}
	return lines, latest
}

// labelled wraps text after a painted label. The later lines take the whole width, since rows are scarce.
func labelled(t *look.Theme, role look.Role, label, text string, w int) []string {
	lines := t.Wrap(look.Plain, label+" "+text, w)
	if rest, found := strings.CutPrefix(ansi.Strip(lines[0]), t.Text(label)); found {
		lines[0] = t.Paint(role, label) + t.Paint(look.Plain, rest)
	}
	return lines
}

func (p *Player) taskLines(t *look.Theme, r *cardResult, w int) []string {
	if !p.feedbackShown() {
		lines := append(p.wrapped.of(t, "", look.Plain, r.card.Text, w), goalLines(t, r.outcome, w)...)
		if p.host.Offered() && !p.record().Done {
			lines = append(lines, t.Wrap(look.Warn, "○ change something yourself: this is the teacher's experiment", w)...)
		}
		return lines
	}
	lines := labelled(t, look.Good, "✓ Solved.", r.outcome.After, w)
	answer := p.answerOn(r.card)
	switch right, reason, err := r.card.Judge(answer); {
	case err != nil: // no prediction was asked for
	case right:
		lines = append(lines, labelled(t, look.Good, "✓ As you predicted.", reason, w)...)
	default:
		lines = append(lines, labelled(t, look.Bad, "✗ You predicted “"+answerText(r.card, answer)+"”.", reason, w)...)
	}
	return lines
}

// answerOn returns the latest answer as c takes it. A choice is found by its text, since a new course may have moved it.
func (p *Player) answerOn(c *lesson.Card) string {
	if p.chosen == "" || p.answer == "" {
		return p.answer
	}
	return strconv.Itoa(slices.Index(c.Choices, p.chosen) + 1)
}

func answerText(c *lesson.Card, answer string) string {
	if number, err := strconv.Atoi(answer); err == nil && c.Choices != nil {
		return c.Choices[number-1]
	}
	return answer
}

func goalLines(t *look.Theme, outcome *lesson.Outcome, w int) []string {
	if outcome == nil {
		return []string{""} // keeps their row until they are known
	}
	var goals []string
	for _, c := range outcome.Conditions {
		if c.Met {
			goals = append(goals, t.Paint(look.Good, "✓ "+c.Text))
		} else {
			goals = append(goals, t.Paint(look.Warn, "○ "+c.Text))
		}
	}
	return t.Flow(goals, "   ", w)
}

func (p *Player) writtenLines(t *look.Theme, c *lesson.Card, w int) []string {
	lines := p.wrapped.of(t, "", look.Plain, c.Text, w)
	if text := p.record().Answer; text != "" {
		lines = append(lines, labelled(t, look.Accent, "You wrote:", plain.Line(text), w)...)
	}
	if p.feedbackShown() {
		lines = append(lines, labelled(t, look.Good, "✓ Saved.", c.After, w)...)
	}
	return lines
}

func (p *Player) questionLines(t *look.Theme, c *lesson.Card, w int) (lines []string, latest int) {
	lines = p.wrapped.of(t, "", look.Plain, cmp.Or(c.Prediction, c.Text), w)
	answer := p.answerOn(c)
	right, reason, err := c.Judge(answer)
	if err != nil || !p.feedbackShown() || p.choosing() {
		choices, chosen := p.choiceLines(t, c.Choices, "", w)
		return append(lines, choices...), len(lines) + chosen
	}
	if right {
		return append(lines, labelled(t, look.Good, "✓ Right.", "“"+answerText(c, answer)+"”: "+reason, w)...), len(lines)
	}
	if c.Choices == nil {
		reason = "You typed " + answer + ". " + reason
	}
	choices, _ := p.choiceLines(t, c.Choices, answer, w)
	return slices.Concat(lines, choices, labelled(t, look.Bad, "✗ Not quite.", reason, w)), len(lines) + len(choices)
}

// choiceLines sets the answers side by side where they are short. wrong is the number of one to cross out.
func (p *Player) choiceLines(t *look.Theme, choices []string, wrong string, w int) (lines []string, chosen int) {
	if choices == nil {
		return nil, 0
	}
	var entries []string
	for i, choice := range choices {
		number := strconv.Itoa(i + 1)
		role, lead := look.Plain, t.Paint(look.Accent, " "+number+") ")
		if p.choosing() && i == p.choice {
			role, lead = look.Accent, t.Paint(look.Accent, "▸"+number+") ")
		} else if number == wrong {
			role, lead = look.Muted, t.Paint(look.Bad, "✗"+number+") ")
		}
		entries = append(entries, lead+t.Paint(role, choice))
		if i == p.choice {
			chosen = len(lines)
		}
		lines = append(lines, p.wrapped.of(t, lead, role, choice, w)...)
	}
	if row := strings.Join(entries, "  "); look.Width(row) <= w {
		return []string{row}, 0
	}
	if slices.ContainsFunc(entries, func(entry string) bool { return look.Width(entry) >= w/2 }) {
		return lines, chosen
	}
	lines = nil
	for pair := range slices.Chunk(entries, 2) {
		lines = append(lines, t.Fit(pair[0], w/2)+strings.Join(pair[1:], ""))
	}
	return lines, p.choice / 2
}

// wrappings keeps a card's texts as they were wrapped, since every layout asks for the card's height.
type wrappings map[wrapping][]string

type wrapping struct {
	theme *look.Theme
	lead  string
	role  look.Role
	text  string
	width int
}

func (known wrappings) of(t *look.Theme, lead string, role look.Role, text string, width int) []string {
	const most = 16
	key := wrapping{t, lead, role, text, width}
	if known[key] == nil {
		if len(known) == most {
			clear(known)
		}
		known[key] = t.Hang(lead, role, text, width)
	}
	return slices.Clone(known[key])
}
