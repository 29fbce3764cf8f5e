package tui

import (
	"context"
	"image"
	"io"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/base/sched"
	"kernellab/tui/internal/remote"
)

const (
	// A frame that shows unfinished work waits for workDelay, since most jobs end sooner.
	workDelay = 50 * time.Millisecond
	// On an overloaded server it waits for shedWorkDelay, and any other for shedFramePeriod after the last.
	// A frame costs more than most jobs, so a second one for each key would keep the server overloaded.
	shedWorkDelay   = 2 * time.Second
	shedFramePeriod = 200 * time.Millisecond
)

// remoteModel shows a model on a remote.Screen, in a program that has no renderer.
type remoteModel struct {
	tea.Model
	screen  *remote.Screen
	size    image.Point
	answers remote.Answers
}

func (m *remoteModel) Update(msg tea.Msg) (_ tea.Model, command tea.Cmd) {
	switch window := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = image.Pt(window.Width, window.Height)
	case tea.ImageSupportMsg:
		return m, nil // without its renderer, Bubble Tea has not asked the terminal
	}
	switch msg {
	case tea.ClearScreen():
		m.screen.Repaint()
	case tea.RequestImageSupport():
		m.screen.AskAboutImages()
	}
	if support, complete := m.answers.Hear(msg, m.size); complete {
		msg = support
	}
	m.Model, command = m.Model.Update(msg)
	m.screen.Show(m.View(), m.size)
	return m, command
}

// composeInPool shares a server's processors with the jobs, ahead of them. So a long job
// gives way to the screens, and only a few frames are in the making at any time.
func (l *lab) composeInPool() {
	err := l.client.Run(sched.Urgent(), func(ctx context.Context) error {
		l.compose()
		l.jobs.Shedding = sched.Overloaded(ctx)
		return nil
	})
	if err != nil {
		panic(err) // it was one
	}
	l.composed = time.Now()
}

// frameDelay is how long to wait with the next frame. Zero means not at all.
func (l *lab) frameDelay() time.Duration {
	switch {
	case l.working() && l.jobs.Shedding:
		return shedWorkDelay
	case l.working():
		return workDelay
	case l.jobs.Shedding:
		return max(shedFramePeriod-time.Since(l.composed), 0)
	}
	return 0
}

// lockedWriter keeps the screen's writes apart from the program's.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}
