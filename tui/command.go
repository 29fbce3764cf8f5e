package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/experiment"
	"kernellab/internal/plain"
	"kernellab/tui/internal/look"
)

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
