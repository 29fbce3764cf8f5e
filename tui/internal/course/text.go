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
	"kernellab/internal/lesson/store"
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
	return p.answer != nil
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
		lines, latest = p.writtenLines(t, r.card, w)
	default:
		lines = p.wrapped.of(t, "", look.Plain, r.card.Text, w)
	}
	if feedback := p.mark().Entry.Feedback; feedback != "" && !p.Writing() {
		lines = append(lines, p.labelled(t, look.Accent, "Your teacher:", plain.Lines(feedback), w)...)
	}
	if dates := p.View().Dates(r.step.Lesson); dates != "" {
		lines = append(lines, p.wrapped.of(t, "", look.Muted, dates, w)...)
	}
	if hints := r.card.Hints; p.hintShown {
		at := (p.hints - 1) % len(hints)
		latest = len(lines)
		lines = append(lines, p.labelled(t, look.Warn, fmt.Sprintf("Hint %d/%d:", at+1, len(hints)), hints[at], w)...)
	}
	return lines, latest
}

// labelled wraps text after a painted label. The later lines take the whole width, since rows are scarce.
func (p *Player) labelled(t *look.Theme, role look.Role, label, text string, w int) []string {
	lines := p.wrapped.of(t, "", look.Plain, label+" "+text, w)
	if rest, found := strings.CutPrefix(ansi.Strip(lines[0]), t.Text(label)); found {
		lines[0] = t.Paint(role, label) + t.Paint(look.Plain, rest)
	}
	return lines
}

func (p *Player) taskLines(t *look.Theme, r *cardResult, w int) (lines []string) {
	switch {
	case !p.feedbackShown():
		lines = append(p.wrapped.of(t, "", look.Plain, r.card.Text, w), goalLines(t, r.outcome, w)...)
	case p.sealed():
		lines = append(p.wrapped.of(t, "", look.Plain, r.card.Text, w), goalLines(t, r.outcome, w)...)
		lines = append(lines, p.labelled(t, look.Accent, "Saved.", "The goals are met.", w)...)
	default:
		lines = append(p.labelled(t, look.Good, "✓ Solved.", r.outcome.After, w), p.predictionLines(t, r, w)...)
	}
	if p.record().ByOffer && p.mark().Entry.Points == nil {
		const text = "The teacher's offer met the goals, so this task is finished and earns no points."
		lines = append(lines, p.wrapped.of(t, "", look.Warn, text, w)...)
	}
	return lines
}

func (p *Player) predictionLines(t *look.Theme, r *cardResult, w int) []string {
	switch a := p.answer; {
	case a == nil:
		return nil
	case r.step.Right(*a):
		return p.labelled(t, look.Good, "✓ As you predicted.", r.card.Reason(*a), w)
	default:
		return p.labelled(t, look.Bad, "✗ You predicted "+quoted(*a)+".", r.card.Reason(*a), w)
	}
}

func quoted(a store.Answer) string { return "“" + plain.Line(cmp.Or(a.Choice, a.Text)) + "”" }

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

// savedLabel goes before an answer that has no verdict yet. It says "saved" only of what is on disk.
func (p *Player) savedLabel() string {
	if p.saving > 0 {
		return "Saving…"
	}
	return "Saved."
}

func (p *Player) writtenLines(t *look.Theme, c *lesson.Card, w int) (lines []string, latest int) {
	lines = p.wrapped.of(t, "", look.Plain, c.Text, w)
	if p.Writing() {
		return append(lines, p.editor.draw(t, w)...), len(lines)
	}
	r, m := p.record(), p.mark()
	if r.Answers != nil {
		lines = append(lines, p.labelled(t, look.Accent, "You wrote:", plain.Lines(r.Latest().Text), w)...)
	}
	if r.Draft != "" {
		latest = len(lines)
		lines = append(lines, p.labelled(t, look.Warn, "Your draft, not saved as an answer:", plain.Lines(r.Draft), w)...)
	}
	if p.ShowsPoints() && m.Answer.Text != r.Latest().Text {
		lines = append(lines, p.wrapped.of(t, "", look.Warn, "What you wrote before you saw the model answer is what counts.", w)...)
	}
	switch {
	case p.sealed() && r.Answers != nil && r.Draft == "":
		return append(lines, p.labelled(t, look.Accent, p.savedLabel(), "", w)...), len(lines)
	case !p.feedbackShown():
	case p.closed() && c.After != "":
		return append(lines, p.labelled(t, look.Good, "Model answer:", c.After, w)...), len(lines)
	case !p.closed():
		return append(lines, p.labelled(t, look.Good, "✓ Saved.", c.After, w)...), len(lines)
	}
	return lines, latest
}

func (p *Player) questionLines(t *look.Theme, c *lesson.Card, w int) (lines []string, latest int) {
	lines = p.wrapped.of(t, "", look.Plain, cmp.Or(c.Prediction, c.Text), w)
	if !p.feedbackShown() || p.choosing() {
		choices, chosen := p.choiceLines(t, c.Choices, -1, w)
		lines, latest = append(lines, choices...), len(lines)+chosen
		if m := p.mark(); p.sealed() && m.Version > 0 {
			lines = append(lines, p.labelled(t, look.Accent, p.savedLabel(), "Your answer is "+quoted(m.Answer)+".", w)...)
		}
		return lines, latest
	}
	answer, reason := *p.answer, c.Reason(*p.answer)
	if p.Step().Right(answer) {
		return append(lines, p.labelled(t, look.Good, "✓ Right.", quoted(answer)+": "+reason, w)...), len(lines)
	}
	if p.Step().Chosen(answer) < 0 {
		reason = "You gave " + quoted(answer) + ". " + reason
	}
	if key, err := c.Judge(c.Answer); err == nil && p.Step().Lesson.Graded && p.closed() {
		reason += " The right answer is " + quoted(key) + "."
	}
	choices, _ := p.choiceLines(t, c.Choices, p.Step().Chosen(answer), w)
	return slices.Concat(lines, choices, p.labelled(t, look.Bad, "✗ Not quite.", reason, w)), len(lines) + len(choices)
}

// choiceLines sets the answers side by side where they are short. wrong is the place of one to cross out, or −1.
func (p *Player) choiceLines(t *look.Theme, choices []string, wrong, w int) (lines []string, chosen int) {
	if choices == nil {
		return nil, 0
	}
	var entries []string
	for i, choice := range choices {
		number := strconv.Itoa(i + 1)
		role, lead := look.Plain, t.Paint(look.Accent, " "+number+") ")
		if p.choosing() && i == p.choice {
			role, lead = look.Accent, t.Paint(look.Accent, "▸"+number+") ")
		} else if i == wrong {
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

// wrappings keeps a card's texts as they were wrapped, since most keys change none of them.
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
