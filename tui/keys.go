package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// binding is a row of the one table that feeds dispatch, the footer, help and the docs.
type binding struct {
	keys  []string
	shown string // the keys as the user reads them; default the first
	short string // for the footer; empty leaves it out
	help  string
	mode  string          // it works only in this mode; empty for the pane at rest
	when  func(*lab) bool // nil for always
	// One of these does the work. key is the place in keys of the one that was pressed.
	do      func(l *lab, key int)
	command func(l *lab) tea.Cmd
}

func (b binding) label() string { return cmp.Or(b.shown, b.keys[0]) }

// on binds keys, separated by spaces, to an action.
func on(keys, short, help string, action func(*lab)) binding {
	return binding{keys: strings.Fields(keys), short: short, help: help, do: func(l *lab, _ int) { action(l) }}
}

// pair binds keys that alternate between the directions −1 and +1.
func pair(keys, shown, short, help string, action func(l *lab, direction int)) binding {
	return binding{keys: strings.Fields(keys), shown: shown, short: short, help: help, do: func(l *lab, key int) { action(l, key%2*2-1) }}
}

// arrows binds the four arrows and hjkl. With shift they move several steps.
func arrows(short, help string, move func(l *lab, dx, dy int)) binding {
	return binding{
		keys:  strings.Fields("left right up down h l k j shift+left shift+right shift+up shift+down H L K J"),
		shown: "←↑↓→", short: short, help: help + "; with shift, five steps at a time",
		do: func(l *lab, key int) {
			length := (key%2*2 - 1) * (1 + key/8*4)
			move(l, length*(1-key/2%2), length*(key/2%2))
		},
	}
}

func (b binding) only(when func(*lab) bool) binding {
	b.when = when
	return b
}

// inMode returns bindings that work while a mode is on, with the keys that end it.
func inMode(mode, key string, bindings ...binding) []binding {
	leave := on("esc "+key, "done", "back to the controls", func(l *lab) { l.mode, l.cursor.holding = "", false })
	bindings = append(bindings, leave)
	for i := range bindings {
		bindings[i].mode = mode
	}
	return bindings
}

const paneKeys = "1234567890c"

func paneKey(i int) string { return paneKeys[i : i+1] }

func atRest(l *lab) bool { return l.mode == "" }

func controlBindings() []binding {
	usable := func(l *lab) bool { return atRest(l) && (l.opener == nil || l.opener.file != "") }
	return []binding{
		pair("up down k j", "↑↓", "choose", "choose a control (also k and j)", (*lab).moveFocus).only(usable),
		pair("left right h l", "←→", "change", "change it (also h and l)", (*lab).stepControl).only(usable),
		on("enter =", "type", "type its value; on the kernel, any formula", (*lab).typeControl).only(usable),
	}
}

func generalBindings() []binding {
	return []binding{
		on("f", "make it apply", "make a pane apply, where it offers to", func(l *lab) { l.complain(l.changeBy(l.drawn.fix.args...)) }).
			only(func(l *lab) bool { return l.drawn.fix != nil }),
		{keys: strings.Split(paneKeys, ""), shown: "1…9 0", help: "go to a pane", do: func(l *lab, key int) {
			if key < len(l.panes) {
				l.show(key)
			}
		}},
		pair("shift+tab tab", "tab", "pane", "next pane; with shift, the one before", func(l *lab, direction int) {
			l.show((l.at + direction + len(l.panes)) % len(l.panes))
		}),
		on("u ctrl+z", "undo", "undo", (*lab).undo),
		on("U ctrl+r", "", "redo", (*lab).redo),
		on("o", "open", "open a file, or change how it is read; a pasted table opens too", (*lab).browse),
		on("e", "export", "export the pane as PNG or SVG, or its numbers as CSV", (*lab).askExport),
		on("w", "", "the fit in full: warnings, confusion matrix and wrong rows", func(l *lab) { l.sheet = reportSheet() }),
		{keys: []string{"y"}, help: "show and copy the command line, and the same in scikit-learn", command: (*lab).showCommand},
		on("g", "", "the glossary", func(l *lab) { l.sheet = glossarySheet() }),
		on("esc", "", "back out of a mode, an offer or a lesson", (*lab).backOut),
		on("?", "help", "this list of keys", func(l *lab) { l.sheet = helpSheet() }),
		quitBinding(),
	}
}

func quitBinding() binding {
	return binding{keys: []string{"q", "ctrl+c"}, short: "quit", help: "quit", command: func(*lab) tea.Cmd { return tea.Quit }}
}

// activeBindings lists the keys that work now. Where two share a key, the earlier wins.
func (l *lab) activeBindings() []binding {
	switch {
	case l.cramped():
		return []binding{quitBinding()}
	case l.sheet != nil:
		return append(l.sheet.bindings(), quitBinding())
	}
	own := slices.DeleteFunc(slices.Concat(l.pane().bindings(), answerBindings()), func(b binding) bool { return b.mode != l.mode })
	// The pane's keys for moving come before the controls'; its others come after, as they do in the footer.
	split := slices.IndexFunc(own, func(b binding) bool { return len(b.keys[0]) == 1 })
	if split < 0 || !atRest(l) {
		split = len(own)
	}
	all := slices.Concat(own[:split], controlBindings()[:2], lessonBindings(), classBindings(), controlBindings()[2:], own[split:], generalBindings())
	return slices.DeleteFunc(all, func(b binding) bool { return b.when != nil && !b.when(l) })
}

func (l *lab) press(key tea.KeyPressMsg) tea.Cmd {
	l.notice = notice{}
	if l.prompt != nil && !l.cramped() && key.String() != "ctrl+c" {
		l.prompt.press(l, key)
		return nil
	}
	for _, b := range l.activeBindings() {
		if at := slices.Index(b.keys, key.String()); at >= 0 {
			if b.command != nil {
				return b.command(l)
			}
			b.do(l, at)
			break
		}
	}
	return nil
}

func (l *lab) backOut() {
	switch {
	case l.school.offer != nil:
		l.school.offer = nil
	case l.school.lesson != nil:
		l.closeLesson()
	}
}
