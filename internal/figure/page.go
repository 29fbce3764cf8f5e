package figure

import (
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths are in points.
const (
	border vg.Length = 14
	gutter vg.Length = 18
	gap    vg.Length = 6
)

// page is a figure laid out from the top: its title, its charts and its caption.
type page struct {
	textStyles
	width, height            vg.Length
	titleLines, captionLines []string
	panels                   []placedPanel
	chartsHeight             vg.Length
}

type placedPanel struct {
	*panel
	right, down vg.Length // from the top left of the charts
}

func newPage(f Figure) (*page, error) {
	styles, err := newTextStyles(onPaper())
	if err != nil {
		return nil, err
	}
	p := &page{textStyles: styles, width: 504}
	if len(f.Charts) > 1 {
		p.width = 684
	}
	inner := p.width - 2*border
	if columns := Columns(f.Charts); columns != nil {
		p.placeColumns(f.Charts, columns, inner)
	} else {
		p.placeGrid(f.Charts, inner)
	}
	p.titleLines, p.captionLines = wrap(p.title, f.Title, inner, 3), wrap(p.small, f.Caption, inner, 200)
	p.height = 2*border + gap + blockHeight(p.title, p.titleLines) + p.chartsHeight + blockHeight(p.small, p.captionLines)
	return p, nil
}

// place puts a panel on the page, and returns how far down the next one may start.
func (p *page) place(panel *panel, right, down vg.Length) vg.Length {
	p.panels = append(p.panels, placedPanel{panel, right, down})
	down += panel.height() + 2*gap
	p.chartsHeight = max(p.chartsHeight, down)
	return down
}

func (p *page) placeGrid(charts []Chart, width vg.Length) {
	columns, tallest := 1, vg.Length(330)
	if len(charts) > 1 {
		columns, tallest = 2, 250
	}
	step := (width + gutter) / vg.Length(columns)
	for row := range slices.Chunk(charts, columns) {
		down := p.chartsHeight
		for k, chart := range row {
			p.place(newPanel(chart, p.textStyles, step-gutter, tallest), vg.Length(k)*step, down)
		}
	}
}

func (p *page) placeColumns(charts []Chart, columns []Column, width vg.Length) {
	const tallest, between = 290, 50 // between two data areas are an axis and a heading
	var right vg.Length
	for _, column := range columns {
		step := vg.Length(column.Width) * (width + gutter)
		stacked := vg.Length(len(column.Heights))
		room := max(tallest-between*(stacked-1), 70*stacked)
		var down vg.Length
		for k, share := range column.Heights {
			chart := charts[column.First+k]
			chart.Place.Height = share
			down = p.place(newPanel(chart, p.textStyles, step-gutter, vg.Length(share)*room), right, down)
		}
		right += step
	}
}

func blockHeight(style text.Style, lines []string) vg.Length {
	return vg.Length(len(lines)) * lineHeight(style)
}

func (p *page) draw(c draw.Canvas) {
	c.SetColor(white)
	c.Fill(c.Path())
	at := vg.Point{X: border, Y: c.Max.Y - border}
	writeLines(c, p.title, at, p.titleLines)
	at.Y -= blockHeight(p.title, p.titleLines) + gap
	for _, panel := range p.panels {
		panel.draw(c, vg.Point{X: at.X + panel.right, Y: at.Y - panel.down})
	}
	at.Y -= p.chartsHeight
	writeLines(c, p.small, at, p.captionLines)
}

func writeLines(c draw.Canvas, style text.Style, at vg.Point, lines []string) {
	for _, line := range lines {
		c.FillText(style, at, line)
		at.Y -= lineHeight(style)
	}
}
