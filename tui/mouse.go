package tui

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"
)

// pointer is a pane that takes the mouse. cell counts from the top left of its plot, which has size cells.
type pointer interface {
	point(l *lab, event tea.MouseMsg, cell, size image.Point)
}

func (l *lab) point(event tea.MouseMsg) {
	if l.prompt != nil || l.sheet != nil || l.cramped() {
		return
	}
	at := image.Pt(event.Mouse().X, event.Mouse().Y)
	if _, click := event.(tea.MouseClickMsg); click {
		l.notice = notice{}
		if tab := slices.IndexFunc(l.drawn.tabs, func(end int) bool { return at.X < end }); at.Y == 0 && tab >= 0 {
			l.show(tab)
			return
		}
	}
	if p, ok := l.pane().(pointer); ok && at.In(l.drawn.plot) {
		p.point(l, event, at.Sub(l.drawn.plot.Min), l.drawn.plot.Size())
	}
}
