package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/anmitsu/go-shlex"

	"kernellab/tui"
)

func pages(t *testing.T) map[string]string {
	names, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, name := range append(names, "../../README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = strings.ReplaceAll(string(text), "\r", "")
	}
	return texts
}

// TestTheDocsCommandsRun runs each page's kernellab lines in order, in a folder that holds the real sets.
func TestTheDocsCommandsRun(t *testing.T) {
	sets, err := filepath.Abs(realSets)
	if err != nil {
		t.Fatal(err)
	}
	rareSets := map[string]string{"rare.csv": contentOf(t, rare), "rare-test.csv": contentOf(t, rareTest)}
	ran := 0
	for name, text := range pages(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.CopyFS(".", os.DirFS(sets)); err != nil {
				t.Fatal(err)
			}
			for name, content := range rareSets {
				if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if filepath.Base(name) == "README.md" {
				text += text // a second run finds the files of the first
			}
			for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(text, -1) {
				for _, line := range regexp.MustCompile(`(?m)^ *kernellab\b([^#\n]*)`).FindAllStringSubmatch(block[1], -1) {
					runDocumented(t, line[1])
					ran++
				}
			}
		})
	}
	if ran < 25 {
		t.Errorf("found only %d commands", ran)
	}
}

func TestTheSyllabusCommandsRun(t *testing.T) {
	cells := regexp.MustCompile("\\| `kernellab([^`]*)`").FindAllStringSubmatch(contentOf(t, "../../docs/lessons.md"), -1)
	if len(cells) < 28 {
		t.Errorf("found only %d commands", len(cells))
	}
	for _, cell := range cells {
		runDocumented(t, cell[1])
	}
}

func runDocumented(t *testing.T, line string) {
	args, err := shlex.Split(line, true)
	if err != nil {
		t.Fatal(err)
	}
	// The lab gets a terminal on which the user quits at once.
	s, screen := testSession(""), new(strings.Builder)
	s.terminal = &tui.Terminal{In: strings.NewReader("q"), Out: screen, Remote: true}
	if o := s.capture(t, args...); o.status != 0 || o.stdout+o.stderr+screen.String() == "" {
		t.Errorf("kernellab%s: status %d: %s", line, o.status, o.stderr)
	}
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	for name, text := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(name), link[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
