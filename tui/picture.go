package tui

import (
	"image"
	"slices"

	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// leastChart is the rows that a long legend or note leaves to the charts.
const leastChart = 6

// picture returns the lines of the pane's area, and its note below them.
func (l *lab) picture(s pane.Scene, p pane.Picture, at layout) []string {
	note, legend := l.noteLines(s, p, at.noteRows), legendLines(s, p.Legend)
	if s.Spaced() && p.Charts != nil && p.Below != nil {
		p.Below = append([]string{""}, p.Below...)
	}
	lines, rows := slices.Clone(p.Above), s.Area.Y+at.noteRows-len(note)
	l.drawn.plots = l.drawn.plots[:0]
	if chartRows := rows - len(lines) - len(legend) - len(p.Below); p.Charts != nil && chartRows > 0 {
		drawing := plot.DrawAll(l.theme, p.Charts, image.Pt(s.Area.X, chartRows))
		corner := at.picture.Min.Add(image.Pt(0, len(lines)))
		l.drawn.charts = drawing.Parts
		for i := range drawing.Parts {
			l.drawn.charts[i].Area = drawing.Parts[i].Area.Add(corner)
			l.drawn.plots = append(l.drawn.plots, l.drawn.charts[i].Area)
		}
		lines = append(lines, drawing.Lines...)
	}
	lines = slices.Concat(lines, legend, p.Below, make([]string, rows))
	return append(lines[:rows], note...)
}

// noteLines returns at least the rows that are kept for the note. A longer note takes rows from the charts.
func (l *lab) noteLines(s pane.Scene, p pane.Picture, rows int) []string {
	if rows == 0 {
		return nil
	}
	if l.cardShown() && l.course.QuestionOpen() && p.Panel == nil {
		p.Note = "" // it might give the answer away
	}
	role := look.Plain
	if p.Warning {
		role = look.Warn
	}
	note, most := l.theme.Wrap(role, p.Note, s.Area.X), rows
	if p.Charts != nil {
		most += max(s.Area.Y-len(p.Above)-len(p.Below)-s.LegendRows()-leastChart, 0)
	}
	if len(note) > most {
		note[most-1] += " " + note[most] // so that it is seen to be cut
		return note[:most]
	}
	if len(note) < rows { // a spare row parts the note from the legend
		note = append([]string{""}, note...)
	}
	return append(note, make([]string, max(rows-len(note), 0))...)
}

// legendLines returns the whole legend, unless that would leave no picture to explain.
func legendLines(s pane.Scene, entries []string) []string {
	if entries == nil {
		return nil
	}
	t := s.Theme
	lines := t.Flow(entries, "  ", s.Area.X)
	if wide := t.Flow(entries, "   ", s.Area.X); len(wide) == len(lines) {
		lines = wide
	}
	if most := max(s.Area.Y-leastChart, 2); len(lines) > most {
		return append(lines[:most-1], t.Paint(look.Muted, "The rest of the legend needs a larger window."))
	}
	return lines
}
