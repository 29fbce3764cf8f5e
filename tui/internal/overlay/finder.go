package overlay

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"kernellab/internal/base/format"
	"kernellab/tui/internal/look"
)

// Entry is something that the finder can go to or do.
type Entry struct {
	Kind, Name, Detail string
	Key                string // the direct way to it, if there is one
	Do                 func() error
}

// Finder picks an entry by some letters of its name.
type Finder struct {
	entries []Entry
	prompt  *Prompt
	found   []Entry
	chosen  int
}

// NewFinder lists the entries in their order until something is typed.
func NewFinder(entries []Entry) *Finder {
	return &Finder{entries: entries, found: entries, prompt: NewPrompt("go to", "", nil)}
}

// Press handles a key. Once the finder is over, it returns the chosen entry's action, if there is one.
func (f *Finder) Press(key tea.KeyPressMsg) (closed bool, action func() error) {
	switch key.String() {
	case "esc":
		return true, nil
	case "enter":
		if len(f.found) > 0 {
			return true, f.found[f.chosen].Do
		}
	case "up", "shift+tab", "ctrl+p":
		f.chosen = max(f.chosen-1, 0)
	case "down", "tab", "ctrl+n":
		f.chosen = max(min(f.chosen+1, len(f.found)-1), 0)
	default:
		f.prompt.edit(key, false)
		f.search()
	}
	return false, nil
}

// Paste types pasted text.
func (f *Finder) Paste(msg tea.PasteMsg) {
	f.prompt.Paste(msg)
	f.search()
}

// search ranks names that start with the text, then entries that hold all its words, then names that hold its letters in order.
func (f *Finder) search() {
	text := strings.ToLower(strings.TrimSpace(f.prompt.input.Value()))
	var exact, prefixed, worded, rest []Entry
	var names []string
	for _, e := range f.entries {
		name := strings.ToLower(e.Name)
		whole := strings.ToLower(" " + e.Kind + " " + e.Name + " " + e.Detail)
		switch {
		case name == text:
			exact = append(exact, e)
		case strings.HasPrefix(name, text):
			prefixed = append(prefixed, e)
		case !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !strings.Contains(whole, " "+word) }):
			worded = append(worded, e)
		default:
			rest, names = append(rest, e), append(names, name)
		}
	}
	f.found, f.chosen = slices.Concat(exact, prefixed, worded), 0
	for _, match := range fuzzy.Find(text, names) {
		f.found = append(f.found, rest[match.Index])
	}
}

// Draw returns the list in h lines of w columns, and the line that is being typed.
func (f *Finder) Draw(t *look.Theme, w, h int) (list []string, typed string) {
	box := look.Box{Role: look.Accent, Title: "Find a pane, a data set, a kernel, a control, a lesson or an action"}
	nameWidth, first := min(w/3, 30), max(f.chosen-(h-3), 0)
	for i := first; i < min(len(f.found), first+h-2); i++ {
		e, role, lead := f.found[i], look.Plain, "  "
		if i == f.chosen {
			role, lead = look.Accent, "▸ "
		}
		name := t.Paint(role, lead+e.Name)
		name += look.Spaces(nameWidth-look.Width(name)) + " "
		left, right := t.Paint(look.Muted, t.Fit(e.Kind, 8))+name+t.Paint(look.Muted, e.Detail), t.Paint(look.Strong, e.Key)
		box.Lines = append(box.Lines, t.Fit(left, w-5-look.Width(right))+" "+right)
	}
	if len(f.found) == 0 {
		box.Lines = []string{t.Paint(look.Muted, "Nothing has these letters. Backspace takes one back.")}
	}
	if more := len(f.found) - first - (h - 2); more > 0 {
		box.Footer = t.Paint(look.Muted, format.Count(more)+" more")
	}
	return t.Box(box, w, h), f.prompt.Draw(t, w)
}
