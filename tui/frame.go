package tui

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
	"kernellab/tui/internal/wording"
)

// drawn is what the last frame put where, for the mouse and the f key.
type drawn struct {
	tabs   []int             // the column after each tab
	plots  []image.Rectangle // the insides of the charts
	charts []plot.Part       // those that images may cover
	fix    *pane.Inapplicable
}

// compose draws the frame that View returns.
func (l *lab) compose() {
	t, w, h := l.theme, l.size.X, l.size.Y
	l.frame.MouseMode, l.drawn.tabs, l.drawn.charts = tea.MouseModeNone, l.drawn.tabs[:0], nil
	var lines []string
	switch {
	case l.tooSmall():
		text := fmt.Sprintf("kernellab needs %d×%d, and this window is %d×%d. Make it larger, or press q.", minWidth, minHeight, w, h)
		lines = t.Block(t.Wrap(look.Plain, text, w), w, h)
	case l.finder != nil:
		list, typed := l.finder.Draw(t, w, h-2)
		lines = slices.Concat([]string{l.tabLine()}, list, []string{t.Fit(typed, w)})
	case l.sheet != nil:
		lines = slices.Concat([]string{l.tabLine()}, l.withMessage(l.sheet.Draw(t, w, h-2), true), []string{t.Fit(l.footer(), w)})
	default:
		lines, l.frame.MouseMode = l.screen(), tea.MouseModeCellMotion
	}
	l.frame.SetContent(strings.Join(lines, "\n"))
	if !l.working() { // so a script that waits for the title finds the picture finished
		e := l.exp
		e.Edits = "" // a drawing has hundreds
		l.frame.WindowTitle = t.Text(plain.Line("kernellab " + l.Pane().About().Name + " " + experiment.Quote(e.Args())))
	}
}

func (l *lab) screen() (lines []string) {
	s, p := l.fitPicture()
	l.course.Annotate(&p)
	at := l.layout()
	l.drawn.fix = p.Fix
	if at.tabs {
		lines = append(lines, l.tabLine())
	}
	main := l.main(s, p, at)
	var help string
	if !at.sidebar.Empty() {
		var column []string
		column, help = l.sidebar.Draw(s, p, l.summary.Running, l.foldHint(), at.sidebar.Size())
		main = look.Beside(column, main)
	}
	lines = append(lines, main...)
	if !at.card.Empty() {
		lines = append(lines, l.course.Card(l.theme, at.card.Size())...)
	}
	if !at.footer && l.prompt != nil {
		lines = lines[:len(lines)-1]
	}
	if at.footer {
		edge := at.framed || !at.card.Empty()
		l.uncover(len(lines)-len(l.message(edge)), len(lines))
		lines = l.withMessage(lines, edge)
	} else {
		l.uncover(0, len(l.message(false)))
		copy(lines, l.message(false)) // over the title, since the last rows hold the sentence
	}
	if at.help {
		lines = append(lines, l.helpLine(help))
	}
	if at.footer || l.prompt != nil {
		lines = append(lines, l.theme.Fit(l.footer(), l.size.X))
	}
	return lines
}

// uncover leaves those charts in cells whose images would hide some rows.
func (l *lab) uncover(top, bottom int) {
	rows := image.Rect(0, top, l.size.X, bottom)
	l.drawn.charts = slices.DeleteFunc(l.drawn.charts, func(p plot.Part) bool { return p.Area.Overlaps(rows) })
}

// fitPicture draws the pane. If its legend or panel has changed the room for the charts, it asks for them again.
func (l *lab) fitPicture() (pane.Scene, pane.Picture) {
	s := l.Scene()
	p := l.Pane().Draw(s)
	needed := room{panel: p.Panel != nil, legendRows: l.paneRoom().legendRows}
	if p.Charts != nil {
		needed.legendRows = len(legendLines(s, p.Legend))
	}
	if needed == l.paneRoom() {
		return s, p
	}
	l.room[s.Pane] = needed
	l.submit()
	s = l.Scene()
	return s, l.Pane().Draw(s)
}

func (l *lab) main(s pane.Scene, p pane.Picture, at layout) []string {
	t, w := l.theme, at.main.Dx()
	title, remark, lines := cmp.Or(p.Title, l.Pane().About().Title), l.workRemark(), l.picture(s, p, at)
	if at.framed {
		box := look.Box{Role: look.Frame, Title: title, Remark: remark, Lines: lines, Footer: t.Paint(look.Accent, l.invitation())}
		return t.Box(box, w, at.main.Dy())
	}
	if !at.footer && !at.line {
		remark = strings.TrimLeft(remark+"  "+l.sidebar.Focused(s, w/4), " ")
	}
	heading := t.Paint(look.Accent, l.Pane().About().Title) + "  " + t.Paint(look.Muted, p.Title)
	if p.TitleAlone {
		heading = t.Paint(look.Accent, p.Title)
	}
	lines = append([]string{t.Fit(heading, w-3-look.Width(remark)) + " " + remark}, t.Block(lines, w-2, s.Area.Y+at.noteRows)...)
	if at.line {
		lines = append(lines, l.sidebar.Line(s, p, w-2))
	}
	margin := " "
	if t.Tints {
		margin = "\u00a0" // some terminals drop the colour of blanks at the end of a row
	}
	for i, line := range lines {
		lines[i] = t.Fit(" "+line, w-1) + margin
	}
	return lines
}

func (l *lab) workRemark() string {
	status := l.Pane().Status()
	if status.Waiting || l.summary.Waiting {
		return l.theme.Paint(look.Warn, "waiting for memory")
	}
	if l.sharp.slot.Err != nil && l.isSharp() {
		return l.theme.Paint(look.Warn, "no image: "+wording.Clause(l.sharp.slot.Err))
	}
	if !status.Running {
		return ""
	}
	remark := l.theme.Paint(look.Warn, "updating")
	if status.Progress > 0 {
		remark += " " + l.theme.Bar(look.Warn, status.Progress, 8) + fmt.Sprintf(" %2.0f%%", 100*status.Progress)
	}
	return remark
}
