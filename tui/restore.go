package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// restoreDelay is how long input is held for results that a server took back. It is held longer
// only while the data is being read again, since a control's next step may depend on that.
const restoreDelay = 500 * time.Millisecond

// restoring is the state of a lab whose results a server has taken back. Its frame stays as it was.
// The next input has them computed again, and is held briefly, since a key may act on them.
type restoring struct {
	dropped bool
	held    []tea.Msg
}

type (
	revokedMsg  struct{}
	restoredMsg struct{}
)

func (l *lab) dropIfRevoked() {
	if !l.stale && l.restoring.held == nil && l.jobs.DropIfRevoked() {
		l.restoring.dropped = true
		l.Pane().Stop() // it remembers the scene, and so the results
	}
}

// hold reports whether msg is input that must wait for the results.
func (l *lab) hold(msg tea.Msg) (held bool, command tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" {
			return false, nil
		}
	case tea.PasteMsg, tea.MouseMsg:
	default:
		return false, nil
	}
	r := &l.restoring
	if !r.dropped && r.held == nil {
		return false, nil
	}
	if r.dropped {
		l.submit()
		command = restoreTimer()
	}
	r.held = append(r.held, msg)
	return true, command
}

func restoreTimer() tea.Cmd {
	return tea.Tick(restoreDelay, func(time.Time) tea.Msg { return restoredMsg{} })
}

// stopHolding shows that the lab is at work, and ends the hold if it can.
func (l *lab) stopHolding() tea.Cmd {
	if s := &l.summary; l.restoring.held != nil && s.Running && s.Result == nil && !s.Waiting {
		l.present()
		return restoreTimer()
	}
	return l.releaseInput()
}

// releaseInput handles the input that was held.
func (l *lab) releaseInput() tea.Cmd {
	held := l.restoring.held
	l.restoring.held = nil
	var commands []tea.Cmd
	for _, msg := range held {
		_, command := l.Update(msg)
		commands = append(commands, command)
	}
	return tea.Batch(commands...)
}
