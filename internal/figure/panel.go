package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// panel is a chart laid out with its heading, axes, colour bar and legend.
// Its plot runs from 0 to 1 both ways, so no range or value can upset gonum.
type panel struct {
	Chart
	textStyles
	axes         *plot.Plot
	headingLines []string
	legend       legend
	bar          *colourBar
	letters      map[Ink]rune
	width        vg.Length
	data         vg.Point  // the size of the data area
	inset        vg.Point  // the room for the axes, to its left and below
	right        vg.Length // the room for end labels and the colour bar
}

const (
	tickLength   vg.Length = 3.5
	longestLabel vg.Length = 110 // of a tick or a curve's end
)

func newPanel(chart Chart, styles textStyles, width, tallest vg.Length) *panel {
	chart.X, chart.Y = chart.X.Usable(), chart.Y.Usable()
	if chart.Space != nil {
		chart.X.Hidden, chart.Y.Hidden = true, true
	}
	if r := chart.Regions; r != nil && !covers(len(r.Class), r.W, r.H) {
		chart.Regions = nil
	}
	if h := chart.Heat; h != nil && !covers(len(h.Values), h.W, h.H) {
		chart.Heat = nil
	}
	p := &panel{Chart: chart, textStyles: styles, axes: plot.New(), letters: chart.Letters(), width: width}
	p.headingLines = wrap(p.heading, chart.Title, width, 2)
	p.legend = newLegend(chart, styles, width)

	p.axes.BackgroundColor = nil
	p.setAxis(&p.axes.X, chart.X, width-60, func(label string) vg.Length { return p.small.Width(label) + gap })
	p.setAxis(&p.axes.Y, chart.Y, tallest, func(string) vg.Length { return p.small.Font.Size })
	p.inset = p.room(vg.Point{X: width, Y: tallest})
	p.right = p.endLabelRoom(width - p.inset.X)
	if chart.Heat != nil && !chart.Heat.NoScale {
		p.bar = newColourBar(chart.Heat, styles)
		p.right += p.bar.width()
	}
	p.right = max(p.right, 2*gap)

	p.data = vg.Point{X: max(width-p.inset.X-p.right, 40)}
	p.data.Y = min(tallest, 0.68*(width-p.inset.X))
	if chart.Place != (Place{}) {
		p.data.Y = tallest
	}
	if chart.Equal && !chart.X.Log && !chart.Y.Log {
		const extreme = 50
		ratio := vg.Length(max(1.0/extreme, min((chart.Y.Max-chart.Y.Min)/(chart.X.Max-chart.X.Min), extreme)))
		p.data.Y = min(tallest, ratio*p.data.X)
		p.data.X = p.data.Y / ratio
	}
	p.setAxis(&p.axes.X, chart.X, p.data.X, func(label string) vg.Length { return p.small.Width(label) + gap })
	p.setAxis(&p.axes.Y, chart.Y, p.data.Y, func(string) vg.Length { return p.small.Font.Size })
	return p
}

func covers(cells, w, h int) bool { return w > 0 && h > 0 && cells/w >= h }

// setAxis styles an axis of the given length. A tick label that would touch the one before is left out.
func (p *panel) setAxis(axis *plot.Axis, a Axis, length vg.Length, extent func(label string) vg.Length) {
	restyle := func(style *text.Style, like text.Style) {
		style.Font, style.Color, style.Handler = like.Font, like.Color, like.Handler
	}
	restyle(&axis.Label.TextStyle, p.label)
	restyle(&axis.Tick.Label, p.small)
	axis.Min, axis.Max, axis.Padding, axis.Width = 0, 1, 0, 0
	axis.Tick.Length, axis.Tick.LineStyle, axis.Label.Padding = tickLength, p.frameLine(), 4
	axis.Tick.Marker = plot.ConstantTicks(nil)
	if a.Hidden {
		return
	}
	axis.Label.Text = clip(p.label, a.Label, max(length, longestLabel))
	axis.Tick.Marker = plot.ConstantTicks(placeTicks(a, p.small, length, extent))
}

// placeTicks takes fewer round ticks where the labels of more would touch.
func placeTicks(a Axis, style text.Style, length vg.Length, extent func(label string) vg.Length) []plot.Tick {
	for most := 8; ; most-- {
		ticks := labelTicks(a, most, style, length, extent)
		if most == 3 || a.Ticks != nil || !slices.ContainsFunc(ticks, plot.Tick.IsMinor) {
			return ticks
		}
	}
}

func labelTicks(a Axis, most int, style text.Style, length vg.Length, extent func(label string) vg.Length) []plot.Tick {
	var ticks []plot.Tick
	for _, tick := range a.RoundTicks(most) {
		if t := a.Share(tick.At); t >= 0 && t <= 1 {
			ticks = append(ticks, plot.Tick{Value: t, Label: clip(style, tick.Label, longestLabel)})
		}
	}
	slices.SortStableFunc(ticks, func(a, b plot.Tick) int { return cmp.Compare(a.Value, b.Value) })
	free := vg.Length(math.Inf(-1))
	for k, tick := range ticks {
		at, half := vg.Length(tick.Value)*length, extent(tick.Label)/2
		if at-half < free {
			ticks[k].Label = ""
		} else if tick.Label != "" {
			free = at + half
		}
	}
	return ticks
}

func (m medium) frameLine() draw.LineStyle { return draw.LineStyle{Color: m.soft(), Width: 0.6} }

// room returns what the axes take of an area of the given size.
func (p *panel) room(size vg.Point) vg.Point {
	return size.Sub(p.axes.DataCanvas(draw.Canvas{Rectangle: vg.Rectangle{Max: size}}).Size())
}

func (p *panel) height() vg.Length {
	return blockHeight(p.heading, p.headingLines) + gap/2 + p.data.Y + p.inset.Y + p.legend.height()
}

// draw draws the panel with its top left corner at the given point.
func (p *panel) draw(c draw.Canvas, corner vg.Point) {
	top := corner.Y - blockHeight(p.heading, p.headingLines) - gap/2
	left := corner.X + max(0, p.width-p.inset.X-p.data.X-p.right)/2

	// gonum pads the area for the outermost tick labels, by an amount that depends a little on its size.
	size := p.data.Add(p.inset)
	for range 3 {
		size = p.data.Add(p.room(size))
	}
	foot := vg.Point{X: left, Y: top - size.Y}
	area := draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: foot, Max: foot.Add(size)}}
	data := p.axes.DataCanvas(area)

	heading := p.heading
	heading.XAlign = text.XCenter
	for k, line := range p.headingLines {
		half := heading.Width(line) / 2
		x := max(corner.X+half, min(data.Center().X, corner.X+p.width-half))
		c.FillText(heading, vg.Point{X: x, Y: corner.Y - vg.Length(k)*lineHeight(heading)}, line)
	}
	p.drawData(data, p.axes.X.Tick.Marker.Ticks(0, 1), p.axes.Y.Tick.Marker.Ticks(0, 1))
	p.axes.Draw(area)
	if p.bar != nil {
		p.bar.draw(data, data.Min.X+p.data.X+p.right-p.bar.width())
	}
	p.legend.draw(c, vg.Point{X: corner.X, Y: area.Min.Y}, data.Center().X)
}

// drawData draws what lies inside the axes, over a grid through the given ticks.
func (p *panel) drawData(c draw.Canvas, across, up []plot.Tick) {
	if p.Space != nil {
		p.drawSpace(c)
		return
	}
	if p.Regions == nil && p.Heat == nil {
		grid := draw.LineStyle{Color: p.paper.toward(p.pen, 0.09), Width: 0.5}
		for _, tick := range across {
			c.StrokeLine2(grid, c.X(tick.Value), c.Min.Y, c.X(tick.Value), c.Max.Y)
		}
		for _, tick := range up {
			c.StrokeLine2(grid, c.Min.X, c.Y(tick.Value), c.Max.X, c.Y(tick.Value))
		}
	}
	if p.Regions != nil {
		p.drawRegions(c, p.Regions)
	}
	if p.Heat != nil {
		p.drawHeat(c)
	}
	if p.axes != nil && (!p.X.Hidden || !p.Y.Hidden || p.Regions != nil || p.Heat != nil) { // a terminal draws its own axes
		c.SetLineStyle(p.frameLine())
		c.Stroke(c.Path())
	}
	for _, b := range p.Bands {
		p.drawBand(c, b)
	}
	for _, b := range p.Bars {
		p.drawBars(c, b)
	}
	for _, s := range p.Series {
		p.drawSeries(c, s)
	}
	p.drawEndLabels(c)
	p.drawLabels(c)
}
