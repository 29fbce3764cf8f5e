package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/analysis"
	"kernellab/internal/base/sched"
	"kernellab/tui/internal/pane"
)

// The lab's own messages.
type (
	jobsMsg  struct{}
	frameMsg struct{ due time.Time } // an older one is ignored; zero stands for now
	tickMsg  struct{}                // of an animation
	classMsg struct{}
)

func (l *lab) await(signal <-chan struct{}, msg tea.Msg) tea.Cmd {
	return func() tea.Msg {
		select {
		case <-signal:
			return msg
		case <-l.ctx.Done():
			return nil
		}
	}
}

// Init implements tea.Model.
func (l *lab) Init() tea.Cmd {
	l.frame.AltScreen = true
	commands := []tea.Cmd{tea.RequestBackgroundColor, l.await(l.jobs.Ready(), jobsMsg{}), l.await(l.jobs.Revoked(), revokedMsg{})}
	if seat := l.class.seat; seat != nil {
		commands = append(commands, l.await(seat.Changed(), classMsg{}))
	}
	return tea.Batch(commands...)
}

// Update implements tea.Model.
func (l *lab) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	held, command := l.hold(msg)
	if held {
		return l, command
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		l.press(msg)
		command, l.command = tea.Batch(l.command, l.awaitRest(), l.sharp.noteMove()), nil
	case restMsg:
		if !l.rest(msg) {
			return l, nil
		}
	case tea.PasteMsg:
		l.paste(msg)
	case tea.MouseClickMsg:
		l.point(msg, pane.Press)
	case tea.MouseMotionMsg:
		l.point(msg, pane.Drag)
		command = l.sharp.noteMove()
	case tea.MouseReleaseMsg:
		l.point(msg, pane.Release)
	case tea.WindowSizeMsg:
		l.size = clamp(msg.Width, msg.Height)
	case tea.ColorProfileMsg:
		l.profile = msg.Profile
		l.restyle()
		command = l.askAboutImages()
	case tea.ImageSupportMsg:
		l.sharp.support = msg
		l.settlePictures()
	case releasedMsg:
		if !msg.moved.Equal(l.sharp.moved) {
			return l, nil
		}
		l.sharp.held = false
	case tea.BackgroundColorMsg:
		if l.themeGiven && l.dark != msg.IsDark() {
			return l, nil
		}
		l.dark, l.background = msg.IsDark(), msg.Color
		l.restyle()
	case jobsMsg:
		command = l.await(l.jobs.Ready(), jobsMsg{})
		if !l.receive() {
			return l, command
		}
		if l.restoring.held != nil {
			if l.jobs.Busy() {
				return l, command
			}
			return l, tea.Batch(command, l.releaseInput())
		}
	case restoredMsg:
		return l, l.stopHolding()
	case revokedMsg:
		l.dropIfRevoked()
		return l, l.await(l.jobs.Revoked(), revokedMsg{})
	case classMsg:
		command = l.awaitClass()
		if !l.receiveClassUpdate() {
			return l, command
		}
		l.submit()
		return l, tea.Batch(command, l.drawSoon(250*time.Millisecond))
	case tickMsg:
		l.tickDue = false
		l.showError(l.Pane().Tick(l))
		command = l.sharp.noteMove()
	case frameMsg:
		if l.stale && (msg.due.IsZero() || msg.due.Equal(l.frameDue)) {
			l.present()
		}
		return l, nil
	default:
		return l, nil
	}
	l.submit()
	command = tea.Batch(command, l.nextTick())
	if delay := l.frameDelay(); delay > 0 {
		return l, tea.Batch(command, l.drawSoon(delay))
	}
	l.present()
	return l, command
}

// present saves the place only now, so that the disk does not hold up the picture.
func (l *lab) present() {
	l.stale = false
	if l.remote {
		l.composeInPool()
	} else {
		l.compose()
	}
	l.layImages()
	l.savePlace()
	l.dropIfRevoked()
}

// View implements tea.Model.
func (l *lab) View() tea.View { return l.frame }

func (l *lab) drawSoon(delay time.Duration) tea.Cmd {
	due := time.Now().Add(delay)
	if l.stale && l.frameDue.Before(due) {
		return nil
	}
	l.stale, l.frameDue = true, due
	return tea.Tick(delay, func(time.Time) tea.Msg { return frameMsg{due} })
}

func (l *lab) nextTick() tea.Cmd {
	period := l.Pane().Period(l.Scene())
	if period == 0 || l.tickDue {
		return nil
	}
	l.tickDue = true
	return tea.Tick(period, func(time.Time) tea.Msg { return tickMsg{} })
}

// receive reports whether there was anything.
func (l *lab) receive() bool {
	if !l.jobs.Collect() {
		return false
	}
	l.settle()
	l.announceData()
	l.askInPreview()
	if !l.resting.moving {
		l.course.MarkTask()
	}
	return true
}

// submit asks for what the screen needs now, and stops the rest.
func (l *lab) submit() {
	l.restoring.dropped = false
	l.course.Advance()
	e, w := l.exp, l.workspace
	l.summary.Want(l.jobs, e, func(ctx context.Context, show func(*analysis.Summary)) (*analysis.Summary, error) {
		return w.Summary(ctx, e, show)
	})
	l.course.Submit(l.jobs, w)
	for _, t := range append(slices.Clip(l.tabs), tab{Pane: l.opener}) {
		if t.Pane == l.Pane() && !l.tooSmall() {
			t.Submit(l.jobs, w, l.Scene())
		} else {
			t.Stop()
		}
	}
}

// finish does without a terminal what Update does, until no work is left.
func (l *lab) finish() error {
	for l.submit(); l.jobs.Busy(); l.submit() {
		sched.Report(l.ctx, l.jobs.Progress())
		select {
		case <-l.jobs.Ready():
			l.receive()
		case <-l.ctx.Done():
			return l.ctx.Err()
		}
	}
	return nil
}
