package lesson

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"kernellab/internal/experiment"
)

// keyword is a line of a step that starts with @.
type keyword struct {
	name              string
	in                scope
	since             int // the first format that has it
	required, repeats bool
	read              func(*Step, block) error
}

// scope is the steps in which a keyword belongs. The zero value is all of them.
type scope struct {
	name  string
	holds func(*Step) bool
}

func (in scope) has(s *Step) bool { return in.holds == nil || in.holds(s) }

// Far more than these is a slip of the fingers.
const maxPoints, maxTries = 1000, 1000

// keywords lists them in the order in which they are read: a solution builds on @set, and an answer follows @predict.
func keywords() []keyword {
	text := func(field func(*Step) *template) func(*Step, block) error {
		return func(s *Step, b block) (err error) {
			*field(s), err = parseTemplate(b)
			return err
		}
	}
	task := scope{"a task step", func(s *Step) bool { return s.Kind == Task }}
	number := scope{"a number step, or a task that asks to predict a number", func(s *Step) bool { return s.Question() == Number }}
	question := scope{"a choice or number step", func(s *Step) bool { return s.Kind == Choice || s.Kind == Number }}
	work := scope{"a task or written step", func(s *Step) bool { return s.Kind == Task || s.Kind == Written }}
	return []keyword{
		{name: "@pane", read: (*Step).readPane},
		{name: "@set", read: (*Step).readSet},
		{name: "@show", since: 2, read: (*Step).readShow},
		{name: "@draw", since: 2, repeats: true, read: (*Step).readDrawing},
		{name: "@points", since: 2, read: (*Step).readPoints},
		{name: "@tries", in: question, since: 3, read: (*Step).readTries},
		{name: "@hint", repeats: true, read: (*Step).readHint},
		{name: "@predict", in: task, since: 2, read: text(func(s *Step) *template { return &s.prediction })},
		{name: "@goal", in: task, required: true, repeats: true, read: (*Step).readGoal},
		{name: "@free", in: task, read: (*Step).readFree},
		{name: "@keep", in: task, read: (*Step).readKeep},
		{name: "@solution", in: task, required: true, read: (*Step).readSolution},
		{name: "@reject", in: task, since: 2, repeats: true, read: (*Step).readReject},
		{name: "@after", in: work, read: text(func(s *Step) *template { return &s.after })},
		{name: "@reveal", in: question, since: 2, read: (*Step).readReveal},
		{name: "@answer", in: number, required: true, read: text(func(s *Step) *template { return &s.answer })},
		{name: "@within", in: number, read: (*Step).readWithin},
		{name: "@right", in: number, required: true, read: text(func(s *Step) *template { return &s.right })},
		{name: "@wrong", in: number, required: true, read: text(func(s *Step) *template { return &s.wrong })},
		{name: "@if", in: number, repeats: true, read: (*Step).readMistake},
	}
}

func (p *parser) keywords(s *Step, lines []block) {
	all := keywords()
	var names []string
	for _, k := range all {
		names = append(names, k.name)
	}
	given := map[string][]block{}
	for _, b := range lines {
		name, _, _ := strings.Cut(b.head(), " ")
		if _, ofLesson := lessonKeywords()[name]; ofLesson {
			p.fail(b.at, "%s belongs under a lesson's heading, before its first step", name)
		} else if !slices.Contains(names, name) {
			p.fail(b.at, "there is no keyword %.40q: choose from %s", name, strings.Join(names, ", "))
		}
		given[name] = append(given[name], b.without(len(name)))
	}
	for _, k := range all {
		if k.required && k.in.has(s) && given[k.name] == nil {
			p.fail(s.at, "this %s step has no %s", s.Kind, k.name)
		}
		for i, b := range given[k.name] {
			switch {
			case k.since > s.Lesson.Format:
				p.needsFormat(b.at, k.name)
			case !k.in.has(s):
				p.fail(b.at, "%s belongs in %s", k.name, k.in.name)
			case i > 0 && !k.repeats:
				p.fail(b.at, "a step has one %s, and this is another", k.name)
			case b.String() == "":
				p.fail(b.at, "nothing follows %s", k.name)
			default:
				p.report(b.at, k.read(s, b))
			}
		}
	}
}

func (s *Step) readPane(b block) (err error) {
	fields := strings.Fields(b.String())
	s.Pane, s.Settings, s.paneAt = fields[0], nil, b.at
	s.Setup, err = s.withSettings(fields[1:])
	return err
}

func (s *Step) readSet(b block) error {
	next, err := s.with(b.String())
	if next.Pane != s.Pane || !maps.Equal(next.Settings, s.Settings) {
		s.paneAt = b.at
	}
	s.Setup, s.setAt = next, b.at
	s.changes += b.String() + "\n"
	return err
}

func (s *Step) readShow(b block) (err error) {
	s.showAt = b.at
	s.Setup, err = s.withSettings([]string{showSetting + "=" + strings.Join(listed(b), ",")})
	return err
}

func (s *Step) readSolution(b block) (err error) {
	s.solutionAt = b.at
	s.Solution, err = s.with(b.String())
	return err
}

func (s *Step) readReject(b block) error {
	miss, err := s.with(b.String())
	s.rejects = append(s.rejects, placedSetup{&miss, b.at})
	return err
}

func (s *Step) readReveal(b block) error {
	outcome, err := s.with(b.String())
	s.Reveal, s.revealAt = &outcome, b.at
	return err
}

func (s *Step) readPoints(b block) (err error) {
	if s.Points, err = experiment.ParseNumber(b.String()); err != nil || s.Points < 0 || s.Points > maxPoints {
		return fmt.Errorf("@points takes a number from 0 to %d, not %.40q", maxPoints, b)
	}
	s.StatesPoints = true
	return nil
}

func (s *Step) readHint(b block) error {
	hint, err := parseTemplate(b)
	s.hints = append(s.hints, hint)
	return err
}

func (s *Step) readTries(b block) (err error) {
	if s.Tries, err = strconv.Atoi(b.String()); err != nil || s.Tries < 1 || s.Tries > maxTries {
		return fmt.Errorf("@tries takes a whole number from 1 to %d, not %.40q", maxTries, b)
	}
	return nil
}

func (s *Step) readWithin(b block) error {
	within, err := parseAmount(b.String())
	s.within = &within
	if within.value < 0 {
		return errors.New("@within cannot be negative")
	}
	return err
}

func (s *Step) readMistake(b block) error {
	value, _, ok := strings.Cut(b.head(), ": ")
	if !ok {
		return errors.New(`write "@if NUMBER: reason"`)
	}
	number, numberErr := parseTemplate(block{b.at, []line{{b.at, value}}})
	reason, reasonErr := parseTemplate(b.without(len(value) + 1))
	s.mistakes = append(s.mistakes, mistake{number, reason})
	return errors.Join(numberErr, reasonErr)
}
