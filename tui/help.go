package tui

import (
	"slices"
	"strings"

	"kernellab/tui/internal/look"
)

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
