package tui

import (
	"slices"

	"kernellab/internal/experiment"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/overlay"
	"kernellab/tui/internal/sidebar"
)

// toggleFold takes the cursor off a control that folding hides.
func (l *lab) toggleFold() {
	l.unfolded = !l.unfolded
	if !l.unfolded && !slices.ContainsFunc(l.sidebar.Controls(), func(c sidebar.Control) bool { return c.Main && c.Name == l.sidebar.Focus }) {
		l.sidebar.Focus = ""
	}
}

func (l *lab) openGlossary() {
	card := ""
	if l.cardShown() {
		card = l.course.Step().Title + " " + l.course.Step().Outline()
	}
	l.Open(overlay.Glossary(l.course.Course(), card))
}

func (l *lab) toggleProjector() {
	l.projecting = !l.projecting
	if l.projecting {
		l.Say(look.Muted, "The keys work as before. P shows everything again.")
	}
}

// openPage goes back to the last drawing, if there was one.
func (l *lab) openPage() {
	if l.exp.Data != experiment.Blank {
		l.remember(true)
		page := l.exp.WithData(experiment.Blank)
		for _, m := range l.history.past {
			if m.exp.Data == experiment.Blank {
				page = m.exp.Source
			}
		}
		l.state = state{exp: l.exp.WithSource(page), values: l.values}
	}
	l.show(0)
}

func (l *lab) reset() {
	l.course.Close()
	l.remember(true)
	l.state, l.projecting = state{exp: experiment.Default()}, false
	l.show(0)
	l.sidebar.Focus = ""
	l.Say(look.Muted, "This is the first screen again. u takes you back.")
}

func (l *lab) backOut() {
	switch {
	case l.class.offer != nil:
		l.class.offer = nil
	case l.projecting:
		l.projecting = false
	case l.invitation() != "":
		l.invited = true
	default:
		l.course.Close()
	}
}
