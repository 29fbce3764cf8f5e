package figure

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// legend is rows of entries below a chart, where they cover no data.
type legend struct {
	medium
	style text.Style
	width vg.Length
	rows  [][]entry
}

type entry struct {
	name   string
	line   draw.LineStyle // of zero width for none
	fill   color.Color    // of a band or of bars
	head   bool           // the line is an arrow
	letter rune           // in place of the shape
	mark   Mark
	ink    Ink
}

const (
	entryGap    vg.Length = 12
	longestName vg.Length = 440
)

func newLegend(chart Chart, styles textStyles, width vg.Length) legend {
	style := styles.small
	style.YAlign = text.YCenter
	l := legend{medium: styles.medium, style: style, width: width}
	entries, used := l.legendEntries(chart), width+entryGap
	for _, e := range entries {
		e.name = clip(style, e.name, min(longestName, width-e.sampleWidth()-gap))
		used += l.entryWidth(e)
		if used > width+entryGap {
			l.rows, used = append(l.rows, nil), l.entryWidth(e)
		}
		l.rows[len(l.rows)-1] = append(l.rows[len(l.rows)-1], e)
	}
	return l
}

func (m medium) legendEntries(chart Chart) []entry {
	var entries []entry
	add := func(e entry) {
		if e.name != "" && !slices.ContainsFunc(entries, func(other entry) bool { return other.name == e.name }) {
			entries = append(entries, e)
		}
	}
	letters := chart.Letters()
	for _, s := range chart.Series {
		e := entry{name: s.Name, mark: s.Mark, ink: s.Ink, head: s.Line == Arrow, letter: letters[s.Ink]}
		if s.Line != NoLine {
			e.line = m.lineStyle(s)
		}
		add(e)
	}
	for _, b := range chart.Bars {
		add(entry{name: b.Name, fill: m.barColour(b.Ink)})
	}
	for _, b := range chart.Bands {
		add(entry{name: b.Name, fill: m.bandColour(b.Ink)})
	}
	explain := func(name string, line draw.LineStyle) {
		if !slices.ContainsFunc(entries, func(e entry) bool { return e.line.Width > 0 && strings.HasPrefix(e.name, name) }) {
			entries = append(entries, entry{name: name, line: line})
		}
	}
	if scene := chart.Space; scene != nil && len(scene.Plane) > 0 {
		add(entry{name: "plane", fill: m.bandColour(Accent)})
	}
	if scene := chart.Space; scene != nil && len(scene.Mesh.Cut()) > 0 {
		explain("boundary", m.boundaryLine())
	}
	if r := chart.Regions; r != nil {
		if slices.Min(r.Class) != slices.Max(r.Class) {
			explain("boundary", m.boundaryLine())
		}
		if r.hasMargin() && slices.Contains(r.Beyond, true) && slices.Contains(r.Beyond, false) {
			explain(r.Edge(), m.marginLine())
		}
	}
	return entries
}

func (e entry) sampleWidth() vg.Length {
	if e.line.Width > 0 || e.mark == Star || e.mark == Cursor {
		return 18
	}
	return 10
}

func (l legend) entryWidth(e entry) vg.Length {
	return e.sampleWidth() + gap/2 + l.style.Width(e.name) + entryGap
}

func (l legend) height() vg.Length {
	if l.rows == nil {
		return 0
	}
	return gap + vg.Length(len(l.rows))*l.rowHeight()
}

func (l legend) rowHeight() vg.Length { return 1.15 * lineHeight(l.style) }

// draw centres each row on the given x, as far as the width from the corner allows.
func (l legend) draw(c draw.Canvas, corner vg.Point, centre vg.Length) {
	for k, row := range l.rows {
		width := -entryGap
		for _, e := range row {
			width += l.entryWidth(e)
		}
		x := max(corner.X, min(centre-width/2, corner.X+l.width-width))
		y := corner.Y - gap - (vg.Length(k)+0.5)*l.rowHeight()
		for _, e := range row {
			if e.line.Width > 0 {
				c.StrokeLine2(e.line, x, y, x+e.sampleWidth(), y)
			}
			if e.head {
				l.drawArrowHead(c, e.ink, vg.Point{X: x, Y: y}, vg.Point{X: x + e.sampleWidth() - 1, Y: y})
			}
			if e.fill != nil {
				c.SetColor(e.fill)
				c.Fill(vg.Rectangle{Min: vg.Point{X: x, Y: y - 4}, Max: vg.Point{X: x + e.sampleWidth(), Y: y + 4}}.Path())
			}
			if middle := (vg.Point{X: x + e.sampleWidth()/2, Y: y}); e.letter != 0 && (e.mark == Point || e.mark == Support) {
				l.drawLetter(c, l.style, e.letter, e.mark, e.ink, middle, markRadius)
			} else {
				l.drawMark(c, e.mark, e.ink, middle, markRadius)
			}
			c.FillText(l.style, vg.Point{X: x + e.sampleWidth() + gap/2, Y: y + 0.8}, e.name)
			x += l.entryWidth(e)
		}
	}
}
