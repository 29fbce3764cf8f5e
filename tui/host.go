package tui

import (
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/overlay"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/panes/lessons"
	"kernellab/tui/internal/sidebar"
)

// The lab is the host of the panes, the sidebar and the course. Each sees only the methods that its own Host lists.

func (l *lab) Pane() pane.Pane {
	if l.opening {
		return l.opener
	}
	return l.tabs[l.at].Pane
}

func (l *lab) Scene() pane.Scene {
	if l.parsed.spec != l.exp.Kernel {
		l.parsed.spec, l.parsed.kernel = l.exp.Kernel, experiment.Kernel(l.exp.Kernel)
	}
	at := l.layout()
	return pane.Scene{
		Experiment: l.exp, Typed: l.parsed.kernel, Summary: l.summary.Result,
		Pane: l.Pane().About().Name, Values: l.values, Mode: l.mode, InStep: l.Selection() != nil, Folded: l.folded(),
		Theme: l.theme, Area: at.picture.Size(), Legend: l.paneRoom().legendRows, SideWidth: sidebarWidth(l.size.X) - 4,
	}
}

func (l *lab) Change(e experiment.Experiment) error { return l.adopt(state{exp: e, values: l.values}) }

func (l *lab) Amend(e experiment.Experiment) { l.exp = e }

func (l *lab) Set(name, value string) error {
	values, err := pane.With(l.Pane(), l.Scene(), name, value)
	if err != nil {
		return err
	}
	return l.adopt(state{exp: l.exp, values: values})
}

func (l *lab) Adjust(name, value string) error {
	values, err := pane.With(l.Pane(), l.Scene(), name, value)
	if err == nil {
		l.values = values
	}
	return err
}

func (l *lab) ClearSettings() { l.values = l.values.Replace(l.Pane().About().Name, nil) }

func (l *lab) Mode() string { return l.mode }

func (l *lab) Selection() sidebar.Selection {
	names := l.values[l.Pane().About().Name][showSetting]
	if names == "" || !l.cardShown() {
		return nil
	}
	return strings.Split(names, ",")
}

func (l *lab) SetMode(mode string) { l.mode = mode }

func (l *lab) Say(role look.Role, text string) { l.notice = notice{role, plain.Line(text)} }

func (l *lab) Ask(label, value string, accept func(string) error) {
	l.prompt = overlay.NewPrompt(label, value, accept)
}

func (l *lab) AskAfter(label, typed string, accept func(string) error) {
	l.Ask(label, "", accept)
	l.prompt.Paste(tea.PasteMsg{Content: typed})
}

func (l *lab) Open(s pane.Sheet) { l.sheet = &overlay.Sheet{Sheet: s} }

func (l *lab) CloseDialog() { l.show(l.at) }

func (l *lab) SetUp(s lesson.Setup) error {
	l.remember(true)
	l.state, l.invited = state{exp: s.Experiment}, true
	return l.setView(s.Pane, s.Settings)
}

// Reread needs a new workspace, since results on a user's files are cached with the one that read them.
func (l *lab) Reread() {
	l.workspace, l.announced = new(*l.workspace), experiment.Source{}
	l.jobs.Expire()
}

func (l *lab) ShowList() { l.showError(l.setView(lessons.Name, nil)) }

func (l *lab) CardSize() image.Point { return l.layout().card.Size() }
