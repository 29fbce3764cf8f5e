package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// goal compares a figure of the live experiment with a target.
type goal struct {
	figure   *placeholder
	relation string
	target   reading
	label    string
}

var goalLine = regexp.MustCompile(`^(\{[^{}]*\}) *(<=|>=|!=|[<>=≤≥≠]) *(\S+)(?: +as +(.+))?$`)

func (s *Step) readGoal(b block) (err error) {
	m := goalLine.FindStringSubmatch(b.String())
	if m == nil {
		return errors.New(`write a goal like "@goal {support} <= 8", with one of = != < <= > >=`)
	}
	g := goal{relation: strings.NewReplacer("<=", "≤", ">=", "≥", "!=", "≠").Replace(m[2]), target: reading{text: m[3]}}
	if g.figure, err = parsePlaceholder(b.at, m[1]); err != nil {
		return err
	}
	g.label = cmp.Or(m[4], g.figure.label)
	if options := g.figure.words; options != nil {
		if !slices.Contains(options, g.target.text) || g.relation != "=" && g.relation != "≠" {
			return fmt.Errorf("compare {%s} by = or != with one of %s", g.figure.name, strings.Join(options, ", "))
		}
	} else {
		target, err := parseAmount(g.target.text)
		if err != nil {
			return err
		}
		if g.figure.share && !target.percent {
			return fmt.Errorf("compare {%s} with a percentage, such as 95%%", g.figure.name)
		}
		g.target.value = target.plain()
	}
	s.goals = append(s.goals, g)
	return nil
}

func (g goal) holds(r reading) bool {
	same := equal(r.value, g.target.value)
	if g.figure.words != nil {
		same = r.text == g.target.text
	}
	switch g.relation {
	case "=":
		return same
	case "≠":
		return !same && !math.IsNaN(r.value)
	case "<":
		return !same && r.value < g.target.value
	case "≤":
		return same || r.value < g.target.value
	case ">":
		return !same && r.value > g.target.value
	default:
		return same || r.value > g.target.value
	}
}

// beside writes the goal with the figure's present value, unless that would only repeat it.
func (g goal) beside(r reading) string {
	switch {
	case g.figure.words != nil && g.relation == "=" && g.holds(r):
		return g.String()
	case g.wantsNewKernel():
		return g.String() + " (yours acts like " + r.text + ")"
	}
	return g.String() + " (now " + r.text + ")"
}

func (g goal) wantsNewKernel() bool {
	return g.figure.name == "same_as" && g.relation == "=" && g.target.text == noNamedKernel
}

func (g goal) String() string {
	switch {
	case g.wantsNewKernel():
		return "a new kernel"
	case g.relation == "≠":
		return g.label + " is not " + g.target.text
	case g.figure.words != nil:
		return g.label + ": " + g.target.text
	}
	return g.label + " " + g.relation + " " + g.target.text
}
