package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"

	"kernellab/tui"
)

// A screen counts as finished once the lab has written nothing for stillness.
const stillness, patience = 500 * time.Millisecond, 30 * time.Second

// terminal is an emulator in which the real lab runs.
type terminal struct {
	keys  *io.PipeWriter
	ended chan error

	mu       sync.Mutex
	emulator *vt.Emulator
	active   time.Time // of the last output
}

func openLab(o tui.Options, size tui.Size) *terminal {
	in, keys := io.Pipe()
	t := &terminal{keys: keys, ended: make(chan error, 1), emulator: vt.NewEmulator(size.Width, size.Height)}
	go func() { _, _ = io.Copy(io.Discard, t.emulator) }() // its replies to queries, on which it would block
	go func() {
		err := tui.Run(context.Background(), o, tui.Terminal{
			In: in, Out: t, Remote: true, Width: size.Width, Height: size.Height,
			Environ: []string{"TERM=xterm-256color", "COLORTERM=truecolor"},
		})
		in.CloseWithError(err)
		t.ended <- err
	}()
	return t
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.active = time.Now()
	return t.emulator.Write(p)
}

// press types keys, and returns the finished screen, which must have the expected text.
func (t *terminal) press(keys, expected string) (screen string, err error) {
	if _, err := io.WriteString(t.keys, keys); err != nil {
		return "", err
	}
	pressed := time.Now()
	for time.Since(pressed) < patience {
		time.Sleep(stillness)
		t.mu.Lock()
		text, still := t.emulator.String(), time.Since(t.active) >= stillness
		screen = t.emulator.Render()
		t.mu.Unlock()
		if still && strings.Contains(text, expected) && !strings.Contains(text, "updating") {
			return screen, nil
		}
	}
	return "", fmt.Errorf("after the keys %q, the screen did not come to rest with %q:\n%s", keys, expected, screen)
}

func (t *terminal) quit() error {
	_, _ = io.WriteString(t.keys, "q") // if the lab has ended already, its own error says why
	return <-t.ended
}
