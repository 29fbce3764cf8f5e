package figure

import (
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const markRadius vg.Length = 2.5

func (m medium) drawMark(c draw.Canvas, mark Mark, ink Ink, at vg.Point, r vg.Length) {
	paint := func(shape vg.Path, fill, edge rgb, width vg.Length) {
		c.SetColor(fill)
		c.Fill(shape)
		c.SetLineStyle(draw.LineStyle{Color: edge, Width: width})
		c.Stroke(shape)
	}
	// A halo keeps a thin mark visible on any background.
	trace := func(shape vg.Path, width vg.Length) {
		c.SetLineStyle(draw.LineStyle{Color: m.paper, Width: width + 1})
		c.Stroke(shape)
		c.SetLineStyle(draw.LineStyle{Color: m.stroke(ink), Width: width})
		c.Stroke(shape)
	}
	switch colour := m.colour(ink); mark {
	case NoMark:
	case Point:
		paint(ink.glyph(at, r), colour, colour.toward(black, m.pick(0.35, 0.8)), 0.4)
	case Dot:
		c.SetColor(colour)
		c.Fill(disc(at, 0.75*r))
	case Far:
		paint(ink.glyph(at, 0.85*r), colour.toward(m.paper, 0.6), colour.toward(m.paper, 0.25), 0.4)
	case Support:
		paint(ink.glyph(at, 1.35*r), colour, m.pen, 1)
	case Mistake:
		var cross vg.Path
		for _, arm := range []vg.Point{{X: 1.2 * r, Y: 1.2 * r}, {X: 1.2 * r, Y: -1.2 * r}} {
			cross.Move(at.Sub(arm))
			cross.Line(at.Add(arm))
		}
		trace(cross, 1.3)
	case Down:
		paint(polygon(at, -90, 3, 1.45*r), m.paper, m.stroke(ink), 0.9)
	case Star:
		paint(polygon(at, 90, 5, 3*r, 1.25*r), colour, m.paper, 0.8)
	case Cursor:
		trace(disc(at, 2.8*r), 1.2)
	}
}

// drawLetter marks a point with its class's character, in a ring for a support vector.
func (m medium) drawLetter(c draw.Canvas, style text.Style, letter rune, mark Mark, ink Ink, at vg.Point, r vg.Length) {
	style.Color, style.XAlign, style.YAlign = m.writing(ink), text.XCenter, text.YCenter
	style.Font.Size = 2.8 * r
	c.FillText(style, at.Add(vg.Point{Y: 0.3 * r}), string(letter))
	if mark == Support {
		c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: 0.4})
		c.Stroke(disc(at, 1.7*r))
	}
}

// glyph returns the ink's shape. Seven shapes against eight colours keep 56 classes distinct.
func (ink Ink) glyph(at vg.Point, r vg.Length) vg.Path {
	switch max(ink, 0) % mostShapes {
	case 1:
		return polygon(at, 90, 3, 1.35*r)
	case 2:
		return polygon(at, 45, 4, 1.25*r)
	case 3:
		return polygon(at, 0, 4, 1.3*r)
	case 4:
		return polygon(at, 0, 3, 1.35*r)
	case 5:
		return polygon(at, 0, 4, 1.55*r, 0.6*r)
	case 6:
		return polygon(at, 180, 3, 1.35*r)
	}
	return disc(at, r)
}

func disc(at vg.Point, r vg.Length) vg.Path {
	var path vg.Path
	path.Move(vg.Point{X: at.X + r, Y: at.Y})
	path.Arc(at, r, 0, 2*math.Pi)
	path.Close()
	return path
}

// polygon returns a regular polygon with its first corner at the given angle in degrees, or with two radii a star.
func polygon(at vg.Point, degrees float64, corners int, radii ...vg.Length) vg.Path {
	points := make([]vg.Point, corners*len(radii))
	for k := range points {
		sin, cos := math.Sincos(2 * math.Pi * (degrees/360 + float64(k)/float64(len(points))))
		points[k] = at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radii[k%len(radii)]))
	}
	return closedPath(points)
}

func closedPath(points []vg.Point) vg.Path {
	var path vg.Path
	path.Move(points[0])
	for _, point := range points[1:] {
		path.Line(point)
	}
	path.Close()
	return path
}
