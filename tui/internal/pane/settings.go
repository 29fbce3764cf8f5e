package pane

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// Setting is one of a pane's own controls. Its value is text, so that flags and lessons can set it.
type Setting struct {
	Name, Label, Help string
	Options           []string // what ←→ go through
	Initial           string   // default: the first option
	// Parse accepts values beyond the options, and returns their usual spelling.
	Parse  func(string) (string, error)
	Hidden bool // it does not apply just now, or only keys set it
	Minor  bool // the folded column leaves it out, until it is changed
}

// Values holds the settings that were given, by pane and then by name. It is replaced, never changed.
type Values map[string]map[string]string

// Replace returns v with all of one pane's settings replaced.
func (v Values) Replace(pane string, settings map[string]string) Values {
	next := Values{}
	maps.Copy(next, v)
	next[pane] = settings
	return next
}

// With returns v with one setting changed, unchecked.
func (v Values) With(pane, name, value string) Values {
	settings := map[string]string{}
	maps.Copy(settings, v[pane])
	settings[name] = value
	return v.Replace(pane, settings)
}

// Equal reports whether the same settings were given.
func (v Values) Equal(other Values) bool { return maps.EqualFunc(v, other, maps.Equal) }

// With returns the scene's values with one of p's settings checked and changed.
func With(p Pane, s Scene, name, value string) (_ Values, err error) {
	all, owner := p.Settings(s), p.About().Name
	at := slices.IndexFunc(all, func(d Setting) bool { return d.Name == name })
	if at < 0 {
		var names []string
		for _, d := range all {
			names = append(names, d.Name)
		}
		return nil, fmt.Errorf("the %s pane has no setting %q: it has %s", owner, name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	switch d := all[at]; {
	case slices.Contains(d.Options, value):
	case d.Parse == nil:
		return nil, fmt.Errorf("%s is one of %s, not %.40q", name, strings.Join(d.Options, ", "), value)
	default:
		if value, err = d.Parse(value); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return s.Values.With(owner, name, value), nil
}

// Next returns the option beside value. Numbers stop at the ends, and words go round.
func (d Setting) Next(value string, direction int) string {
	at, n := slices.Index(d.Options, value), len(d.Options)
	if _, err := strconv.ParseFloat(d.Options[n-1], 64); err != nil {
		return Cycle(d.Options, value, direction)
	}
	if v, err := strconv.ParseFloat(value, 64); at < 0 && err == nil {
		below := len(slices.DeleteFunc(slices.Clone(d.Options), func(option string) bool {
			o, err := strconv.ParseFloat(option, 64)
			return err == nil && o > v
		}))
		at = below - max(direction, 0)
	}
	return d.Options[min(max(at+direction, 0), n-1)]
}

// Cycle returns the option beside value, and goes round at the ends.
func Cycle(options []string, value string, direction int) string {
	at := slices.Index(options, value)
	if at < 0 && direction < 0 {
		at = 0
	}
	return options[(at+direction+len(options))%len(options)]
}

// WholeBetween is a Parse for a range of whole numbers.
func WholeBetween(low, high int) func(string) (string, error) {
	return func(text string) (string, error) {
		n, err := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
		if err != nil || n < low || n > high {
			return "", fmt.Errorf("%.40q is not a whole number from %s to %s", text, format.Count(low), format.Count(high))
		}
		return strconv.Itoa(n), nil
	}
}

// NumberBetween is a Parse for a range of numbers.
func NumberBetween(low, high float64) func(string) (string, error) {
	return func(text string) (string, error) {
		v, err := experiment.ParseNumber(text)
		if err != nil || v < low || v > high {
			return "", fmt.Errorf("%.40q is not a number from %g to %g", text, low, high)
		}
		return format.Exact(v), nil
	}
}

// AnyText is a Parse that takes everything.
func AnyText(text string) (string, error) { return text, nil }

// Kernel is a Parse for a SPEC.
func Kernel(spec string) (string, error) {
	k, err := engine.ParseKernel(spec)
	return k.String(), err
}

// ToleranceSetting is the tolerance of a numerical rank.
func ToleranceSetting() Setting {
	return Setting{
		Name: "tolerance", Label: "tolerance", Options: strings.Fields("auto 1e-12 1e-10 1e-08 1e-06"), Parse: NumberBetween(1e-16, 0.1),
		Help: "Eigenvalues below this share of the largest count as zero. Auto is N·ε, the size of rounding errors.",
	}
}
