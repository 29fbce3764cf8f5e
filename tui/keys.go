package tui

import (
	"image"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/overlay"
	"kernellab/tui/internal/pane"
)

func (l *lab) controlBindings() []keys.Binding {
	usable := sync.OnceValue(func() bool {
		kind := l.Pane().About().Kind
		always := kind == pane.Plot && l.Selection() == nil
		return l.mode == "" && kind != pane.Menu && (always || l.sidebar.HasControls())
	})
	choose, change, enter := l.sidebar.Bindings()
	return []keys.Binding{choose.Only(usable), change.Only(usable), enter.Only(usable).Quietly(), l.fixBinding()}
}

const exportHelp = "export the pane as PNG, SVG or PDF, or its numbers or your drawing as CSV"

func (l *lab) fixBinding() keys.Binding {
	return keys.Try("f", "follow the offer", "do what a pane offers", l.applyFix).Only(func() bool { return l.drawn.fix != nil })
}

func (l *lab) generalBindings() []keys.Binding {
	var tabKeys []string
	for _, t := range l.tabs {
		tabKeys = append(tabKeys, t.key)
	}
	onPage := l.exp.Data == experiment.Blank
	undo, export := keys.On("u ctrl+z", "undo", "undo", l.undo), keys.On("e", "export", exportHelp, func() { l.askExport(false) })
	undo.Minor, export.Minor = !onPage, !onPage
	draw := keys.On("d", "draw your own", "draw your own points on a blank page", l.openPage)
	draw.Minor = l.at > 0
	if onPage {
		export.Short = "save"
	}
	return []keys.Binding{
		{Keys: tabKeys, Shown: "1…9 0", Help: "go to a pane", Do: func(at int) error { l.show(at); return nil }},
		keys.Pair("shift+tab tab", "tab", "pane", "next pane; with shift, the one before", func(direction int) {
			l.show((l.at + direction + len(l.tabs)) % len(l.tabs))
		}).Quietly(),
		keys.On("+", "", "more controls and figures, or fewer again", l.toggleFold),
		draw.Only(func() bool { return l.course.Lesson() == nil && l.mode == "" }),
		l.sharpBinding(),
		keys.On("P", "", "projector: only the picture and its sentence, or everything again", l.toggleProjector),
		keys.On("ctrl+l", "", "draw the screen again", func() { l.command = tea.ClearScreen }),
		undo,
		keys.On("U ctrl+r", "", "redo", l.redo),
		keys.On("R", "", "reset: start afresh from the first screen; u undoes it", l.reset),
		keys.On("o", "open", "open a file, or change how it is read; a pasted table opens too", l.browse).Quietly(),
		export,
		keys.On("E", "", "export the figure without its title and caption", func() { l.askExport(true) }),
		keys.On("S", "", "save the model, fitted to every row, for predict and explain", l.askToSaveModel),
		keys.On("w", "", "the fit in full: warnings, scores and the rows that it gets wrong", func() {
			l.Open(overlay.Report(func() *analysis.Summary { return l.summary.Result }))
		}),
		keys.On("y", "", "show and copy the command line, and the same in scikit-learn", l.showCommand),
		keys.On("g", "", "the glossary", l.openGlossary),
		keys.On("esc", "", "back out of a mode, an offer or a lesson", l.backOut),
		keys.On(finderKey, "", "find any pane, data set, kernel, machine, control, lesson or action by its name", l.openFinder),
		keys.On("?", "help", "this list of keys", l.showHelp),
		l.quitBinding(),
	}
}

func (l *lab) quitBinding() keys.Binding {
	return keys.On("q ctrl+c", "quit", "quit", func() { l.command = tea.Quit })
}

func (l *lab) commonKeyGroups() (everywhere, inLesson, inClass overlay.KeyGroup) {
	return overlay.KeyGroup{Heading: "Everywhere", Bindings: slices.Concat(l.controlBindings(), l.generalBindings())},
		overlay.KeyGroup{Heading: "In a lesson",
			Bindings: slices.Concat(l.course.Bindings(), l.course.AnswerBindings(), l.course.EditorBindings())},
		overlay.KeyGroup{Heading: "In a class", Bindings: l.classBindings()}
}

func (l *lab) showHelp() {
	everywhere, inLesson, inClass := l.commonKeyGroups()
	groups := append([]overlay.KeyGroup{everywhere}, overlay.ByMode(l.Pane().About().Title, l.Pane().Bindings(l))...)
	groups = append(groups, inLesson)
	if l.class.seat != nil {
		groups = append(groups, inClass)
	}
	l.Open(overlay.Help(groups))
}

// activeBindings lists the keys of the present mode. Where two that work share a key, the earlier wins.
func (l *lab) activeBindings() []keys.Binding {
	switch {
	case l.tooSmall():
		return []keys.Binding{l.quitBinding()}
	case l.course.Writing():
		return append(l.course.EditorBindings(), keys.On("ctrl+c", "quit", "quit", func() { l.command = tea.Quit }))
	case l.sheet != nil:
		return append(l.sheet.Bindings(l.size.Y, func() { l.sheet = nil }), l.quitBinding())
	}
	own := l.Pane().Bindings(l)
	if l.mode != "" {
		own = append(own, l.course.AnswerBindings()...)
	}
	own = slices.DeleteFunc(own, func(b keys.Binding) bool { return b.Mode != l.mode })
	// The pane's keys for moving come before the controls'; its others come after, as they do in the footer.
	split := slices.IndexFunc(own, func(b keys.Binding) bool { return len(b.Keys[0]) == 1 })
	if split < 0 || l.mode != "" {
		split = len(own)
	}
	var inLesson, inClass []keys.Binding
	if l.course.Lesson() != nil {
		inLesson = l.course.Bindings()
	}
	if l.class.seat != nil {
		inClass = l.classBindings()
	}
	controls := l.controlBindings()
	return slices.Concat(own[:split], controls[:2], inLesson, inClass, controls[2:], own[split:], l.generalBindings())
}

func (l *lab) press(key tea.KeyPressMsg) {
	if key.String() == "ctrl+l" { // it works in a prompt and over a sheet too, and changes nothing
		l.command = tea.ClearScreen
		return
	}
	l.notice = notice{}
	switch prompt := l.prompt; {
	case prompt == nil && l.finder == nil && !l.course.Writing(), l.tooSmall(), key.String() == "ctrl+c":
		l.showError(keys.Press(l.activeBindings(), key.String()))
	case l.course.Writing():
		l.showError(l.course.Type(key))
	case l.finder != nil:
		l.pressInFinder(key)
	default:
		closed, err := prompt.Press(key)
		if closed && l.prompt == prompt {
			l.prompt = nil
		}
		l.showError(err)
	}
}

func (l *lab) point(event tea.MouseMsg, action pane.Action) {
	if l.prompt != nil || l.sheet != nil || l.finder != nil || l.tooSmall() || l.course.Writing() {
		return
	}
	at := image.Pt(event.Mouse().X, event.Mouse().Y)
	if action == pane.Press {
		l.notice = notice{}
		if tab := slices.IndexFunc(l.drawn.tabs, func(end int) bool { return at.X < end }); at.Y == 0 && tab >= 0 {
			l.show(tab)
			return
		}
	}
	if chart := slices.IndexFunc(l.drawn.plots, at.In); chart >= 0 {
		area, right := l.drawn.plots[chart], event.Mouse().Button == tea.MouseRight
		l.showError(l.Pane().Point(l, pane.Click{Action: action, Chart: chart, Right: right, Cell: at.Sub(area.Min), Size: area.Size()}))
	}
}
