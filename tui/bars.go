package tui

import (
	"cmp"
	"slices"
	"strings"

	"kernellab/tui/internal/look"
	"kernellab/tui/internal/panes/class"
	"kernellab/tui/internal/panes/lessons"
)

// tabLine names every pane if it can. Otherwise those without a key go, and then those farthest from the current one keep only their key.
func (l *lab) tabLine() string {
	t, brand, gap := l.theme, " kernellab ", "  "
	named := slices.Repeat([]bool{true}, len(l.tabs))
	for {
		line, more := t.Paint(look.Accent, brand), ""
		l.drawn.tabs = l.drawn.tabs[:0]
		for i := range l.tabs {
			if label := l.tabLabel(i, named[i]); label != "" {
				line += gap + label
			} else {
				more = gap + finderKey + t.Paint(look.Muted, " more")
			}
			l.drawn.tabs = append(l.drawn.tabs, look.Width(line))
		}
		line += more
		switch farthest := l.farthestTab(named); {
		case look.Width(line) < l.size.X || farthest < 0:
			return t.Fit(line, l.size.X)
		case gap != " ":
			gap = " "
		case brand != "":
			brand = ""
		default:
			named[farthest] = false
		}
	}
}

func (l *lab) tabLabel(i int, named bool) string {
	t, key, title := l.theme, l.tabs[i].key, l.tabs[i].About().Title
	if key != "" {
		title = " " + title
	}
	switch current := i == l.at && !l.opening; {
	case current && t.Styled():
		return t.Paint(look.Selected, " "+key+title+" ")
	case current:
		return "[" + key + title + "]"
	case named && key == "":
		return finderKey + t.Paint(look.Muted, title)
	case named:
		return key + t.Paint(look.Muted, title)
	}
	return key
}

// farthestTab returns the next tab to lose its name, or −1. The course and the class keep theirs.
func (l *lab) farthestTab(named []bool) int {
	farthest, distance := -1, func(i int) int {
		if l.tabs[i].key == "" {
			return 2*len(l.tabs) + i
		}
		return max(i-l.at, 2*(l.at-i))
	}
	for i, t := range l.tabs {
		name := t.About().Name
		if named[i] && i != l.at && name != lessons.Name && name != class.Name && (farthest < 0 || distance(i) > distance(farthest)) {
			farthest = i
		}
	}
	return farthest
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

// footer lists the keys that matter now. The finder, help and quit stay when room is short.
func (l *lab) footer() string {
	t := l.theme
	if l.prompt != nil {
		return l.prompt.Draw(t, l.size.X)
	}
	var entries []string
	var seen []string
	for _, b := range l.activeBindings() {
		if b.Short != "" && !slices.Contains(seen, b.Keys[0]) {
			entries = append(entries, t.Paint(look.Strong, b.Label())+" "+t.Paint(look.Muted, b.Short))
		}
		seen = append(seen, b.Keys...)
	}
	if line := " " + strings.Join(entries, "   "); look.Width(line) <= l.size.X {
		return line
	}
	const kept = 3
	for len(entries) > kept && look.Width(strings.Join(entries, "  ")) >= l.size.X {
		entries = slices.Delete(entries, len(entries)-kept-1, len(entries)-kept)
	}
	return " " + strings.Join(entries, "  ")
}
