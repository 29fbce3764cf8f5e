package lesson

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernellab/internal/analysis"
	"kernellab/internal/base/plain"
)

// Card is a step's text with its figures filled in.
type Card struct {
	Text       string // unwrapped, with \n between paragraphs
	Prediction string // the question that a task asks first
	Hints      []string
	Choices    []string
	After      string // to show once a text is written, or a task passes with its own solution
	Answer     string // to a question, as Judge takes it

	question Kind
	reasons  []string // one for each choice

	numbers []knownNumber // the right one first
	within  amount
	wrong   string
}

// knownNumber is a number that has a reason of its own.
type knownNumber struct {
	amount
	text, reason string
}

// Card computes the step's figures, on the step's own experiment.
func (s *Step) Card(ctx context.Context, w *analysis.Workspace) (*Card, error) {
	c, failures := s.card(ctx, w)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(failures) > 0 {
		return nil, failures[0]
	}
	return c, nil
}

// Outline returns the step's text with … for each figure, for when they cannot be computed.
func (s *Step) Outline() string {
	var paragraphs []string
	for _, t := range s.text {
		var text strings.Builder
		for _, p := range t.parts {
			text.WriteString(p.text)
			if p.figure != nil {
				text.WriteString("…")
			}
		}
		paragraphs = append(paragraphs, text.String())
	}
	return strings.Join(paragraphs, "\n")
}

func (s *Step) card(ctx context.Context, w *analysis.Workspace) (*Card, []error) {
	f := filler{workspace: w, own: s.Setup, yours: s.Setup}
	if s.Kind == Task {
		f.yours = s.Solution
	}
	c := &Card{
		question: s.Question(), Text: strings.Join(f.fillAll(ctx, s.text), "\n"), Hints: f.fillAll(ctx, s.hints),
		Prediction: f.fill(ctx, s.prediction), After: f.fill(ctx, s.after), within: s.within, wrong: f.fill(ctx, s.wrong),
	}
	for i, option := range s.choices {
		c.Choices, c.reasons = append(c.Choices, f.fill(ctx, option.text)), append(c.reasons, f.fill(ctx, option.reason))
		if option.right {
			c.Answer = strconv.Itoa(i + 1)
		}
	}
	if c.question != Number {
		return c, f.failures
	}
	for _, n := range append([]mistake{{s.answer, s.right}}, s.mistakes...) {
		failed := len(f.failures)
		text := f.fill(ctx, n.value)
		value, err := parseAmount(text)
		if err != nil && len(f.failures) == failed {
			f.failures = append(f.failures, placed(n.value.at, err))
		}
		c.numbers = append(c.numbers, knownNumber{value, text, f.fill(ctx, n.reason)})
	}
	c.Answer = c.numbers[0].text
	return c, f.failures
}

// Judge marks an answer: a choice's number from 1, or a typed number. The error is for
// input that is no answer at all, and so should not count as a try.
func (c *Card) Judge(answer string) (right bool, reason string, err error) {
	answer = strings.TrimSpace(plain.Line(answer))
	switch c.question {
	case Choice:
		i, err := strconv.Atoi(answer)
		if err != nil || i < 1 || i > len(c.Choices) {
			return false, "", fmt.Errorf("choose from 1 to %d", len(c.Choices))
		}
		return strconv.Itoa(i) == c.Answer, c.reasons[i-1], nil
	case Number:
		typed := meanings(answer)
		if len(typed) == 0 {
			return false, "", errors.New("type one number, such as 12 or 0.5")
		}
		for i, n := range c.numbers {
			if slices.ContainsFunc(typed, func(t amount) bool { return n.accepts(t, c.within) }) {
				return i == 0, n.reason, nil
			}
		}
		return false, c.wrong, nil
	}
	return false, "", errors.New("this step asks no question")
}
