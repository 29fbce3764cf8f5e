package tui

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/experiment"
	"kernellab/internal/plain"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// layout is where the parts of the screen go, between the tabs and the keys.
type layout struct {
	sidebar, main, card image.Rectangle
	picture             image.Rectangle // inside main, above the note
	noteRows            int
}

// drawn is what the last frame put where, for the mouse and the f key.
type drawn struct {
	tabs []int // the column after each tab
	plot image.Rectangle
	fix  *inapplicable
}

func (l *lab) cramped() bool { return l.size.X < minWidth || l.size.Y < minHeight }

func (l *lab) layout() layout {
	body := image.Rect(0, 1, max(l.size.X, minWidth), max(l.size.Y, minHeight)-1)
	var at layout
	if l.cardShown() {
		if at.card = body; body.Dx() >= 150 && body.Dy() < 40 {
			body.Max.X -= 50
			at.card.Min.X = body.Max.X
		} else {
			body.Max.Y -= min(max(body.Dy()*3/11+2, 7), 9)
			at.card.Min.Y = body.Max.Y
		}
	}
	at.sidebar, at.main = body, body
	at.sidebar.Max.X = min(max(body.Dx()/4, 25), 30)
	at.main.Min.X = at.sidebar.Max.X
	at.picture = image.Rectangle{at.main.Min.Add(image.Pt(2, 1)), at.main.Max.Sub(image.Pt(2, 1))}
	switch {
	case at.picture.Dy() < 15:
	case at.picture.Dx() < 76 || at.picture.Dy() >= 28:
		at.noteRows = 3
	default:
		at.noteRows = 2
	}
	at.picture.Max.Y -= at.noteRows
	return at
}

// compose draws the frame that View returns.
func (l *lab) compose() {
	t, w, h := l.theme, l.size.X, l.size.Y
	l.frame.MouseMode = tea.MouseModeNone
	if l.cramped() {
		text := fmt.Sprintf("kernellab needs %d×%d, and this window is %d×%d. Make it larger, or press q.", minWidth, minHeight, w, h)
		l.frame.SetContent(strings.Join(t.Block(t.Wrap(look.Plain, text, w), w, h), "\n"))
		return
	}
	var body []string
	if l.sheet != nil {
		body = l.sheet.draw(l, w, h-2)
	} else {
		body, l.frame.MouseMode = l.body(), tea.MouseModeCellMotion
	}
	message := l.message()
	copy(body[len(body)-len(message):], t.Block(message, w, len(message)))
	l.frame.SetContent(strings.Join(slices.Concat([]string{l.tabs()}, body, []string{t.Fit(l.footer(), w)}), "\n"))
	if !l.jobs.busy() {
		l.frame.WindowTitle = t.Text(plain.Line("kernellab " + l.pane().name() + " " + experiment.Quote(l.exp.Args())))
	}
}

func (l *lab) body() []string {
	at, s, slot := l.layout(), l.scene(), l.slot()
	var p picture
	switch {
	case slot.wanted == nil:
		p = s.pane.draw(s, nil)
	case slot.err != nil:
		p = failure(s, slot.err)
	case slot.result != nil:
		p = s.pane.draw(s, slot.result)
	}
	box := look.Box{Role: look.Frame, Title: cmp.Or(p.title, title(s.pane)), Lines: l.picture(s, p, at)}
	if l.drawn.fix = p.fix; slot.job != nil {
		box.Remark = l.theme.Paint(look.Warn, "updating")
		if slot.progress > 0 {
			box.Remark += " " + l.theme.Bar(look.Warn, slot.progress, 8) + fmt.Sprintf(" %2.0f%%", 100*slot.progress)
		}
	}
	body := look.Beside(l.sidebar(s, p, at.sidebar.Dx(), at.sidebar.Dy()), l.theme.Box(box, at.main.Dx(), at.main.Dy()))
	switch {
	case at.card.Empty():
		return body
	case at.card.Min.X > 0:
		return look.Beside(body, l.card(at.card.Size()))
	}
	return append(body, l.card(at.card.Size())...)
}

func (l *lab) picture(s scene, p picture, at layout) []string {
	t, w := l.theme, s.area.X
	lines, legend := slices.Clone(p.above), []string(nil)
	if rows := s.legendRows(); p.legend != nil && rows > 0 {
		legend = t.Block(fitLegend(t, p.legend, w, rows), w, rows)
	}
	if s.spacer() > 0 && p.charts != nil && p.below != nil {
		p.below = append([]string{""}, p.below...)
	}
	l.drawn.plot = image.Rectangle{}
	if rows := s.area.Y - len(lines) - len(legend) - len(p.below); p.charts != nil && rows > 0 {
		drawing := plot.DrawAll(t, p.charts, image.Pt(w, rows))
		l.drawn.plot = drawing.Area.Add(at.picture.Min).Add(image.Pt(0, len(lines)))
		lines = append(lines, drawing.Lines...)
	}
	if l.questionOpen() && p.panel == nil {
		p.note = "" // it might give the answer away
	}
	role := look.Plain
	if p.warning {
		role = look.Warn
	}
	note := t.Wrap(role, p.note, w)
	if rows := at.noteRows; len(note) > rows && rows > 0 {
		note[rows-1] += " " + note[rows] // so that it is seen to be cut
	} else if len(note) < rows {
		note = append([]string{""}, note...)
	}
	lines = slices.Concat(lines, legend, p.below, make([]string, s.area.Y))
	return append(lines[:s.area.Y], note...)
}

// fitLegend drops the last entries until the rest fits.
func fitLegend(t *look.Theme, entries []string, w, rows int) []string {
	wide, tight := t.Flow(entries, "   ", w), t.Flow(entries, "  ", w)
	if len(wide) == len(tight) && len(wide) <= rows {
		return wide
	}
	if len(tight) <= rows {
		return tight
	}
	for keep := len(entries) - 1; ; keep-- {
		if lines := t.Flow(append(entries[:keep:keep], "…"), "  ", w); len(lines) <= rows {
			return lines
		}
	}
}

// tabs names every pane if it can. Otherwise those farthest from the current one keep only their key, the course last of all.
func (l *lab) tabs() string {
	t, brand, gap := l.theme, " kernellab ", "  "
	named := slices.Repeat([]bool{true}, len(l.panes))
	for {
		line := t.Paint(look.Accent, brand)
		l.drawn.tabs = l.drawn.tabs[:0]
		for i, p := range l.panes {
			switch name := " " + title(p); {
			case (i != l.at || l.opener != nil) && named[i]:
				line += gap + paneKey(i) + t.Paint(look.Muted, name)
			case i != l.at || l.opener != nil:
				line += gap + paneKey(i)
			case t.Styled():
				line += gap + t.Paint(look.Selected, " "+paneKey(i)+name+" ")
			default:
				line += gap + "[" + paneKey(i) + name + "]"
			}
			l.drawn.tabs = append(l.drawn.tabs, look.Width(line))
		}
		farthest := -1
		for i := range named[:len(panes())-1] {
			if distance := func(i int) int { return max(i-l.at, 2*(l.at-i)) }; named[i] && i != l.at && (farthest < 0 || distance(i) > distance(farthest)) {
				farthest = i
			}
		}
		switch {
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

// message returns the lines that cover the bottom edge of the boxes.
func (l *lab) message() []string {
	n := l.notice
	if n.text == "" {
		n = l.school.offerNotice()
	}
	if n.text == "" {
		return nil
	}
	if t := l.theme; look.Width(t.Text(n.text)) <= l.size.X-6 {
		return []string{t.Rule(look.Frame, "╰╯", t.Paint(n.role, n.text), "", l.size.X)}
	}
	lines := l.theme.Hang(" ", n.role, n.text, l.size.X-1)
	return lines[:min(len(lines), 5)]
}

// footer lists the keys that matter now. Help and quit stay when room is short.
func (l *lab) footer() string {
	t := l.theme
	if l.prompt != nil {
		return l.prompt.draw(t, l.size.X)
	}
	var entries []string
	var seen []string
	for _, b := range l.activeBindings() {
		if b.short != "" && !slices.Contains(seen, b.keys[0]) {
			entries = append(entries, t.Paint(look.Strong, b.label())+" "+t.Paint(look.Muted, b.short))
		}
		seen = append(seen, b.keys...)
	}
	if line := " " + strings.Join(entries, "   "); look.Width(line) <= l.size.X {
		return line
	}
	for len(entries) > 2 && look.Width(strings.Join(entries, "  ")) >= l.size.X {
		entries = slices.Delete(entries, len(entries)-3, len(entries)-2)
	}
	return " " + strings.Join(entries, "  ")
}
