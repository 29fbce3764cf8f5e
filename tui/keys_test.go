package tui

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"kernellab/tui/internal/overlay"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

const keysOpening = `# Keys

You need few keys to start. ↑↓ choose a control in the left column, ←→ change it, and a digit opens a pane. For example, → on the kernel takes the next kernel, and the picture follows.

You need not learn the rest. The bottom line of the lab shows the main keys of the pane, and ` + "`?`" + ` lists all that apply. To do something by its name, type ` + "`:`" + ` and a part of the name.

<!-- go test ./tui -run Docs -update writes this page from the lab's table of bindings. -->
`

func TestTheDocsListTheKeys(t *testing.T) {
	l, err := newLab(t.Context(), options(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	everywhere, inLesson, inClass := l.commonKeyGroups()
	groups := []overlay.KeyGroup{everywhere, inLesson, inClass}
	for _, p := range append(l.tabs, tab{Pane: l.opener}, l.classTab()) {
		groups = append(groups, overlay.ByMode(p.About().Title, p.Bindings(l))...)
	}
	var page strings.Builder
	page.WriteString(keysOpening)
	for _, group := range groups {
		fmt.Fprintf(&page, "\n## %s\n\n| Key | Action |\n|---|---|\n", group.Heading)
		for _, b := range group.Bindings {
			fmt.Fprintf(&page, "| `%s` | %s |\n", b.Label(), b.Help)
		}
	}
	const path = "../docs/keys.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(written), "\r", "") != page.String() {
		t.Errorf("%s is out of date (%v): run this test with -update", path, err)
	}
}
