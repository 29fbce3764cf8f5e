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
	"kernellab/tui/internal/pane"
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
	fix  *pane.Inapplicable
}

func (l *lab) tooSmall() bool { return l.size.X < minWidth || l.size.Y < minHeight }

// cardShown reports whether a lesson's card is on the screen. The list of lessons and a file's preview need the room.
func (l *lab) cardShown() bool { return l.course.Lesson() != nil && l.Pane().About().Kind == pane.Plot }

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
	if l.tooSmall() {
		text := fmt.Sprintf("kernellab needs %d×%d, and this window is %d×%d. Make it larger, or press q.", minWidth, minHeight, w, h)
		l.frame.SetContent(strings.Join(t.Block(t.Wrap(look.Plain, text, w), w, h), "\n"))
		return
	}
	var body []string
	if l.sheet != nil {
		body = l.sheet.Draw(t, w, h-2)
	} else {
		body, l.frame.MouseMode = l.body(), tea.MouseModeCellMotion
	}
	message := l.message()
	copy(body[len(body)-len(message):], t.Block(message, w, len(message)))
	l.frame.SetContent(strings.Join(slices.Concat([]string{l.tabLine()}, body, []string{t.Fit(l.footer(), w)}), "\n"))
	if !l.jobs.Busy() {
		l.frame.WindowTitle = t.Text(plain.Line("kernellab " + l.Pane().About().Name + " " + experiment.Quote(l.exp.Args())))
	}
}

func (l *lab) body() []string {
	at, s, status := l.layout(), l.Scene(), l.Pane().Status()
	p := l.Pane().Draw(s)
	l.drawn.fix = p.Fix
	box := look.Box{Role: look.Frame, Title: cmp.Or(p.Title, l.Pane().About().Title), Lines: l.picture(s, p, at)}
	if status.Waiting || l.summary.Waiting {
		box.Remark = l.theme.Paint(look.Warn, "waiting for memory")
	} else if status.Running {
		box.Remark = l.theme.Paint(look.Warn, "updating")
		if status.Progress > 0 {
			box.Remark += " " + l.theme.Bar(look.Warn, status.Progress, 8) + fmt.Sprintf(" %2.0f%%", 100*status.Progress)
		}
	}
	body := look.Beside(l.sidebar.Draw(s, p.Panel, l.summary.Running, at.sidebar.Size()), l.theme.Box(box, at.main.Dx(), at.main.Dy()))
	switch {
	case at.card.Empty():
		return body
	case at.card.Min.X > 0:
		return look.Beside(body, l.course.Card(l.theme, at.card.Size()))
	}
	return append(body, l.course.Card(l.theme, at.card.Size())...)
}

func (l *lab) picture(s pane.Scene, p pane.Picture, at layout) []string {
	t, w := l.theme, s.Area.X
	lines, legend := slices.Clone(p.Above), []string(nil)
	if rows := s.LegendRows(); p.Legend != nil && rows > 0 {
		legend = t.Block(fitLegend(t, p.Legend, w, rows), w, rows)
	}
	if s.Spaced() && p.Charts != nil && p.Below != nil {
		p.Below = append([]string{""}, p.Below...)
	}
	l.drawn.plot = image.Rectangle{}
	if rows := s.Area.Y - len(lines) - len(legend) - len(p.Below); p.Charts != nil && rows > 0 {
		drawing := plot.DrawAll(t, p.Charts, image.Pt(w, rows))
		l.drawn.plot = drawing.Area.Add(at.picture.Min).Add(image.Pt(0, len(lines)))
		lines = append(lines, drawing.Lines...)
	}
	if l.cardShown() && l.course.QuestionOpen() && p.Panel == nil {
		p.Note = "" // it might give the answer away
	}
	role := look.Plain
	if p.Warning {
		role = look.Warn
	}
	note := t.Wrap(role, p.Note, w)
	if rows := at.noteRows; len(note) > rows && rows > 0 {
		note[rows-1] += " " + note[rows] // so that it is seen to be cut
	} else if len(note) < rows {
		note = append([]string{""}, note...)
	}
	lines = slices.Concat(lines, legend, p.Below, make([]string, s.Area.Y))
	return append(lines[:s.Area.Y], note...)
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
