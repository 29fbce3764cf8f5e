package server_test

import (
	"encoding/json"
	"io"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"golang.org/x/crypto/ssh"

	"kernellab/internal/server"
)

// screen is a terminal with the real lab in it.
type screen struct {
	*ssh.Session
	t      *testing.T
	keys   io.Writer
	stderr transcript
	drawn  chan struct{}
	ended  chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	title    string
}

// lab claims a window of any size, and shows its top left 120×36.
func (p person) lab(args string, width, height int) *screen {
	s := &screen{Session: p.session(false), t: p.t, drawn: make(chan struct{}, 1), ended: make(chan struct{})}
	s.emulator = vt.NewEmulator(120, 36)
	s.emulator.SetCallbacks(vt.Callbacks{Title: func(title string) { s.title = title }})
	s.keys, s.Stdout, s.Stderr = must(s.StdinPipe())(p.t), s, &s.stderr
	// The terminal's answers to queries are dropped, as some terminals never give any.
	go func() { _, _ = io.Copy(io.Discard, s.emulator) }()
	check(p.t, s.RequestPty("xterm-256color", height, width, nil))
	check(p.t, s.Start(args))
	go func() {
		defer close(s.ended)
		_ = s.Wait()
	}()
	return s
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.drawn <- struct{}{}:
	default:
	}
	return s.emulator.Write(p)
}

func (s *screen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.title + "\n" + s.emulator.String()
}

// shows waits until the title or the screen has the text.
func (s *screen) shows(want string) {
	s.t.Helper()
	var lastChance <-chan time.Time // to show the screen before go test gives up
	if deadline, set := s.t.Deadline(); set {
		lastChance = time.After(time.Until(deadline) * 9 / 10)
	}
	for !strings.Contains(s.text(), want) {
		select {
		case <-s.drawn:
		case <-lastChance:
			s.t.Fatalf("the lab never showed %q:\n%s", want, s.text())
		case <-s.ended:
			s.t.Fatalf("the lab ended (%s) without showing %q:\n%s", &s.stderr, want, s.text())
		}
	}
}

func (s *screen) press(keys, want string) {
	s.t.Helper()
	must(io.WriteString(s.keys, keys))(s.t)
	s.shows(want)
}

const ownCourse = `@format 1

# own: The teacher's own
One sum.

## number sum: Add two numbers
@pane boundary
@set --data rings
What is 2 + 2?
@answer 4
@right It is four.
@wrong Count again.

## recall end: Remember
Sums add.
`

func TestKillLosesNoAcknowledgedAnswer(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	course := writeLines(t, ownCourse)
	c, child := launch(t, config, "--lessons", course)
	lab := c.join("", keys[0].auth()).lab("--lesson own", 120, 36)
	lab.shows("What is 2 + 2?")
	lab.press("a5\r", "Not quite")
	lab.press("a4\r", "It is four.")
	check(t, child.Process.Kill())
	c.stop()

	got := marks(t, c.state, "student1")
	if got["questions_right"] != "1" || got["wrong_answers"] != "1" || got["right_first_time"] != "0" || got["own_steps_done"] != "1" {
		t.Errorf("after the kill, the marks are %v", got)
	}
	c, _ = launch(t, config, "--lessons", course)
	c.join("", keys[0].auth()).lab("", 120, 36).shows("Add two numbers")
}

func TestSIGTERMSavesAndRestoresEveryTerminal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("NOTICE: skipped, since Windows has no SIGTERM")
	}
	t.Parallel()
	config, keys := rosterConfig(t)
	c, child := launch(t, config)
	labs := []*screen{c.join("", keys[0].auth()).lab("-- --data rings", 120, 36), c.join("", keys[1].auth()).lab("--data spirals", 80, 24)}
	labs[0].shows("kernellab boundary --data rings")
	labs[0].press("5", "kernellab gram --data rings")
	labs[1].shows("kernellab boundary --data spirals")
	check(t, child.Process.Signal(syscall.SIGTERM))
	for _, lab := range labs {
		<-lab.ended
		if said := lab.stderr.String(); lab.emulator.IsAltScreen() || said != "kernellab: the server is stopping\r\n" {
			t.Errorf("the lab said %q and left\n%s", said, lab.text())
		}
	}
	if c.stop(); !child.ProcessState.Success() {
		t.Errorf("the server ended with %v", child.ProcessState)
	}
	c, _ = launch(t, config)
	c.join("", keys[0].auth()).lab("", 120, 36).shows("kernellab gram --data rings")
	c.join("", keys[1].auth()).lab("", 120, 36).shows("kernellab boundary --data spirals")
}

func TestTeacherSeesTheClassAndOffersAnExperiment(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	c, _ := launch(t, config)
	teacher := c.join("", keys[2].auth()).lab("--data spirals --pane gram", 120, 36)
	student := c.join("", keys[0].auth()).lab("--data rings", 120, 36)
	teacher.shows("kernellab gram --data spirals")
	student.shows("kernellab boundary --data rings")
	teacher.press("TC", "1 on, of 1")
	student.shows("take offer")
	student.press("t", "kernellab gram --data spirals")
	student.press("u", "--data rings")
	check(t, student.Close())
	teacher.shows("0 on, of 1")
}

func TestHugeAndEmptyWindows(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	c, _ := launch(t, config)
	student := c.join("", keys[0].auth())
	lab := student.lab("--data rings", 1<<30, 1<<30)
	lab.shows("kernellab boundary --data rings")
	for _, side := range []int{0, 1, 65535} {
		check(t, lab.WindowChange(side, side))
	}
	lab.press("5", "kernellab gram --data rings")
	student.lab("--data xor --pane boundary", 0, 0).shows("kernellab boundary --data xor")
	usage := must(server.Measure(c.dir(), true))(t)
	if usage.Memory > 200<<20 {
		t.Errorf("the server holds %d MB", usage.Memory>>20)
	}
}

func TestRehearsal(t *testing.T) {
	t.Parallel()
	var r struct {
		Dropped     int
		Lone, Class struct{ Keys int }
		Loaded      struct{ Keys int }     `json:"class_with_heavy_jobs"`
		Server      float64                `json:"server_mb"`
		Wide        *struct{ Refused int } `json:"wide_tables"`
	}
	output := succeed(t, kernellab(t, "class", "rehearse", "--students", "2", "--duration", "2s", "--json"))
	check(t, json.Unmarshal([]byte(output), &r))
	if r.Dropped != 0 || r.Lone.Keys != 2 || r.Class.Keys != 2 || r.Loaded.Keys != 2 || r.Server <= 0 || r.Wide == nil || r.Wide.Refused != 0 {
		t.Errorf("want every key of two students answered, got %s", output)
	}
}
