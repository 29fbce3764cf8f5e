package tui

import (
	"maps"
	"slices"

	"kernellab/internal/experiment"
	"kernellab/tui/internal/look"
)

const undoDepth = 300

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
	l.history = history{past: slices.Delete(past, 0, max(len(past)-undoDepth, 0))}
}

// adopt makes next the state, if it is a sound one.
func (l *lab) adopt(next state) error {
	if err := next.exp.Check(); err != nil {
		return err
	}
	if next.exp != l.exp || !maps.Equal(next.view, l.view) {
		l.remember(false)
		l.memory.note(l.exp)
		l.state = next
	}
	return nil
}

func (l *lab) change(e experiment.Experiment) error { return l.adopt(state{e, l.view}) }

// changeBy changes the experiment as command-line flags would.
func (l *lab) changeBy(args ...string) error {
	e, err := l.exp.With(args...)
	if err != nil {
		return err
	}
	return l.change(e)
}

func (l *lab) travel(from, to *[]moment, verb string) {
	if len(*from) == 0 {
		l.say(look.Muted, "There is nothing to "+verb+".")
		return
	}
	m := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, moment{l.state, l.at, m.switched})
	if l.state, l.cursor.holding = m.state, false; m.switched {
		l.show(m.pane)
	}
}

func (l *lab) undo() { l.travel(&l.history.past, &l.history.future, "undo") }
func (l *lab) redo() { l.travel(&l.history.future, &l.history.past, "redo") }
