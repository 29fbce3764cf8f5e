package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (s Series) len() int { return min(len(s.X), len(s.Y)) }

func (s Series) lineStyle() draw.LineStyle {
	style := draw.LineStyle{Color: s.Ink.stroke(), Width: 1.5}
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
		drawArrowHead(c, s.Ink, run[n-2], run[n-1])
	}
}

func (p *panel) drawSeries(c draw.Canvas, s Series) {
	if s.Line != NoLine {
		p.drawLine(c, s, s.lineStyle())
	}
	radius := markRadius
	if s.Mark != Cursor && s.Mark != Star && (s.len() > 500 || (s.Line != NoLine && s.len() > 30)) {
		radius *= 0.65 // a crowd of marks would hide its own shape
	}
	for i := range s.len() {
		if x, y, inside := p.place(s, i); inside {
			at := vg.Point{X: c.X(x), Y: c.Y(y)}
			if letter := p.letters[s.Ink]; letter != 0 && (s.Mark == Point || s.Mark == Support) {
				drawLetter(c, p.small, letter, s.Mark, s.Ink, at, radius)
			} else {
				drawMark(c, s.Mark, s.Ink, at, radius)
			}
		}
	}
}

func drawArrowHead(c draw.Canvas, ink Ink, from, tip vg.Point) {
	shaft := tip.Sub(from)
	length := vg.Length(math.Hypot(float64(shaft.X), float64(shaft.Y)))
	if length == 0 {
		return
	}
	along := shaft.Scale(1 / length)
	base, across := tip.Sub(along.Scale(7)), vg.Point{X: -along.Y, Y: along.X}.Scale(3.5)
	c.FillPolygon(ink.stroke(), []vg.Point{tip.Add(along.Scale(2)), base.Add(across), base.Sub(across)})
}

func strokeClipped(c draw.Canvas, style draw.LineStyle, run []vg.Point) {
	if len(run) > 1 {
		c.StrokeLines(style, c.ClipLinesXY(run)...)
	}
}

// endLabel is the text beside the last visible point of a series.
type endLabel struct {
	text string
	ink  Ink
	x, y float64
}

func (p *panel) endLabels() []endLabel {
	var labels []endLabel
	for _, s := range p.Series {
		for i := s.len() - 1; i >= 0 && s.EndLabel != ""; i-- {
			if x, y, inside := p.place(s, i); inside {
				labels = append(labels, endLabel{clip(p.small, s.EndLabel, longestLabel), s.Ink, x, y})
				break
			}
		}
	}
	return labels
}

// endLabelRoom returns how much of the given width the end labels need beyond the data area.
func (p *panel) endLabelRoom(width vg.Length) vg.Length {
	var room vg.Length
	for _, label := range p.endLabels() {
		need := p.small.Width(label.text) + gap
		room = max(room, need-vg.Length(1-label.x)*(width-need))
	}
	return room
}

// drawEndLabels moves labels up, and then back down from the top edge, until none overlap.
func (p *panel) drawEndLabels(c draw.Canvas) {
	labels, style := p.endLabels(), p.small
	style.YAlign = text.YCenter
	slices.SortStableFunc(labels, func(a, b endLabel) int { return cmp.Compare(a.y, b.y) })
	step := float64(1.15 * style.Font.Size / c.Size().Y)
	collide := func(a, b endLabel) bool {
		return c.X(a.x) < c.X(b.x)+style.Width(b.text) && c.X(b.x) < c.X(a.x)+style.Width(a.text)
	}
	for k := range labels {
		for _, below := range labels[:k] {
			if collide(labels[k], below) {
				labels[k].y = max(labels[k].y, below.y+step)
			}
		}
	}
	for k := len(labels) - 1; k >= 0; k-- {
		label := &labels[k]
		label.y = min(label.y, 1)
		for _, above := range labels[k+1:] {
			if collide(*label, above) {
				label.y = min(label.y, above.y-step)
			}
		}
		if label.y > -step {
			style.Color = label.ink.stroke().toward(black, 0.3)
			c.FillText(style, vg.Point{X: c.X(label.x) + gap, Y: c.Y(label.y)}, label.text)
		}
	}
}
