package overlay

import (
	"strings"

	"kernellab/internal/lesson"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// KeyGroup is a heading of the help, and of the page of keys in the docs.
type KeyGroup struct {
	Heading  string
	Bindings []keys.Binding
}

// ByMode groups a pane's bindings under its title and their modes.
func ByMode(title string, bindings []keys.Binding) (groups []KeyGroup) {
	for _, b := range bindings {
		if b.Help == "" {
			continue
		}
		heading := strings.TrimSuffix(title+": "+b.Mode, ": ")
		if len(groups) == 0 || groups[len(groups)-1].Heading != heading {
			groups = append(groups, KeyGroup{Heading: heading})
		}
		last := &groups[len(groups)-1]
		last.Bindings = append(last.Bindings, b)
	}
	return groups
}

// Help lists the keys.
func Help(groups []KeyGroup) pane.Sheet {
	return pane.Sheet{Title: "Keys", Lines: func(t *look.Theme, w int) (lines []string) {
		for _, group := range groups {
			lines = append(lines, t.Paint(look.Accent, group.Heading))
			for _, b := range group.Bindings {
				lines = append(lines, t.Hang("  "+t.Fit(t.Paint(look.Strong, b.Label()), 9), look.Plain, b.Help, w)...)
			}
			lines = append(lines, "")
		}
		return lines[:len(lines)-1]
	}}
}

// Glossary lists a course's terms.
func Glossary(c *lesson.Course) pane.Sheet {
	return pane.Sheet{Title: "Glossary", Lines: func(t *look.Theme, w int) (lines []string) {
		for _, term := range c.Glossary {
			lines = append(lines, t.Paint(look.Accent, term.Name))
			lines = append(lines, t.Hang("  ", look.Plain, term.Meaning, w)...)
		}
		return lines
	}}
}
