package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kernellab/internal/store"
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
	if out := succeed(t, "show", "--pane", "spectrum", "--kernel", "poly", "--size", "80x24").stdout; strings.Count(out, "\n") != 24 || !strings.Contains(out, "rank 6") || strings.Contains(out, "\x1b") {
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
