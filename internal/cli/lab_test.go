package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"kernellab/internal/lesson/store"
	"kernellab/tui"
)

func TestTheLabResumesUnlessFlagsSayOtherwise(t *testing.T) {
	saved := store.Open(t.TempDir())
	for _, visit := range []struct{ args, keys, want string }{
		{"--data rings --kernel poly -C 3", "\x1b[C4q", "--data rings --kernel poly(degree=3) -C 3 in spectrum"},
		{"", "q", "--data rings --kernel poly(degree=3) -C 3 in spectrum"},
		{"-C 7", "q", "--data rings --kernel poly(degree=3) -C 7 in spectrum"},
		{"--data xor", "q", "--data xor --kernel rbf -C 1 in boundary"},
	} {
		s := testSession("")
		s.store, s.terminal = saved, &tui.Terminal{In: strings.NewReader(visit.keys), Out: io.Discard, Remote: true}
		o := s.capture(t, strings.Fields(visit.args)...)
		state, _, err := saved.Load()
		if got := strings.Join(state.Experiment, " ") + " in " + state.Pane; err != nil || o.status != 0 || got != visit.want {
			t.Fatalf("%q: saved %q, want %q; %v %s", visit.args, got, visit.want, err, o.stderr)
		}
	}
}

func TestShow(t *testing.T) {
	if out := succeed(t, "show", "--pane", "spectrum", "--kernel", "poly", "--size", "80x24").stdout; strings.Count(out, "\n") != 24 ||
		!strings.Contains(out, "rank 6") || strings.Contains(out, "\x1b") {
		t.Error(out)
	}
	name := filepath.Join(t.TempDir(), "figure.png")
	succeed(t, "show", "--out", name)
	if data, err := os.ReadFile(name); err != nil || !strings.HasPrefix(string(data), "\x89PNG") {
		t.Errorf("no PNG: %v", err)
	}
	for line, want := range map[string]string{
		"":                                  "needs a terminal",
		"show --pane nope":                  "choose from boundary",
		"show --size 9x9":                   "from 70x20",
		"show --size big":                   "such as 120x36",
		"show --pane rank --set dim=0":      "from 1 to 100",
		"show --pane rank --set colour=red": "it has sample",
		"show --out figure.gif":             ".svg",
		"show --kernel log(dot)":            "not a number",
		"show --lesson 99":                  "lesson list",
		"show --set x=height --data iris":   "no feature \"height\"",
	} {
		if o := testSession("").capture(t, strings.Fields(line)...); o.status == 0 || !strings.Contains(o.stderr, want) {
			t.Errorf("%s: status %d: %s", line, o.status, o.stderr)
		}
	}
}

// visit opens the lab on a terminal with that environment, quits, and returns what was drawn.
func visit(t *testing.T, saved *store.Store, environ string, args ...string) string {
	t.Helper()
	keys, press := io.Pipe()
	screen := &quitter{press: press}
	s := testSession("")
	s.store, s.terminal = saved, &tui.Terminal{In: keys, Out: screen, Remote: true, Environ: strings.Fields(environ)}
	if o := s.capture(t, args...); o.status != 0 {
		t.Fatal(o.stderr)
	}
	return screen.String()
}

// quitter is a screen that presses q once it has shown a frame.
type quitter struct {
	strings.Builder
	press *io.PipeWriter
	once  sync.Once
}

func (q *quitter) Write(p []byte) (int, error) {
	if strings.Contains(string(p), "quit") {
		q.once.Do(func() {
			go func() {
				_, err := q.press.Write([]byte("q"))
				q.press.CloseWithError(err)
			}()
		})
	}
	return q.Builder.Write(p)
}

func TestOnlyARegularFileIsResumed(t *testing.T) {
	saved := store.Open(t.TempDir())
	if _, err := saved.Update(func(s *store.State) { s.Experiment = []string{os.DevNull} }); err != nil {
		t.Fatal(err)
	}
	mentions(t, visit(t, saved, "TERM=xterm"), "regular", "moons")
}

func TestTheTerminalChoosesColoursAndCharacters(t *testing.T) {
	coloured := regexp.MustCompile(`\x1b\[[\d;]*38;5;`)
	for _, c := range []struct {
		environ, args    string
		colours, unicode bool
	}{
		{"TERM=xterm-256color LANG=en_US.UTF-8", "", true, true},
		{"TERM=xterm-256color NO_COLOR=yes", "", false, true},
		{"TERM=xterm-256color LANG=de_DE.ISO-8859-1", "", true, false},
		{"TERM=vt100", "", false, false},
		{"TERM=vt100", "--ascii=false", false, true},
	} {
		screen := visit(t, nil, c.environ, strings.Fields(c.args)...)
		if coloured.MatchString(screen) != c.colours || strings.ContainsFunc(screen, func(r rune) bool { return r > 127 }) != c.unicode {
			t.Errorf("%+v: %q", c, screen)
		}
	}
}

func TestShowWarnsOfClassesOnlyForAClassifier(t *testing.T) {
	name := fileWith(t, "x,mass\n"+strings.Repeat("1.5,100\n2.5,101\n3.5,102\n", 4)+"4.5,heavy\n")
	for machine, warns := range map[string]bool{"svc": true, "oneclass": false} {
		if got := succeed(t, "show", name, "--label", "mass", "--machine", machine).stderr; strings.Contains(got, "a class of its own") != warns {
			t.Errorf("%s: %q", machine, got)
		}
	}
}
