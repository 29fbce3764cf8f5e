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

// page is a figure laid out from the top: its title, rows of charts and its caption.
type page struct {
	lettering
	width, height            vg.Length
	titleLines, captionLines []string
	rows                     [][]*panel
}

func newPage(f Figure) (*page, error) {
	styles, err := newLettering()
	if err != nil {
		return nil, err
	}
	p := &page{lettering: styles, width: 504}
	columns, tallest := 1, vg.Length(330)
	if len(f.Charts) > 1 {
		p.width, columns, tallest = 684, 2, 250
	}
	inner := p.width - 2*border
	p.titleLines, p.captionLines = wrap(p.title, f.Title, inner, 3), wrap(p.small, f.Caption, inner, 20)
	p.height = 2*border + gap + blockHeight(p.title, p.titleLines) + blockHeight(p.small, p.captionLines)
	for charts := range slices.Chunk(f.Charts, columns) {
		var row []*panel
		for _, chart := range charts {
			row = append(row, newPanel(chart, styles, (inner+gutter)/vg.Length(columns)-gutter, tallest))
		}
		p.rows = append(p.rows, row)
		p.height += rowHeight(row)
	}
	return p, nil
}

func blockHeight(style text.Style, lines []string) vg.Length {
	return vg.Length(len(lines)) * lineHeight(style)
}

func rowHeight(row []*panel) vg.Length {
	var height vg.Length
	for _, panel := range row {
		height = max(height, panel.height())
	}
	return height + 2*gap
}

func (p *page) draw(c draw.Canvas) {
	c.SetColor(white)
	c.Fill(c.Path())
	at := vg.Point{X: border, Y: c.Max.Y - border}
	writeLines(c, p.title, at, p.titleLines)
	at.Y -= blockHeight(p.title, p.titleLines) + gap
	for _, row := range p.rows {
		for k, panel := range row {
			panel.draw(c, vg.Point{X: at.X + vg.Length(k)*(panel.width+gutter), Y: at.Y})
		}
		at.Y -= rowHeight(row)
	}
	writeLines(c, p.small, at, p.captionLines)
}

func writeLines(c draw.Canvas, style text.Style, at vg.Point, lines []string) {
	for _, line := range lines {
		c.FillText(style, at, line)
		at.Y -= lineHeight(style)
	}
}
