package tui

import (
	"image"
	"slices"

	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/sidebar"
)

// layout is where the parts of the screen go. A part that is not shown is empty.
type layout struct {
	tabs, footer        bool
	help                bool // a line above the footer explains the focused control
	sidebar, main, card image.Rectangle
	// framed says that main is a box. Otherwise its first row is the title.
	framed   bool
	picture  image.Rectangle // inside main, above the note
	noteRows int
	line     bool // the controls stand on main's last row
}

// room is what a pane's last picture needed beside its charts. The next is computed for what is left.
type room struct {
	legendRows int
	panel      bool
}

func (l *lab) paneRoom() room {
	if r, known := l.room[l.Pane().About().Name]; known {
		return r
	}
	return room{legendRows: 1}
}

const (
	// sidebarFrom is the width from which a lesson's step keeps the left column.
	sidebarFrom = 110
	// leastPicture is the rows of main that a long card leaves.
	leastPicture = 9
)

// sidebarWidth fits "γ ‹ auto 0.879 ›" at the least, and leaves all further room to the picture.
func sidebarWidth(window int) int { return min(max(window/4, 24), 30) }

// foldable is false beside a lesson's card, which may ask for any figure, and in a dialog, which has only its own controls.
func (l *lab) foldable() bool { return !l.cardShown() && l.Pane().About().Kind != pane.Dialog }

// folded reports whether the screen is the quiet one.
func (l *lab) folded() bool { return !l.unfolded && l.foldable() }

func (l *lab) tooSmall() bool { return l.size.X < minWidth || l.size.Y < minHeight }

// cardShown reports whether a lesson's card is on the screen. The list of lessons and a file's preview need the room.
func (l *lab) cardShown() bool { return l.course.Lesson() != nil && l.Pane().About().Kind == pane.Plot }

func (l *lab) layout() layout {
	body := image.Rect(0, 0, max(l.size.X, minWidth), max(l.size.Y, minHeight))
	projecting := l.projecting && l.Pane().About().Kind == pane.Plot
	only := l.Selection()
	narrowStep := only != nil && (body.Dx() < sidebarFrom || only.Empty())
	at := layout{footer: !projecting, tabs: !projecting && !narrowStep}
	at.framed = at.tabs
	if at.tabs {
		body.Min.Y++
	}
	if at.footer {
		body.Max.Y--
	}
	// In any other case the column has the room to explain the control, or a card does that.
	at.help = at.framed && l.unfolded && l.foldable() && l.Pane().About().Kind == pane.Plot
	if at.help {
		body.Max.Y--
	}
	if l.cardShown() {
		at.card = body
		body.Max.Y -= min(l.course.CardHeight(l.theme, body.Dx()), body.Dy()-leastPicture)
		at.card.Min.Y = body.Max.Y
	}
	at.main = body
	if at.framed || l.paneRoom().panel {
		at.sidebar = body
		at.sidebar.Max.X = sidebarWidth(l.size.X)
		at.main.Min.X = at.sidebar.Max.X
	}
	at.picture = image.Rectangle{at.main.Min.Add(image.Pt(2, 1)), at.main.Max.Sub(image.Pt(2, 1))}
	if !at.framed {
		at.line = only != nil && !only.Empty() && at.sidebar.Empty()
		at.picture = image.Rectangle{at.main.Min.Add(image.Pt(1, 1)), at.main.Max.Sub(image.Pt(1, 0))}
	}
	if at.line {
		at.picture.Max.Y--
	}
	at.noteRows = l.noteRows(at.picture.Size())
	at.picture.Max.Y -= at.noteRows
	return at
}

// noteRows is the room kept for the pane's sentence, the same whatever it says, so that the plot does not jump.
func (l *lab) noteRows(size image.Point) int {
	only := l.Selection()
	switch {
	case only != nil && !slices.Contains(only, sidebar.Note):
		return 0 // the card is the sentence
	case only == nil && size.Y < 14: // the picture gets the room first
		return 0
	case size.X < 76 || size.Y >= 28: // a narrow sentence needs a third row, and a tall window can spare one
		return 3
	}
	return 2
}
