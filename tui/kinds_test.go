package tui

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charmbracelet/colorprofile"
)

// withKinds adds a file of each kind of data to the folder of o.
func withKinds(o Options) Options {
	var sparse, matrix, texts strings.Builder
	texts.WriteString("message,kind\n")
	const rows = 42
	for i := range rows {
		fmt.Fprintf(&sparse, "%d %d:1 %d:0.5 %d:1\n", i%3, 1+i%3, 4+i%5, 3000-i)
		fmt.Fprintf(&matrix, "%d 0:%d", 2*i/rows, i+1)
		for j := range rows {
			fmt.Fprintf(&matrix, " %d:%.6g", j+1, math.Exp(-math.Abs(float64(i-j))/9))
		}
		matrix.WriteString("\n")
		fmt.Fprintf(&texts, "%s %c%d,%d\n", []string{"see you at lunch é 高さ", "=free <b>prize\x1b[2J now"}[i%2], 'a'+i%7, i, i%2)
	}
	f, _ := o.Workspace.Folder.(*folder)
	for name, content := range map[string]string{"sparse.svm": sparse.String(), "matrix.svm": matrix.String(), "texts.csv": texts.String()} {
		f.files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return o
}

func TestEveryPaneKeepsTheTextOfEveryKindHarmless(t *testing.T) {
	excused := map[string]string{"texts.csv": "", "matrix.svm": "features", "sparse.svm": "lift dual features"}
	for file, panes := range excused {
		for _, pane := range PaneNames() {
			o := withKinds(options(t, file))
			o.Pane, o.Settings = pane, small(pane)
			screen, err := Show(t.Context(), o, Size{80, 24}, colorprofile.NoTTY)
			offers := strings.Contains(screen, "Press f")
			if err != nil || strings.Contains(screen, "Press u to undo") || strings.Contains(screen, "\x1b") ||
				offers != strings.Contains(panes, pane) {
				t.Errorf("%s on %s: %v\n%s", pane, file, err, screen)
			}
			fitsExactly(t, screen, 80, 24)
			if csv, _ := Export(t.Context(), o, "f.csv"); bytes.Contains(csv, []byte(",=")) {
				t.Errorf("%s on %s exports a formula", pane, file)
			}
		}
	}
}

func TestTheKernelFollowsTheData(t *testing.T) {
	term := start(t, withKinds(options(t, "--kernel poly(degree=4) --scale standard")), 120, 36)
	kernel := func(want string) {
		t.Helper()
		if got := term.lab.exp.Kernel; got != want {
			t.Errorf("the kernel is %s, want %s", got, want)
		}
	}
	find := func(name string) string {
		term.press(":")
		return term.enter(name)
	}
	contains(t, find("promoters"), "the kernel is now kmer k=3", "Decision regions")
	term.lab.sidebar.Focus = "kernel"
	for _, want := range []string{"words", "tfidf", "subsequence(k=3)", "kmer(k=3)"} {
		term.press("right")
		kernel(want)
	}
	find("rings")
	kernel("poly(degree=4)")
	term.press("o /")
	contains(t, term.enter("matrix.svm"), "42 kernel values", "precomputed")
	contains(t, term.press("enter"), "Decision regions")
	kernel("precomputed")
}

func TestTheProbeExplainsATypedText(t *testing.T) {
	term := start(t, withKinds(options(t, "texts.csv")), 100, 30)
	term.press("/")
	contains(t, term.enter("A FREE gift"), "your text", "x A FREE gift", "“free” +", "which means “1”")
	lacks(t, term.press("right"), "gift")
	contains(t, term.press("esc 5 p"), "x see you", "z see you", "They share")
}

func TestLessonsCanSetThePairAndTheText(t *testing.T) {
	o := options(t, "--data promoters")
	o.Pane, o.Settings = "gram", map[string]string{"pair": "1,2"}
	contains(t, shown(t, o), "k(x, z) = 0.424489", "x gccttctccaaaacg")
	o.Pane, o.Settings = "boundary", map[string]string{"text": "ttgacatataat", "plane": "principal"}
	contains(t, shown(t, o), "x ttgacatataat", "PC 1")
}
