package figure

import (
	"image"
	"image/color"
	imagedraw "image/draw"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// Screen is a terminal that draws images.
type Screen struct {
	Cell       image.Point // in pixels
	Background color.Color
	Dark       bool
	Heat       []color.Color // the scale that the terminal shows beside a heat map
	Yield      func()        // if not nil, it is called often, so that other work can go first
}

// Bytes returns about the most memory that Inside takes: some copies of the pixels, and a depth buffer for a chart in space.
func (s Screen) Bytes(c Chart, cells image.Point) int64 {
	perPixel := int64(16)
	if c.Space != nil {
		perPixel += 48
	}
	return perPixel * int64(cells.X*s.Cell.X) * int64(cells.Y*s.Cell.Y)
}

// Inside draws what lies inside a chart's axes, so that it fills so many cells. The terminal writes the rest as text.
// It returns no image for a chart with a label that it cannot draw rightly.
func (s Screen) Inside(chart Chart, cells image.Point) (*image.RGBA, error) {
	const rowHeight = 12.5 // in points: marks and letters grow with the terminal's font
	m := medium{yield: s.Yield, paper: toRGB(s.Background), pen: black, dpi: int(float64(s.Cell.Y) * vg.Inch.Points() / rowHeight)}
	if s.Dark {
		m.pen = 0xF0F0F4
	}
	for _, c := range s.Heat {
		m.scale = append(m.scale, toRGB(c))
	}
	styles, err := newTextStyles(m)
	if err != nil {
		return nil, err
	}
	chart.X, chart.Y = chart.X.Usable(), chart.Y.Usable()
	p := &panel{Chart: chart, textStyles: styles, letters: chart.Letters()}
	size := image.Rect(0, 0, cells.X*s.Cell.X, cells.Y*s.Cell.Y)
	canvas := vgimg.NewWith(vgimg.UseImage(image.NewRGBA(size)), vgimg.UseDPI(m.dpi))
	c := draw.New(wholeImages{canvas})
	c.DrawImage(c.Rectangle, image.NewUniform(m.paper))
	p.drawData(c, gridTicks(chart.X), gridTicks(chart.Y))
	if chart.Title != "" {
		c.FillText(p.heading, vg.Point{X: 2, Y: c.Max.Y - 1}, clip(p.heading, chart.Title, c.Max.X))
	}
	if p.lettering.unfit != "" {
		return nil, nil
	}
	return canvas.Image().(*image.RGBA), nil
}

func gridTicks(a Axis) (ticks []plot.Tick) {
	for _, tick := range a.Ticks {
		if share := a.Share(tick.At); !a.Hidden && share >= 0 && share <= 1 {
			ticks = append(ticks, plot.Tick{Value: share})
		}
	}
	return ticks
}

// wholeImages is a canvas on which each image covers it all, pixel for pixel. vgimg would take most of the time to resample them.
type wholeImages struct{ *vgimg.Canvas }

// DrawImage implements vg.Canvas.
func (c wholeImages) DrawImage(_ vg.Rectangle, img image.Image) {
	imagedraw.Draw(c.Image(), c.Image().Bounds(), img, image.Point{}, imagedraw.Src)
}
