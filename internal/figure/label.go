package figure

import (
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Label is a short text beside a point, on a side that has room. It does not mark the point.
type Label struct {
	X, Y, Z float64
	Text    string
	Ink     Ink
	Centred bool // on paper it stands on the point, as the number of a cell does
}

func (p *panel) drawLabels(c draw.Canvas) {
	var taken []vg.Rectangle
	for _, label := range p.Labels {
		if x, y := p.X.Share(label.X), p.Y.Share(label.Y); x >= 0 && x <= 1 && y >= 0 && y <= 1 {
			taken = append(taken, p.drawLabel(c, label, vg.Point{X: c.X(x), Y: c.Y(y)}, taken))
		}
	}
}

// drawLabel writes a label beside a point, clear of the boxes that are taken if it can, and returns its own box.
func (p *panel) drawLabel(c draw.Canvas, label Label, at vg.Point, taken []vg.Rectangle) vg.Rectangle {
	style := p.label
	style.Color, style.XAlign, style.YAlign = p.writing(label.Ink), text.XCenter, text.YCenter
	words := clip(style, label.Text, 2*longestLabel)
	half := vg.Point{X: style.Width(words)/2 + 1.5, Y: 0.62 * style.Font.Size}
	free := func(box vg.Rectangle) bool {
		for _, other := range taken {
			if box.Min.X < other.Max.X && other.Min.X < box.Max.X && box.Min.Y < other.Max.Y && other.Min.Y < box.Max.Y {
				return false
			}
		}
		return c.Contains(box.Min) && c.Contains(box.Max)
	}
	var box vg.Rectangle
	// The first side comes again at the end, for a label that has no free one.
	shifts := []vg.Point{{X: half.X + gap}, {X: -half.X - gap}, {Y: half.Y + gap}, {Y: -half.Y - gap}, {X: half.X + gap}}
	if label.Centred {
		shifts = []vg.Point{{}}
	}
	for _, shift := range shifts {
		box = vg.Rectangle{Min: at.Add(shift).Sub(half), Max: at.Add(shift).Add(half)}
		if free(box) {
			break
		}
	}
	c.SetColor(p.paper.translucent(0.7))
	c.Fill(box.Path())
	c.FillText(style, box.Min.Add(half).Add(vg.Point{Y: 0.8}), words)
	return box
}
