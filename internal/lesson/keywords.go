package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/anmitsu/go-shlex"

	"kernellab/internal/experiment"
)

// keyword is a line of a step that starts with @.
type keyword struct {
	name              string
	only              Kind // empty for any
	required, repeats bool
	read              func(*Step, block) error
}

// keywords lists them in the order in which they are read: a solution builds on @set.
func keywords() []keyword {
	text := func(field func(*Step) *template) func(*Step, block) error {
		return func(s *Step, b block) (err error) {
			*field(s), err = parseTemplate(b)
			return err
		}
	}
	return []keyword{
		{name: "@pane", read: (*Step).readPane},
		{name: "@set", read: (*Step).readSet},
		{name: "@hint", repeats: true, read: (*Step).readHint},
		{name: "@goal", only: Task, required: true, repeats: true, read: (*Step).readGoal},
		{name: "@free", only: Task, read: (*Step).readFree},
		{name: "@keep", only: Task, read: (*Step).readKeep},
		{name: "@solution", only: Task, required: true, read: (*Step).readSolution},
		{name: "@after", only: Task, read: text(func(s *Step) *template { return &s.after })},
		{name: "@answer", only: Number, required: true, read: text(func(s *Step) *template { return &s.answer })},
		{name: "@within", only: Number, read: (*Step).readWithin},
		{name: "@right", only: Number, required: true, read: text(func(s *Step) *template { return &s.right })},
		{name: "@wrong", only: Number, required: true, read: text(func(s *Step) *template { return &s.wrong })},
		{name: "@if", only: Number, repeats: true, read: (*Step).readSlip},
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
		if !slices.Contains(names, name) {
			p.fail(b.at, "there is no keyword %.40q: choose from %s", name, strings.Join(names, ", "))
		}
		given[name] = append(given[name], b.without(len(name)))
	}
	for _, k := range all {
		if k.required && k.only == s.Kind && given[k.name] == nil {
			p.fail(s.at, "this %s step has no %s", s.Kind, k.name)
		}
		for i, b := range given[k.name] {
			switch {
			case k.only != "" && k.only != s.Kind:
				p.fail(b.at, "%s belongs in a %s step", k.name, k.only)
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

func words(text string) ([]string, error) {
	all, err := shlex.Split(text, true)
	if err != nil {
		return nil, fmt.Errorf("a quote or backslash is left open in %.40q", text)
	}
	return all, nil
}

// changed returns e with flags applied, or e itself if they are wrong, so that one mistake is one problem.
func changed(e experiment.Experiment, flags string) (experiment.Experiment, error) {
	args, err := words(flags)
	if err != nil {
		return e, err
	}
	next, err := e.With(args...)
	if err != nil {
		return e, err
	}
	return next, nil
}

func (s *Step) readPane(b block) error {
	fields := strings.Fields(b.String())
	s.Pane, s.Settings, s.paneAt = fields[0], map[string]string{}, b.at
	for _, setting := range fields[1:] {
		name, value, _ := strings.Cut(setting, "=")
		if name == "" || value == "" {
			return fmt.Errorf("write a pane's setting as name=value, not %.40q", setting)
		}
		s.Settings[name] = value
	}
	return nil
}

func (s *Step) readSet(b block) (err error) {
	s.setAt = b.at
	s.Experiment, err = changed(s.Experiment, b.String())
	return err
}

func (s *Step) readSolution(b block) (err error) {
	s.solutionAt = b.at
	s.Solution, err = changed(s.Experiment, b.String())
	return err
}

func (s *Step) readHint(b block) error {
	hint, err := parseTemplate(b)
	s.hints = append(s.hints, hint)
	return err
}

func (s *Step) readWithin(b block) (err error) {
	if s.within, err = parseAmount(b.String()); err == nil && s.within.value < 0 {
		err = errors.New("@within cannot be negative")
	}
	return err
}

func (s *Step) readSlip(b block) error {
	value, _, ok := strings.Cut(b.head(), ": ")
	if !ok {
		return errors.New(`write "@if NUMBER: reason"`)
	}
	number, numberErr := parseTemplate(block{b.at, []line{{b.at, value}}})
	reason, reasonErr := parseTemplate(b.without(len(value) + 1))
	s.slips = append(s.slips, slip{number, reason})
	return errors.Join(numberErr, reasonErr)
}
