package tui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/overlay"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

const keysOpening = `# Keys

↑↓ choose a control, ←→ change it, and a digit opens a pane. The bottom line shows the pane's main keys, and ` + "`?`" + ` lists them all.

<!-- go test ./tui -run Docs -update writes this page from the lab's table of bindings. -->
`

// paneKeys gives each key of the panes its one meaning. S is kept for saving a model.
func paneKeys() [][2]string {
	return [][2]string{
		{"p", "give the arrows to the picture, until esc; or click"},
		{"v", "the next view"},
		{"r", "run the animation"},
		{", .", "the previous or the next one"},
		{"m", "take the pane's choice"},
		{"s", "set a second one beside it"},
		{"z", "show it in full"},
		{"d", "draw"},
		{"c", "the next class"},
		{"x", "delete, or clear"},
		{"X", "clear the page"},
		{"[ ]", "lower or raise"},
		{"< >", "turn by one degree"},
		{"( )", "highlight another support vector"},
		{"/", "type a text or a path"},
	}
}

// paneBindings returns the bindings of every pane, by its title, that are on letters or signs.
func paneBindings(l *lab) (titles []string, bindings []keys.Binding) {
	for _, p := range append(l.tabs, tab{Pane: l.opener}, l.classTab()) {
		for _, b := range p.Bindings(l) {
			if len(strings.Fields(b.Label())[0]) == 1 {
				titles, bindings = append(titles, p.About().Title), append(bindings, b)
			}
		}
	}
	return titles, bindings
}

func TestAKeyHasOneMeaning(t *testing.T) {
	l, err := newLab(t.Context(), options(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	everywhere, inLesson, inClass := l.commonKeyGroups()
	common := slices.Concat(everywhere.Bindings, inLesson.Bindings, inClass.Bindings)
	titles, bindings := paneBindings(l)
	for i, b := range bindings {
		if !slices.ContainsFunc(paneKeys(), func(row [2]string) bool { return row[0] == b.Label() }) {
			t.Errorf("%s binds %q, which has no meaning in paneKeys", titles[i], b.Label())
		}
		// d draws wherever it is pressed.
		if b.Label() != "d" && slices.ContainsFunc(common, func(c keys.Binding) bool { return c.Keys[0] == b.Keys[0] }) {
			t.Errorf("%s binds %q, which the lab has too", titles[i], b.Label())
		}
	}
}

func TestTheDocsListTheKeys(t *testing.T) {
	l, err := newLab(t.Context(), options(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	page.WriteString(keysOpening)
	everywhere, inLesson, inClass := l.commonKeyGroups()
	for _, group := range []overlay.KeyGroup{everywhere, inLesson, inClass} {
		fmt.Fprintf(&page, "\n## %s\n\n| Key | Action |\n|---|---|\n", group.Heading)
		for _, b := range group.Bindings {
			if b.Mode == "" {
				fmt.Fprintf(&page, "| `%s` | %s |\n", b.Label(), b.Help)
			}
		}
	}
	page.WriteString("\n## In the panes\n\nWhile a picture has the arrows, shift makes five steps of one, " +
		"and enter takes what is under the cursor.\n")
	page.WriteString("\n| Key | Meaning | Panes |\n|---|---|---|\n")
	titles, bindings := paneBindings(l)
	for _, row := range paneKeys() {
		var where []string
		for i, b := range bindings {
			if b.Label() == row[0] {
				where = append(where, titles[i])
			}
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", row[0], row[1], strings.Join(slices.Compact(where), ", "))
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
