package tui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kernellab/internal/experiment"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/panes/approximate"
	"kernellab/tui/internal/panes/boundary"
	"kernellab/tui/internal/panes/compare"
	"kernellab/tui/internal/panes/components"
	"kernellab/tui/internal/panes/cost"
	"kernellab/tui/internal/panes/dual"
	"kernellab/tui/internal/panes/explain"
	"kernellab/tui/internal/panes/features"
	"kernellab/tui/internal/panes/gram"
	"kernellab/tui/internal/panes/learning"
	"kernellab/tui/internal/panes/lessons"
	"kernellab/tui/internal/panes/lift"
	"kernellab/tui/internal/panes/linked"
	"kernellab/tui/internal/panes/mmd"
	"kernellab/tui/internal/panes/rank"
	"kernellab/tui/internal/panes/score"
	"kernellab/tui/internal/panes/spectrum"
	"kernellab/tui/internal/panes/tune"
	"kernellab/tui/internal/sidebar"
)

// tab is a pane and the key that opens it, if it has one.
type tab struct {
	key string
	pane.Pane
}

// panes lists a lab's panes in their order.
func panes(learner lessons.Learner) []tab {
	return []tab{
		{"1", boundary.New()},
		{"", linked.New()},
		{"2", compare.New()},
		{"3", rank.New()},
		{"4", spectrum.New()},
		{"5", gram.New()},
		{"6", features.New()},
		{"7", lift.New()},
		{"8", tune.New()},
		{"9", cost.New()},
		{"", dual.New()},
		{"", score.New()},
		{"", explain.New()},
		{"", components.New()},
		{"", mmd.New()},
		{"", approximate.New()},
		{"", learning.New()},
		{"0", lessons.New(learner)},
	}
}

// PaneNames lists the panes in their order.
func PaneNames() []string {
	var names []string
	for _, p := range panes(nil) {
		names = append(names, p.About().Name)
	}
	return names
}

// CheckView reports what is wrong with a pane's name or its settings.
func CheckView(name string, settings map[string]string) error {
	l := &lab{tabs: panes(nil)}
	_, _, err := l.checkView(name, settings, experiment.Default())
	return err
}

// These are given like a pane's settings.
const (
	focusSetting    = "focus"    // the control to put the cursor on
	showSetting     = "show"     // the controls and facts that a lesson's step is about
	controlsSetting = "controls" // "all" unfolds the column
)

// checkView returns a pane's place, and the values with some of its settings changed.
func (l *lab) checkView(name string, settings map[string]string, e experiment.Experiment) (at int, values pane.Values, err error) {
	at = slices.IndexFunc(l.tabs, func(p tab) bool { return p.About().Name == name })
	if at < 0 {
		return 0, nil, fmt.Errorf("there is no pane %q: choose from %s", name, strings.Join(PaneNames(), ", "))
	}
	s := pane.Scene{Experiment: e, Typed: experiment.Kernel(e.Kernel), Summary: l.summary.Result, Values: l.values}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		switch value := settings[key]; key {
		case focusSetting:
			if !sidebar.IsControl(value) && !slices.ContainsFunc(l.tabs[at].Settings(s), func(d pane.Setting) bool { return d.Name == value }) {
				err = fmt.Errorf("there is no control %q to put the cursor on", value)
			}
		case controlsSetting:
			if value != "all" && value != "few" {
				err = fmt.Errorf("controls is one of all, few, not %.40q", value)
			}
		case showSetting:
			s.Values, err = s.Values.With(name, key, value), sidebar.CheckSelection(value, l.tabs[at], s)
		default:
			s.Values, err = pane.With(l.tabs[at], s, key, value)
		}
		if err != nil {
			return 0, nil, err
		}
	}
	return at, s.Values, nil
}

// setView shows a pane with some of its settings changed, or changes nothing.
func (l *lab) setView(name string, settings map[string]string) error {
	at, values, err := l.checkView(name, settings, l.exp)
	if err != nil {
		return err
	}
	l.show(at)
	if value, given := settings[controlsSetting]; given {
		l.unfolded = value == "all"
	}
	l.values, l.sidebar.Focus = values, cmp.Or(settings[focusSetting], l.sidebar.Focus)
	return nil
}

// applyFix does what the picture offers, as one step of undo.
func (l *lab) applyFix() error {
	offer := l.drawn.fix
	e, err := l.exp.With(offer.Args...)
	if err != nil {
		return err
	}
	at, values, err := l.checkView(cmp.Or(offer.Pane, l.paneName()), offer.Settings, e)
	if err != nil {
		return err
	}
	if at == l.at {
		return l.adopt(state{exp: e, values: values})
	}
	l.remember(true)
	l.state = state{exp: e, values: values}
	l.show(at)
	return nil
}

func (l *lab) show(at int) {
	l.sidebar.MoveFocus(l.tabs[l.at].About().Focus, l.tabs[at].About().Focus)
	l.at, l.opening, l.mode = at, false, ""
	l.tabs[at].Reset()
	l.invited = l.invited || l.paneName() == lessons.Name
}

func (l *lab) paneName() string { return l.tabs[l.at].About().Name }
