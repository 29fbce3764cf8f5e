package lesson

import (
	"context"
	"regexp"
	"strings"

	"kernellab/internal/analysis"
)

// template is text with placeholders for figures.
type template struct {
	at     place
	source string
	parts  []part
}

// part is some text, and perhaps a figure after it.
type part struct {
	text   string
	figure *placeholder
}

var braces = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}|[{}]`)

func parseTemplate(b block) (template, error) {
	t, text, done := template{at: b.at, source: b.String()}, b.String(), 0
	for _, m := range braces.FindAllStringIndex(text, -1) {
		next, token, at := part{text: text[done:m[0]]}, text[m[0]:m[1]], b.lineAt(m[0])
		switch token {
		case "{{", "}}":
			next.text += token[:1]
		case "{", "}":
			return t, at.problem("this %s has no partner: write %s for the brace itself", token, token+token)
		default:
			var err error
			if next.figure, err = parsePlaceholder(at, token); err != nil {
				return t, err
			}
		}
		t.parts, done = append(t.parts, next), m[1]
	}
	t.parts = append(t.parts, part{text: text[done:]})
	return t, nil
}

// filler fills templates in for one step, and gathers the failures.
type filler struct {
	workspace  *analysis.Workspace
	own, yours Setup // the step's, and the learner's solution
	failures   []error
}

func (f *filler) fill(ctx context.Context, t template) string {
	var text strings.Builder
	for _, p := range t.parts {
		text.WriteString(p.text)
		if p.figure == nil {
			continue
		}
		on := f.own
		if p.figure.yours {
			on = f.yours
		}
		r, err := p.figure.read(ctx, f.workspace, on)
		if err != nil {
			f.failures = append(f.failures, p.figure.at.problem("{%s} cannot be computed: %v", p.figure.name, err))
		}
		text.WriteString(r.text)
	}
	return text.String()
}

func (f *filler) fillAll(ctx context.Context, templates []template) []string {
	var texts []string
	for _, t := range templates {
		texts = append(texts, f.fill(ctx, t))
	}
	return texts
}
