package plot

import (
	"image"

	"kernellab/internal/figure"
)

// drawing is a chart's description, and the line chart on which it is being drawn.
type drawing struct {
	*lineChart
	chart   figure.Chart
	letters map[figure.Ink]rune
	labels  []image.Rectangle // the cells that labels have taken
	marked  []image.Point     // the cells that the marks of named curves have taken
	box     image.Point       // the cells of one value of a heat map, where they show its number
}

// crowded is the number of cells below which glyphs would hide the regions, so points become dots.
const crowded = 200

func (d *drawing) draw() {
	if d.chart.Space != nil {
		d.space()
	}
	c := d.chart
	d.letters = c.Letters()
	if c.Heat == nil && c.Regions == nil && c.Space == nil {
		d.clear()
	}
	if c.Heat != nil {
		d.heat()
	}
	var index rasterIndex
	if c.Regions != nil {
		index = d.indexRaster(c.Regions.W, c.Regions.H)
		d.regions(index)
	}
	for _, b := range c.Bands {
		d.band(b)
	}
	if c.Bars != nil {
		d.bars()
	}
	for _, s := range c.Series {
		if s.Mark != figure.Dot && (s.Line != figure.NoLine || d.asDots(s)) {
			d.curve(s)
		}
	}
	for _, s := range c.Series {
		if s.Mark == figure.Dot { // after the curves, since they join a curve's dots and must not replace them
			d.curve(s)
		}
	}
	if c.Regions != nil {
		d.boundary(index)
	}
	for _, s := range c.Series {
		if s.Mark != figure.NoMark && !d.asDots(s) {
			d.marks(s)
		}
	}
	for _, l := range c.Labels {
		d.pointLabel(l)
	}
	d.endLabels()
	if c.Title != "" {
		d.write(image.Point{}, d.theme.Clip(c.Title, d.w), nil)
	}
}

// asDots reports whether a series' points are drawn as braille dots instead of glyphs.
func (d *drawing) asDots(s figure.Series) bool {
	switch {
	case s.Mark == figure.Dot:
		return true
	case d.theme.ASCII || s.Mark == figure.Cursor || d.chart.Heat != nil && d.chart.Heat.Smooth:
		return false
	case d.chart.Regions != nil && d.w*d.h < crowded && d.theme.Palette.Class(0).Ink != nil:
		return true
	}
	// A cloud of unnamed points is there for its shape, which dots show more exactly.
	return s.Name == "" && s.Mark == figure.Point && len(s.X) > 50
}
