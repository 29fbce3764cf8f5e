package figure

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// EndLabel is the text beside the end of a curve, at a place in any unit.
type EndLabel struct {
	Text                string
	Ink                 Ink
	Rank                float64 // a label of higher rank stays above one that it would meet
	Left, Right, Height float64
}

// Spread sorts labels by rank, and moves those that would meet a step apart: first up, and then back down from the top.
func Spread(labels []EndLabel, step, top float64) {
	slices.SortStableFunc(labels, func(a, b EndLabel) int { return cmp.Compare(a.Rank, b.Rank) })
	meet := func(a, b EndLabel) bool { return a.Left < b.Right && b.Left < a.Right }
	for k := range labels {
		for _, below := range labels[:k] {
			if meet(labels[k], below) {
				labels[k].Height = max(labels[k].Height, below.Height+step)
			}
		}
	}
	for k := len(labels) - 1; k >= 0; k-- {
		labels[k].Height = min(labels[k].Height, top)
		for _, above := range labels[k+1:] {
			if meet(labels[k], above) {
				labels[k].Height = min(labels[k].Height, above.Height-step)
			}
		}
	}
}

// endLabels returns a label for the last visible point of each named curve, in a data area of the given size.
func (p *panel) endLabels(size vg.Point) (labels []EndLabel) {
	for _, s := range p.Series {
		for i := s.len() - 1; i >= 0 && s.EndLabel != ""; i-- {
			if x, y, inside := p.place(s, i); inside {
				l := EndLabel{Text: clip(p.small, s.EndLabel, longestLabel), Ink: s.Ink, Rank: y, Height: y * size.Y.Points()}
				l.Left = x*size.X.Points() + gap.Points()
				l.Right = l.Left + p.small.Width(l.Text).Points()
				if over := l.Right - size.X.Points(); over > 0 && p.axes == nil { // a terminal leaves no room beside the chart
					l.Left, l.Right, l.Height = l.Left-over, l.Right-over, l.Height+p.small.Font.Size.Points()
				}
				labels = append(labels, l)
				break
			}
		}
	}
	return labels
}

// endLabelRoom returns how much of the given width the end labels need beyond the data area.
func (p *panel) endLabelRoom(width vg.Length) (room vg.Length) {
	for _, label := range p.endLabels(vg.Point{X: width}) {
		share, need := (vg.Length(label.Left)-gap)/width, vg.Length(label.Right-label.Left)+gap
		room = max(room, need-(1-share)*(width-need))
	}
	return room
}

func (p *panel) drawEndLabels(c draw.Canvas) {
	labels, style := p.endLabels(c.Size()), p.small
	style.YAlign = text.YCenter
	step := 1.15 * style.Font.Size.Points()
	Spread(labels, step, c.Size().Y.Points()-step/2)
	for _, label := range labels {
		if label.Height > -step {
			style.Color = p.writing(label.Ink)
			c.FillText(style, c.Min.Add(vg.Point{X: vg.Length(label.Left), Y: vg.Length(label.Height)}), label.Text)
		}
	}
}
