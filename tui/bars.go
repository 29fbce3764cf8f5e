package tui

import (
	"cmp"
	"slices"
	"strings"

	"kernellab/internal/experiment"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/panes/class"
	"kernellab/tui/internal/panes/lessons"
)

// tabLine names as many panes as fit, in their order. The finder has the others.
// The current pane, the course and the class always have their place.
func (l *lab) tabLine() string {
	const gap = 2
	t, brand, more := l.theme, " kernellab ", finderKey+" more"
	if l.size.X < 100 { // the name of one more pane is worth more
		brand = ""
	}
	label := func(i int) string { return strings.TrimSpace(l.tabs[i].key + " " + l.tabs[i].About().Title) }
	stays := func(i int) bool {
		return i == l.at || slices.Contains([]string{lessons.Name, class.Name}, l.tabs[i].About().Name)
	}
	room := l.size.X - len(brand) - gap - len(more)
	for i := range l.tabs {
		if stays(i) {
			room -= gap + look.Width(label(i))
		}
	}
	var line strings.Builder
	line.WriteString(t.Paint(look.Accent, brand))
	end := len(brand)
	l.drawn.tabs = l.drawn.tabs[:0]
	for i, tab := range l.tabs {
		text := label(i)
		if !stays(i) {
			room -= gap + look.Width(text)
		}
		switch current := i == l.at && !l.opening; {
		case current && t.Styled():
			line.WriteString(t.Paint(look.Selected, " "+text+" "))
		case current:
			line.WriteString("[" + text + "]")
		case stays(i) || room >= 0:
			line.WriteString(" " + tab.key + t.Paint(look.Muted, text[len(tab.key):]) + " ")
		default:
			end -= gap + look.Width(text)
		}
		end += gap + look.Width(text)
		l.drawn.tabs = append(l.drawn.tabs, end)
	}
	if room < 0 {
		line.WriteString(" " + finderKey + t.Paint(look.Muted, " more"))
	}
	return t.Fit(line.String(), l.size.X)
}

func (l *lab) foldHint() string {
	switch key := l.theme.Paint(look.Strong, "+"); {
	case l.folded():
		return key + l.theme.Paint(look.Muted, " more controls")
	case l.foldable():
		return key + l.theme.Paint(look.Muted, " fewer")
	}
	return ""
}

// helpLine explains the control under the cursor, in as many whole sentences as fit.
func (l *lab) helpLine(help string) string {
	for look.Width(l.theme.Text(help)) >= l.size.X && strings.Contains(help, ". ") {
		help = help[:strings.LastIndex(help, ". ")+1]
	}
	return l.theme.Paint(look.Muted, l.theme.Fit(" "+help, l.size.X))
}

// invitation stays until the course is opened or esc is pressed. Someone with a file has come for other work.
func (l *lab) invitation() string {
	switch {
	case l.invited || l.exp.File != "" || l.exp.Data == experiment.Blank || l.projecting || l.mode != "" || l.opening:
		return ""
	case l.course.Course().BuiltIn:
		return "New to kernels? Press 0 for the course, or esc."
	}
	return "Press 0 for the lessons of your course, or esc."
}

// withMessage covers the last lines with the notice, if there is one. edge says that they end in a box's edge.
func (l *lab) withMessage(lines []string, edge bool) []string {
	message := l.message(edge)
	copy(lines[len(lines)-len(message):], message)
	return lines
}

// message draws the notice, if there is one.
func (l *lab) message(edge bool) []string {
	t, w, n := l.theme, l.size.X, cmp.Or(l.notice, l.offerNotice())
	if n.text == "" {
		return nil
	}
	message := t.Hang(" ", n.role, n.text, w-1)
	if edge && look.Width(t.Text(n.text)) <= w-6 {
		message = []string{t.Rule(look.Frame, "╰╯", t.Paint(n.role, n.text), "", w)}
	}
	return t.Block(message, w, min(len(message), 5))
}

// footer lists the keys that matter now. When room is short, the ways out stay: help and quit, or the end of a mode.
func (l *lab) footer() string {
	t := l.theme
	if l.prompt != nil {
		return l.prompt.Draw(t, l.size.X)
	}
	var entries []string
	folded, inMode, kept := l.folded(), l.mode != "" && l.sheet == nil, 2
	if inMode {
		kept = 1
	}
	all := l.activeBindings()
	for i, b := range all {
		takesKey := func(earlier keys.Binding) bool { return slices.Contains(earlier.Keys, b.Keys[0]) && earlier.Works() }
		listed := b.Short != "" && (!b.Minor || !folded) && (!inMode || b.Mode == l.mode)
		if listed && b.Works() && !slices.ContainsFunc(all[:i], takesKey) {
			entries = append(entries, t.Paint(look.Strong, b.Label())+" "+t.Paint(look.Muted, b.Short))
		}
	}
	width := func(gap int) (total int) {
		for _, entry := range entries {
			total += look.Width(entry) + gap
		}
		return total - gap + 1
	}
	if width(3) <= l.size.X {
		return " " + strings.Join(entries, "   ")
	}
	for len(entries) > kept && width(2) > l.size.X {
		entries = slices.Delete(entries, len(entries)-kept-1, len(entries)-kept)
	}
	return " " + strings.Join(entries, "  ")
}
