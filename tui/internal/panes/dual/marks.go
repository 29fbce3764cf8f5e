package dual

import (
	"math"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
)

// The inks of what is no class. The two classes have the first two.
const (
	widthInk  = figure.Ink(2)
	dualInk   = figure.Ink(4)
	primalInk = figure.Ink(3)
)

// fewPoints is the most points that are named by their rows in a chart.
const fewPoints = 8

// segment returns the part of a ray between two places along it, in a frame.
func segment(f *fitted.Frame, r analysis.Ray, from, to float64, ink figure.Ink, line figure.Line) figure.Series {
	at := f.Plane.Project(datasets.Points{Dim: len(r.Origin), Values: append(r.At(from), r.At(to)...)})
	return figure.Series{X: at.X, Y: at.Y, Ink: ink, Line: line}
}

// extent returns the frame's shorter and longer side, as lengths in the scaled space.
func extent(f *fitted.Frame) (short, long float64) {
	w, unit := f.Window, f.Plane.Units()
	across, up := (w.X.Max-w.X.Min)*unit[0], (w.Y.Max-w.Y.Min)*unit[1]
	return min(across, up), max(across, up)
}

// wholeLine draws a ray from edge to edge. It ends just inside the frame, where an arrow's head can show.
func wholeLine(f *fitted.Frame, r analysis.Ray, ink figure.Ink, line figure.Line) figure.Series {
	unit := segment(f, r, 0, 1, ink, line)
	from, to := math.Inf(-1), math.Inf(1)
	cut := func(a figure.Axis, ends []float64) {
		room := (a.Max - a.Min) / 200
		t0, t1 := (a.Min+room-ends[0])/(ends[1]-ends[0]), (a.Max-room-ends[0])/(ends[1]-ends[0])
		from, to = max(from, min(t0, t1)), min(to, max(t0, t1))
	}
	cut(f.Window.X, unit.X)
	cut(f.Window.Y, unit.Y)
	if !(from < to) {
		return figure.Series{Ink: ink, Line: line}
	}
	return segment(f, r, from, to, ink, line)
}

// edges draws the two sides of a margin. normal starts on the boundary.
func edges(f *fitted.Frame, normal analysis.Ray, width float64, ink figure.Ink) (lines []figure.Series) {
	for _, side := range []float64{-width / 2, width / 2} {
		edge := normal.Left()
		edge.Origin = normal.At(side)
		lines = append(lines, wholeLine(f, edge, ink, figure.Dotted))
	}
	return lines
}

// outline draws a straight margin with lines in ASCII, where the characters that fill regions would hide the marks.
func outline(s view, c *figure.Chart, f *fitted.Frame, normal analysis.Ray, width float64) {
	if s.Theme.ASCII && !s.Paper {
		c.Regions = nil
		c.Series = append(append(c.Series, edges(f, normal, width, figure.Muted)...), wholeLine(f, normal.Left(), figure.Plain, figure.Solid))
	}
}

// markWidth draws a margin's width across it. normal starts on the boundary, and aside moves the mark along it.
func markWidth(c *figure.Chart, f *fitted.Frame, normal analysis.Ray, width, aside float64) {
	if _, long := extent(f); !(width > 0 && width < long) {
		return
	}
	normal.Origin = normal.Left().At(aside)
	mark := segment(f, normal, -width/2, width/2, widthInk, figure.Solid)
	mark.Name = "width"
	c.Series = append(c.Series, mark)
	c.Labels = append(c.Labels, figure.Label{X: mark.X[1], Y: mark.Y[1], Text: format.Prose(width), Ink: widthInk})
}

// highlight puts a cursor on some rows.
func highlight(c *figure.Chart, f *fitted.Frame, rows ...int) {
	cursor := figure.Series{Ink: figure.Accent, Mark: figure.Cursor}
	for _, row := range rows {
		cursor.X, cursor.Y = append(cursor.X, f.Places.X[row]), append(cursor.Y, f.Places.Y[row])
	}
	c.Series = append(c.Series, cursor)
}

func nameRow(c *figure.Chart, f *fitted.Frame, row int, ink figure.Ink) {
	c.Labels = append(c.Labels, figure.Label{X: f.Places.X[row], Y: f.Places.Y[row], Text: strconv.Itoa(row + 1), Ink: ink})
}

// markChosen highlights and names the point of the setting, and returns its row, or −1.
func markChosen(s view, c *figure.Chart, f *fitted.Frame) int {
	row := chosenRow(s)
	if row < 0 || row >= f.Data.Train.Len() {
		return -1
	}
	highlight(c, f, row)
	nameRow(c, f, row, figure.Accent)
	return row
}

// number writes a figure, or a dash where there is none.
func number(v float64) string {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return "–"
	}
	return format.Prose(v)
}

// vector writes a short vector. A coordinate that is only rounding beside the others is 0.
func vector(values []float64) string {
	size, texts := 0.0, make([]string, len(values))
	for _, v := range values {
		size = max(size, math.Abs(v))
	}
	for j, v := range values {
		texts[j] = number(v)
		if math.Abs(v) < 1e-12*size {
			texts[j] = "0"
		}
	}
	return "(" + strings.Join(texts, ", ") + ")"
}
