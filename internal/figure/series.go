package figure

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (s Series) len() int { return min(len(s.X), len(s.Y)) }

func (m medium) lineStyle(s Series) draw.LineStyle {
	style := draw.LineStyle{Color: m.stroke(s.Ink), Width: 1.5}
	if s.Ink == Muted {
		style.Width = 0.8
	}
	if s.Line == Dotted {
		style.Width, style.Dashes = 1, []vg.Length{1.5, 2.5}
	}
	return style
}

// place returns where point i of s lies, as shares of the axes, and whether that is within them.
func (c Chart) place(s Series, i int) (x, y float64, inside bool) {
	x, y = c.X.Share(s.X[i]), c.Y.Share(s.Y[i])
	return x, y, x >= 0 && x <= 1 && y >= 0 && y <= 1
}

func (p *panel) drawLine(c draw.Canvas, s Series, style draw.LineStyle) {
	var run []vg.Point
	for i := range s.len() {
		if x, y, _ := p.place(s, i); math.IsNaN(x + y) {
			strokeClipped(c, style, run)
			run = nil
		} else {
			run = append(run, vg.Point{X: c.X(x), Y: c.Y(y)})
		}
	}
	strokeClipped(c, style, run)
	if n := len(run); s.Line == Arrow && n > 1 && c.Contains(run[n-1]) {
		p.drawArrowHead(c, s.Ink, run[n-2], run[n-1])
	}
}

func (p *panel) drawSeries(c draw.Canvas, s Series) {
	if s.Line != NoLine {
		p.drawLine(c, s, p.lineStyle(s))
	}
	radius := markRadius
	if s.Mark != Cursor && s.Mark != Star && (s.len() > 500 || (s.Line != NoLine && s.len() > 30)) {
		radius *= 0.65 // a crowd of marks would hide its own shape
	}
	for i := range s.len() {
		if x, y, inside := p.place(s, i); inside {
			p.giveWay()
			at := vg.Point{X: c.X(x), Y: c.Y(y)}
			if letter := p.letters[s.Ink]; letter != 0 && (s.Mark == Point || s.Mark == Support) {
				p.drawLetter(c, p.small, letter, s.Mark, s.Ink, at, radius)
			} else {
				p.drawMark(c, s.Mark, s.Ink, at, radius)
			}
		}
	}
}

func (m medium) drawArrowHead(c draw.Canvas, ink Ink, from, tip vg.Point) {
	shaft := tip.Sub(from)
	length := vg.Length(math.Hypot(float64(shaft.X), float64(shaft.Y)))
	if length == 0 {
		return
	}
	along := shaft.Scale(1 / length)
	base, across := tip.Sub(along.Scale(7)), vg.Point{X: -along.Y, Y: along.X}.Scale(3.5)
	c.FillPolygon(m.stroke(ink), []vg.Point{tip.Add(along.Scale(2)), base.Add(across), base.Sub(across)})
}

func strokeClipped(c draw.Canvas, style draw.LineStyle, run []vg.Point) {
	if len(run) > 1 {
		c.StrokeLines(style, c.ClipLinesXY(run)...)
	}
}
