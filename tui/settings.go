package tui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// setting is one of a pane's own controls. Its value is text, so that flags and lessons can set it.
type setting struct {
	name, label, help string
	options           []string // what ←→ go through
	initial           string   // default: the first option
	// parse accepts values beyond the options, and returns their usual spelling.
	parse  func(string) (string, error)
	hidden bool // it does not apply just now, or only keys set it
}

func (s scene) find(name string) (setting, bool) {
	all := s.pane.settings(s)
	at := slices.IndexFunc(all, func(d setting) bool { return d.name == name })
	if at < 0 {
		return setting{}, false
	}
	return all[at], true
}

// value returns a setting's value.
func (s scene) value(d setting) string {
	if v, ok := s.view[s.pane.name()+"."+d.name]; ok {
		return v
	}
	if d.initial == "" && d.options != nil {
		return d.options[0]
	}
	return d.initial
}

func (s scene) get(name string) string {
	d, _ := s.find(name)
	return s.value(d)
}

// number returns a setting's value, or zero if that is a word such as "auto".
func (s scene) number(name string) float64 {
	v, _ := strconv.ParseFloat(s.get(name), 64)
	return v
}

// with returns the state with one of the pane's settings changed.
func (s scene) with(name, value string) (state, error) {
	d, ok := s.find(name)
	if !ok {
		var names []string
		for _, d := range s.pane.settings(s) {
			names = append(names, d.name)
		}
		return s.state, fmt.Errorf("the %s pane has no setting %q: it has %s", s.pane.name(), name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	var err error
	switch {
	case slices.Contains(d.options, value):
	case d.parse == nil:
		return s.state, fmt.Errorf("%s is one of %s, not %.40q", name, strings.Join(d.options, ", "), value)
	default:
		if value, err = d.parse(value); err != nil {
			return s.state, fmt.Errorf("%s: %w", name, err)
		}
	}
	view := maps.Clone(s.view)
	if view == nil {
		view = map[string]string{}
	}
	view[s.pane.name()+"."+name] = value
	return state{s.exp, view}, nil
}

func (l *lab) set(name, value string) error {
	next, err := l.scene().with(name, value)
	if err != nil {
		return err
	}
	return l.adopt(next)
}

// next returns the option beside value. Numbers stop at the ends, and words go round.
func (d setting) next(value string, direction int) string {
	at, n := slices.Index(d.options, value), len(d.options)
	if _, err := strconv.ParseFloat(d.options[n-1], 64); err != nil {
		return cycle(d.options, value, direction)
	}
	if v, err := strconv.ParseFloat(value, 64); at < 0 && err == nil {
		below := len(slices.DeleteFunc(slices.Clone(d.options), func(option string) bool {
			o, err := strconv.ParseFloat(option, 64)
			return err == nil && o > v
		}))
		at = below - max(direction, 0)
	}
	return d.options[min(max(at+direction, 0), n-1)]
}

func cycle(options []string, value string, direction int) string {
	at := slices.Index(options, value)
	if at < 0 && direction < 0 {
		at = 0
	}
	return options[(at+direction+len(options))%len(options)]
}

func wholeBetween(low, high int) func(string) (string, error) {
	return func(text string) (string, error) {
		n, err := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
		if err != nil || n < low || n > high {
			return "", fmt.Errorf("%.40q is not a whole number from %s to %s", text, count(low), count(high))
		}
		return strconv.Itoa(n), nil
	}
}

func numberBetween(low, high float64) func(string) (string, error) {
	return func(text string) (string, error) {
		v, err := experiment.ParseNumber(text)
		if err != nil || v < low || v > high {
			return "", fmt.Errorf("%.40q is not a number from %g to %g", text, low, high)
		}
		return exact(v), nil
	}
}

func anyText(text string) (string, error) { return text, nil }

func canonicalKernel(spec string) (string, error) {
	k, err := engine.ParseKernel(spec)
	return k.String(), err
}

func toleranceSetting() setting {
	return setting{
		name: "tolerance", label: "tolerance", options: strings.Fields("auto 1e-12 1e-10 1e-08 1e-06"), parse: numberBetween(1e-16, 0.1),
		help: "Eigenvalues below this share of the largest count as zero. Auto is N·ε, the size of rounding errors.",
	}
}
