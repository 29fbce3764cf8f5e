package lesson

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernellab/internal/base/plain"
	"kernellab/internal/lesson/store"
)

// Judge makes an answer, with its verdict, of a choice's number from 1 or of a typed number.
// The error is for input that is no answer at all, and so should not count as a try.
func (c *Card) Judge(typed string) (store.Answer, error) {
	a := store.Answer{Text: strings.TrimSpace(plain.Line(typed))}
	switch c.step.Question() {
	case Choice:
		i, err := strconv.Atoi(a.Text)
		if err != nil || i < 1 || i > len(c.Choices) {
			return a, fmt.Errorf("choose from 1 to %d", len(c.Choices))
		}
		chosen := c.step.choices[i-1]
		a.Choice, a.Right = c.Choices[i-1], chosen.right
		if chosen.text.source != a.Choice {
			a.Source = chosen.text.source
		}
	case Number:
		if len(meanings(a.Text)) == 0 {
			return a, errors.New("type one number, such as 12 or 0.5")
		}
		a.Right, a.Key = c.numbers.right(a.Text), c.step.keyName()
	default:
		return a, errors.New("this step asks no question")
	}
	return a, nil
}

// Reason says why an answer is right or wrong. It is empty for a choice that the step no longer has.
func (c *Card) Reason(a store.Answer) string {
	if i := c.step.Chosen(a); i >= 0 {
		return c.reasons[i]
	}
	if c.step.Question() != Number {
		return ""
	}
	switch i := c.numbers.find(a.Text); {
	case c.step.Right(a):
		return c.numbers.known[0].reason
	case i > 0:
		return c.numbers.known[i].reason
	}
	return c.wrong
}

// Chosen returns the present place of an answer's choice, from 0, or −1. It goes by the text, since choices may move.
func (s *Step) Chosen(a store.Answer) int {
	return slices.IndexFunc(s.choices, func(c choice) bool { return c.text.source == cmp.Or(a.Source, a.Choice) })
}

// Right judges a stored answer by the present key. The stored verdict stands for a choice that is gone or was
// kept only by its number, and for a computed key: a new kernellab or a new data file must not move a mark.
func (s *Step) Right(a store.Answer) bool {
	if i := s.Chosen(a); i >= 0 {
		return s.choices[i].right
	}
	if s.writtenKey != nil && a.Choice == "" {
		return s.writtenKey.right(a.Text)
	}
	return a.Right
}

// Implied returns the try that came before an answer of version 2, which kept only the latest. That is known
// only where there are two choices: someone who was right at last had been wrong with the other.
func (s *Step) Implied(a store.Answer) (first store.Answer, known bool) {
	chosen := s.Chosen(a)
	if !a.Old || !a.Right || a.Skipped == 0 || len(s.choices) != 2 || chosen < 0 {
		return first, false
	}
	return store.Answer{Choice: s.choices[1-chosen].text.source}, true
}

// Outdated reports whether the teacher has changed a computed key since it judged one of the record's answers.
func (s *Step) Outdated(r store.Record) bool { return slices.ContainsFunc(r.Answers, s.outdated) }

func (s *Step) outdated(a store.Answer) bool {
	return s.Question() == Number && s.writtenKey == nil && a.Key != "" && a.Key != s.keyName()
}

// keyName differs wherever the teacher's words give a student another key.
func (s *Step) keyName() string {
	if s.Lesson.Varies {
		return s.keyID + " varied"
	}
	return s.keyID
}

// Corrected reports whether the present key has changed a stored verdict. That must be stored in turn, since it is
// the one that stands if the teacher later rewords the choice.
func (s *Step) Corrected(r store.Record) bool {
	return s.Outdated(r) || slices.ContainsFunc(r.Answers, func(a store.Answer) bool { return a.Right != s.Right(a) })
}

// Rejudge gives answers their verdicts by the card's key.
func (c *Card) Rejudge(r *store.Record) {
	r.Answers = slices.Clone(r.Answers)
	for i, a := range r.Answers {
		r.Answers[i].Right = c.step.Right(a)
		if c.step.outdated(a) {
			r.Answers[i].Right, r.Answers[i].Key = c.numbers.right(a.Text), c.step.keyName()
		}
	}
}

// readKey names a number step's key by the teacher's words that define it, and keeps it if it needs no computing.
func (s *Step) readKey() {
	definition := s.changes + " " + s.answer.source
	if s.within != nil {
		definition += fmt.Sprint(" ", s.within.value, s.within.percent)
	}
	key := numberKey{within: s.within}
	for i, n := range s.numbers() {
		value, err := parseAmount(n.value.source)
		if i > 0 && err == nil {
			definition += " " + n.value.source
		}
		if err == nil && (i == 0 || key.known != nil) {
			key.known = append(key.known, knownNumber{amount: value})
		}
	}
	s.keyID = fmt.Sprintf("%.6x", sha256.Sum256([]byte(definition)))
	if key.known != nil {
		s.writtenKey = &key
	}
}

// numbers lists the right number with its reason, and then the foreseen mistakes.
func (s *Step) numbers() []mistake { return append([]mistake{{s.answer, s.right}}, s.mistakes...) }
