package overlay

import (
	"strings"
	"unicode"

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

// Glossary lists a course's terms, with those that a card's text uses first.
func Glossary(c *lesson.Course, card string) pane.Sheet {
	var used, others []lesson.Term
	for _, term := range c.Glossary {
		if uses(card, term.Name) {
			used = append(used, term)
		} else {
			others = append(others, term)
		}
	}
	return pane.Sheet{Title: "Glossary", Lines: func(t *look.Theme, w int) (lines []string) {
		list := func(terms []lesson.Term) {
			for _, term := range terms {
				lines = append(lines, t.Paint(look.Accent, term.Name))
				lines = append(lines, t.Hang("  ", look.Plain, term.Meaning, w)...)
			}
		}
		if used != nil {
			lines = append(lines, t.Paint(look.Muted, "On this card"))
			list(used)
			lines = append(lines, "", t.Paint(look.Muted, "The other terms"))
		}
		list(others)
		return lines
	}}
}

// uses reports whether a text has a term, or its plural, as whole words. A part in brackets only spells the term out.
func uses(text, term string) bool {
	words := func(s string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
	}
	term, _, _ = strings.Cut(term, " (")
	text = words(text) + " "
	return strings.Contains(text, words(term)+" ") || strings.Contains(text, words(term)+"s ")
}
