package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/experiment"
	"kernellab/internal/plain"
	"kernellab/tui/internal/look"
)

// sheet is a page of text that covers the lab until it is closed.
type sheet struct {
	title  string
	lines  func(l *lab, w int) []string
	keys   []binding
	scroll int
}

func (s *sheet) bindings() []binding {
	return append(slices.Clone(s.keys),
		pair("up down k j", "↑↓", "scroll", "", func(_ *lab, direction int) { s.scroll += direction }),
		pair("pgup pgdown b space", "space", "page", "", func(l *lab, direction int) { s.scroll += direction * (l.size.Y - 5) }),
		on("esc enter ? g w y z", "close", "", func(l *lab) { l.sheet = nil }))
}

func (s *sheet) draw(l *lab, w, h int) []string {
	box := look.Box{Role: look.Accent, Title: s.title}
	box.Lines, box.Footer = scrolled(l.theme, s.lines(l, min(w-4, 110)), &s.scroll, h-2, "↓")
	return l.theme.Box(box, w, h)
}

// scrolled keeps scroll within the lines, and returns those from there on, with a hint if more follow.
func scrolled(t *look.Theme, lines []string, scroll *int, rows int, key string) ([]string, string) {
	*scroll = max(min(*scroll, len(lines)-rows), 0)
	if more := len(lines) - *scroll - rows; more > 0 {
		return lines[*scroll:], t.Paint(look.Warn, fmt.Sprintf("%s: %s more", key, plural(more, "line")))
	}
	return lines[*scroll:], ""
}

// keyGroup is a heading of the help, and of the page of keys in the docs.
type keyGroup struct {
	heading  string
	bindings []binding
}

func paneKeyGroups(p pane) []keyGroup {
	var groups []keyGroup
	for _, b := range p.bindings() {
		if b.help == "" {
			continue
		}
		heading := strings.TrimSuffix(title(p)+": "+b.mode, ": ")
		if len(groups) == 0 || groups[len(groups)-1].heading != heading {
			groups = append(groups, keyGroup{heading: heading})
		}
		groups[len(groups)-1].bindings = append(groups[len(groups)-1].bindings, b)
	}
	return groups
}

func commonKeyGroups() []keyGroup {
	return []keyGroup{
		{"Everywhere", slices.Concat(controlBindings(), generalBindings())},
		{"In a lesson", slices.Concat(lessonBindings(), answerBindings())},
		{"In a class", classBindings()},
	}
}

func helpSheet() *sheet {
	return &sheet{title: "Keys", lines: func(l *lab, w int) (lines []string) {
		t, common := l.theme, commonKeyGroups()
		if l.school.seat == nil {
			common = common[:2]
		}
		for _, group := range slices.Concat(common[:1], paneKeyGroups(l.pane()), common[1:]) {
			lines = append(lines, t.Paint(look.Accent, group.heading))
			for _, b := range group.bindings {
				lines = append(lines, t.Hang("  "+t.Fit(t.Paint(look.Strong, b.label()), 9), look.Plain, b.help, w)...)
			}
			lines = append(lines, "")
		}
		return lines[:len(lines)-1]
	}}
}

func glossarySheet() *sheet {
	return &sheet{title: "Glossary", lines: func(l *lab, w int) (lines []string) {
		for _, term := range l.school.course.Glossary {
			lines = append(append(lines, l.theme.Paint(look.Accent, term.Name)), l.theme.Hang("  ", look.Plain, term.Meaning, w)...)
		}
		return lines
	}}
}

func (l *lab) showCommand() tea.Cmd {
	s := l.scene()
	args := append([]string{"kernellab"}, l.exp.Args()...)
	if p := l.panes[l.at]; l.at > 0 && l.at < len(panes()) {
		args = append(args, "--pane", p.name())
	}
	for _, d := range l.panes[l.at].settings(s) {
		if value, ok := l.view[l.panes[l.at].name()+"."+d.name]; ok {
			args = append(args, "--set", d.name+"="+value)
		}
	}
	command := plain.Line(experiment.Quote(args))
	python := func(l *lab) string { return l.exp.Python(l.scene().kernel(), l.scene().data()) }
	l.sheet = &sheet{
		title: "Take this experiment with you",
		keys: []binding{{keys: []string{"p"}, short: "copy the Python", command: func(l *lab) tea.Cmd {
			l.say(look.Good, "The Python is copied, if your terminal allows that.")
			return tea.SetClipboard(python(l))
		}}},
		lines: func(l *lab, w int) []string {
			t := l.theme
			lines := slices.Concat(
				[]string{t.Paint(look.Muted, "The command line (copied, if your terminal allows that):"), ""},
				t.Wrap(look.Strong, command, w),
				[]string{"", t.Paint(look.Muted, "The same model in scikit-learn:"), ""})
			for line := range strings.Lines(python(l)) {
				indent := look.Spaces(len(line) - len(strings.TrimLeft(line, " ")))
				lines = append(lines, t.Hang(indent, look.Plain, strings.TrimSpace(line), w)...)
			}
			return lines
		},
	}
	return tea.SetClipboard(command)
}
