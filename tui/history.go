package tui

import (
	"slices"

	"kernellab/tui/internal/look"
)

// Undo goes so many steps back, or fewer with a large drawing, since a server holds this for every student.
const undoDepth, undoBytes = 300, 1 << 20

type history struct{ past, future []moment }

// moment is a state, and the pane to return to if the change that ended it left that pane.
type moment struct {
	state
	pane     int
	switched bool
}

// remember makes the present the next thing that undo returns to.
func (l *lab) remember(switching bool) {
	past := append(l.history.past, moment{l.state, l.at, switching})
	l.history = history{past: slices.Delete(past, 0, max(len(past)-min(undoDepth, undoBytes/(len(l.exp.Edits)+1)), 0))}
}

// adopt makes next the state, if it is a sound one.
func (l *lab) adopt(next state) error {
	if err := next.exp.Check(); err != nil {
		return err
	}
	if next.exp != l.exp || !next.values.Equal(l.values) {
		l.remember(false)
		l.sidebar.Remember(l.exp)
		l.exp, l.values = next.exp, next.values
	}
	return nil
}

func (l *lab) restore(from, to *[]moment, verb string) {
	if len(*from) == 0 {
		l.Say(look.Muted, "There is nothing to "+verb+".")
		return
	}
	m := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, moment{l.state, l.at, m.switched})
	l.state = m.state
	if m.switched {
		l.show(m.pane)
	}
}

func (l *lab) undo() { l.restore(&l.history.past, &l.history.future, "undo") }
func (l *lab) redo() { l.restore(&l.history.future, &l.history.past, "redo") }
