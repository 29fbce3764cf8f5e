package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
)

// The lab's own messages.
type (
	mailMsg  struct{}
	frameMsg struct{}
	roomMsg  struct{}
)

func (l *lab) await(signal <-chan struct{}, msg tea.Msg) tea.Cmd {
	return func() tea.Msg {
		select {
		case <-signal:
			return msg
		case <-l.jobs.ctx.Done():
			return nil
		}
	}
}

// Init implements tea.Model.
func (l *lab) Init() tea.Cmd {
	l.frame.AltScreen = true
	commands := []tea.Cmd{tea.RequestBackgroundColor, l.await(l.jobs.mail.full, mailMsg{})}
	if seat := l.school.seat; seat != nil {
		commands = append(commands, l.await(seat.Changed(), roomMsg{}))
	}
	return tea.Batch(commands...)
}

// Update implements tea.Model.
func (l *lab) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var command tea.Cmd
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		command = l.press(msg)
	case tea.PasteMsg:
		l.paste(msg)
	case tea.MouseClickMsg, tea.MouseMotionMsg, tea.MouseReleaseMsg:
		l.point(msg.(tea.MouseMsg))
	case tea.WindowSizeMsg:
		l.size = clamp(msg.Width, msg.Height)
	case tea.ColorProfileMsg:
		l.profile = msg.Profile
		l.restyle()
	case tea.BackgroundColorMsg:
		l.dark = msg.IsDark()
		l.restyle()
	case mailMsg:
		l.receive()
		command = l.await(l.jobs.mail.full, mailMsg{})
	case roomMsg:
		if command = l.await(l.school.seat.Changed(), roomMsg{}); !l.hearRoom() {
			return l, command
		}
		return l, tea.Batch(command, l.drawSoon(250*time.Millisecond))
	case frameMsg:
		if l.frameDue = false; !l.stale {
			return l, nil
		}
		l.present()
		return l, nil
	default:
		return l, nil
	}
	l.submit()
	// Most jobs end before anyone would notice, and waiting for them saves drawing, and sending, two frames.
	if l.jobs.busy() {
		return l, tea.Batch(command, l.drawSoon(50*time.Millisecond))
	}
	l.present()
	return l, command
}

// present saves the place only now, so that the disk does not hold up the picture.
func (l *lab) present() {
	l.stale = false
	l.compose()
	l.savePlace()
}

// View implements tea.Model.
func (l *lab) View() tea.View { return l.frame }

func (l *lab) drawSoon(delay time.Duration) tea.Cmd {
	if l.stale = true; l.frameDue {
		return nil
	}
	l.frameDue = true
	return tea.Tick(delay, func(time.Time) tea.Msg { return frameMsg{} })
}

func (l *lab) receive() {
	for _, call := range l.jobs.collect() {
		call(l)
	}
	l.noticeData()
	l.noticeErrand()
	l.noticeTask()
}

// submit asks for what the screen needs now, and stops the rest.
func (l *lab) submit() {
	l.jobs.want(l.jobs.slot(summarySlot), l.bench, summaryRequest{l.exp})
	l.jobs.want(l.jobs.slot(cardSlot), l.bench, l.cardRequest())
	s := l.scene()
	for _, p := range slices.Concat(l.panes, []pane{opener{}}) {
		var r request
		if p.name() == s.pane.name() && !l.cramped() {
			r = s.pane.request(s)
		}
		l.jobs.want(l.jobs.slot(p.name()), l.bench, r)
	}
}

// finish does without a terminal what Update does, until no work is left.
func (l *lab) finish() error {
	for l.submit(); l.jobs.busy(); l.submit() {
		select {
		case <-l.jobs.mail.full:
			l.receive()
		case <-l.jobs.ctx.Done():
			return l.jobs.ctx.Err()
		}
	}
	return nil
}
