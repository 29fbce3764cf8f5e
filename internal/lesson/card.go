package lesson

import (
	"context"
	"strconv"
	"strings"

	"kernellab/internal/analysis"
)

// Card is a step's text with its figures filled in.
type Card struct {
	Text       string // unwrapped, with \n between paragraphs
	Prediction string // the question that a task asks first
	Hints      []string
	Choices    []string
	After      string // to show once a text is written, or a task passes with its own solution
	Answer     string // to a question, as Judge takes it

	Precision string // how exact a number must be

	step    *Step
	reasons []string // one for each choice
	numbers numberKey
	wrong   string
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
		step: s, Text: strings.Join(f.fillAll(ctx, s.text), "\n"), Hints: f.fillAll(ctx, s.hints),
		Prediction: f.fill(ctx, s.prediction), After: f.fill(ctx, s.after), numbers: numberKey{within: s.within}, wrong: f.fill(ctx, s.wrong),
	}
	for i, option := range s.choices {
		c.Choices, c.reasons = append(c.Choices, f.fill(ctx, option.text)), append(c.reasons, f.fill(ctx, option.reason))
		if option.right {
			c.Answer = strconv.Itoa(i + 1)
		}
	}
	if s.Question() != Number {
		return c, f.failures
	}
	for _, n := range s.numbers() {
		failed := len(f.failures)
		text := f.fill(ctx, n.value)
		value, err := parseAmount(text)
		if err != nil && len(f.failures) == failed {
			f.failures = append(f.failures, placed(n.value.at, err))
		}
		c.numbers.known = append(c.numbers.known, knownNumber{value, text, f.fill(ctx, n.reason), text != n.value.source})
	}
	c.Answer, c.Precision = c.numbers.known[0].text, c.numbers.precision()
	return c, f.failures
}
