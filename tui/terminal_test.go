package tui

import (
	"bytes"
	"context"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// terminal runs the real program in an emulator. It waits for events, never for time to pass.
type terminal struct {
	t        *testing.T
	lab      *lab
	emulator *vt.SafeEmulator
	keys     *io.PipeWriter
	resize   chan Size
	ended    chan error

	// The test holds mu except while it waits, so it may look into the lab at any other time.
	mu              sync.Mutex
	changed         *sync.Cond
	sent, received  int
	idle, abandoned bool
	frame           string
}

// watched tells the terminal what the lab has handled and drawn.
type watched struct {
	*lab
	terminal *terminal
}

func (w watched) Update(msg tea.Msg) (_ tea.Model, command tea.Cmd) {
	w.terminal.note(func(t *terminal) {
		_, command = w.lab.Update(msg)
		switch msg.(type) {
		case tea.KeyPressMsg, tea.PasteMsg, tea.WindowSizeMsg, tea.MouseMsg:
			t.received++
		}
		t.idle, t.frame = !w.jobs.Busy() && !w.stale, w.frame.Content
	})
	return w, command
}

// View takes the lock too, because a test may give the lab a message itself.
func (w watched) View() (view tea.View) {
	w.terminal.note(func(*terminal) { view = w.lab.View() })
	return view
}

// letRun lets the program run while the test blocks on it.
func (t *terminal) letRun(block func()) {
	t.mu.Unlock()
	defer t.mu.Lock()
	block()
}

func (t *terminal) note(change func(*terminal)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(t)
	t.changed.Broadcast()
}

// Write ends lines as a terminal's driver does.
func (t *terminal) Write(p []byte) (n int, err error) {
	t.note(func(t *terminal) { _, err = t.emulator.Write(bytes.ReplaceAll(p, []byte("\n"), []byte("\r\n"))) })
	return len(p), err
}

func start(t *testing.T, o Options, width, height int) *terminal {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	l, err := newLab(ctx, o)
	if err != nil {
		t.Fatal(err)
	}
	l.resting.after, l.remote = 0, true
	in, keys := io.Pipe()
	term := &terminal{t: t, lab: l, emulator: vt.NewSafeEmulator(width, height), keys: keys, resize: make(chan Size),
		ended: make(chan error, 1), sent: 1}
	term.changed = sync.NewCond(&term.mu)
	if deadline, ok := t.Deadline(); ok {
		// Just before go test gives up, a wait that never ended shows its screens.
		alarm := time.AfterFunc(time.Until(deadline)*9/10, func() { term.note(func(t *terminal) { t.abandoned = true }) })
		t.Cleanup(func() { alarm.Stop() })
	}
	replies := make(chan []byte, 64) // the emulator must never wait for the program to read
	go func() {
		defer close(replies)
		for {
			reply := make([]byte, 256)
			n, err := term.emulator.Read(reply)
			if err != nil {
				return
			}
			replies <- reply[:n]
		}
	}()
	go func() {
		for reply := range replies {
			_, _ = keys.Write(reply)
		}
	}()
	go func() {
		err := play(ctx, watched{l, term},
			Terminal{In: in, Out: term, Environ: []string{"TERM=xterm-256color"}, Remote: true, Width: width, Height: height, Resize: term.resize})
		if err == nil {
			err = l.close()
		}
		term.ended <- err
		close(term.ended)
	}()
	term.mu.Lock()
	t.Cleanup(func() {
		term.mu.Unlock()
		stop()
		if err := <-term.ended; err != nil {
			t.Error(err)
		}
		_ = keys.Close()
		_ = term.emulator.InputPipe().(io.Closer).Close()
	})
	term.settle()
	return term
}

func trimmed(screen string) string {
	lines := strings.Split(ansi.Strip(screen), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \r")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// until returns the emulator's screen once it shows the lab's latest frame, and that satisfies ready.
func (t *terminal) until(ready func(screen string) bool) string {
	for {
		if frame := trimmed(t.frame); t.received >= t.sent && ready(frame) && trimmed(t.emulator.Render()) == frame {
			return frame
		}
		if t.abandoned {
			t.t.Fatalf("after %d of %d events the lab drew\n%s\nand the terminal shows\n%s",
				t.received, t.sent, trimmed(t.frame), trimmed(t.emulator.Render()))
		}
		t.changed.Wait()
	}
}

func (t *terminal) settle() string { return t.until(func(string) bool { return t.idle }) }

func (t *terminal) await(text string) string {
	return t.until(func(screen string) bool { return strings.Contains(screen, text) })
}

// send writes the bytes of one event.
func (t *terminal) send(event string) {
	t.sent++
	t.letRun(func() {
		if _, err := io.WriteString(t.keys, event); err != nil {
			t.t.Fatal(err)
		}
	})
}

func sequence(key string) string {
	named := map[string]string{
		"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "end": "\x1b[F",
		"enter": "\r", "tab": "\t", "space": " ", "esc": "\x1b[27u",
	}
	if escape, ok := named[key]; ok {
		return escape
	}
	return key
}

// press sends keys, separated by spaces, and lets the lab settle after each.
func (t *terminal) press(keys string) (screen string) {
	for key := range strings.FieldsSeq(keys) {
		t.send(sequence(key))
		screen = t.settle()
	}
	return screen
}

// enter types a line into the open prompt.
func (t *terminal) enter(text string) string {
	for _, r := range text {
		t.send(string(r))
	}
	return t.press("enter")
}

func (t *terminal) setSize(width, height int) string {
	t.emulator.Resize(width, height)
	t.sent++
	t.letRun(func() { t.resize <- Size{width, height} })
	return t.settle()
}

func (t *terminal) quit() {
	t.send("q")
	t.letRun(func() {
		if err := <-t.ended; err != nil {
			t.t.Fatal(err)
		}
	})
}

func contains(t *testing.T, screen string, wanted ...string) {
	t.Helper()
	words := strings.Join(strings.Fields(strings.ReplaceAll(screen, "│", " ")), " ")
	for _, text := range wanted {
		if !strings.Contains(words, text) {
			t.Fatalf("no %q in:\n%s", text, screen)
		}
	}
}
