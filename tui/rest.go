package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// usualRest is longer than the time between the repeats of a key that is held.
const usualRest = 350 * time.Millisecond

// resting keeps a task from passing on a value that a held key only runs through.
type resting struct {
	after   time.Duration // zero counts every value
	presses int
	moving  bool
}

// restMsg says that some time has passed since a press.
type restMsg struct{ press int }

// awaitRest follows each key.
func (l *lab) awaitRest() tea.Cmd {
	r := &l.resting
	r.presses++
	r.moving = r.after > 0 && l.course.Unsolved()
	if !r.moving {
		return nil
	}
	msg := restMsg{r.presses}
	return tea.Tick(r.after, func(time.Time) tea.Msg { return msg })
}

// rest reports whether no key has come since the message's.
func (l *lab) rest(msg restMsg) bool {
	if msg.press != l.resting.presses {
		return false
	}
	l.resting.moving = false
	l.course.MarkTask()
	return true
}
