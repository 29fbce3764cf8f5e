package tui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

func TestTheDocsListTheKeys(t *testing.T) {
	groups := commonKeyGroups()
	for _, p := range slices.Concat(panes(), []pane{opener{}, classPane{}}) {
		groups = append(groups, paneKeyGroups(p)...)
	}
	var page strings.Builder
	page.WriteString("# Keys\n\n`go test ./tui -run Docs -update` writes this page from the lab's table of bindings. In the lab, `?` shows the keys that apply.\n")
	for _, group := range groups {
		fmt.Fprintf(&page, "\n## %s\n\n| Key | Action |\n|---|---|\n", group.heading)
		for _, b := range group.bindings {
			fmt.Fprintf(&page, "| `%s` | %s |\n", b.label(), b.help)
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
