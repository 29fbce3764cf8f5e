package lift

import (
	"image"

	"gonum.org/v1/gonum/spatial/r3"

	"kernellab/internal/figure"
	"kernellab/internal/figure/surface"
	"kernellab/tui/internal/plot"
)

// surfaceWidth is the surface's share of the width against the page's.
const surfaceWidth = 2.4

// showsPage reports whether there is room for the flat page beside the surface.
func showsPage(s view) bool { return s.Area.X >= 70 && 2*s.Area.X >= 5*s.Area.Y || s.Paper }

// arrange puts the page at the right of the surface. Blank charts above and below it keep it about square.
func arrange(s view, space, page figure.Chart) (charts []figure.Chart, pageIndex int) {
	space.Place.Width = surfaceWidth
	area := s.ChartArea(textRows(s))
	rows := float64(area.X) / (surfaceWidth + 1) / 2
	spare := float64(area.Y) - rows
	if s.Paper || spare < 5 {
		return []figure.Chart{space, page}, 1
	}
	hidden := figure.Axis{Hidden: true}
	above := figure.Chart{X: hidden, Y: hidden, Place: figure.Place{Height: spare / 2}}
	below := above
	below.Place.Below = true
	page.Place = figure.Place{Below: true, Height: rows + 1}
	return []figure.Chart{space, above, page, below}, 2
}

func pageSize(s view) image.Point {
	if s.Paper {
		return image.Pt(100, 50)
	}
	charts, page := arrange(s, figure.Chart{}, figure.Chart{})
	return plot.Places(charts, s.ChartArea(textRows(s)))[page].Size()
}

func rise(s view) float64 { return s.Number("rise") / 100 }

func chosenCamera(s view) surface.Camera {
	c := surface.Camera{Turn: s.Number("turn"), Tilt: s.Number("tilt")}
	if s.Get("turn") == "auto" {
		c.Turn = s.Result.solid.Turn()
	}
	return c
}

// camera looks down more steeply on a page that has not risen, which from the side would be a thin line.
func camera(s view) surface.Camera {
	const steeper = 40
	c := chosenCamera(s)
	if s.Get("edge") == "yes" {
		return s.Result.solid.EdgeOn(rise(s), c)
	}
	c.Tilt = min(c.Tilt+steeper*(1-rise(s)), 90)
	return c
}

func spaceChart(s view) figure.Chart {
	r, risen := s.Result, rise(s)
	c := figure.Chart{Space: r.solid.Scene(risen, camera(s))}
	if roomy := s.Area.Y >= 24 && !s.Theme.ASCII; risen == 1 && (roomy || len(c.Space.Mesh.Nodes) == 0) {
		addAxes(&c, r)
	}
	if showsMeans(s) {
		r.addMeans(&c, risen)
	} else {
		c.Series = append(c.Series, figure.Curves(figure.Plain, c.Space.Mesh.Cut()...))
		c.Series = append(c.Series, r.points(risen)...)
	}
	marks := figure.Series{Ink: figure.Plain, Mark: figure.Star}
	for i, path := range r.solid.Marks {
		p := path.At(risen)
		marks.Add(p)
		c.Labels = append(c.Labels, figure.Label{X: p.X, Y: p.Y, Z: p.Z, Text: r.markLabels[i], Ink: figure.Plain})
	}
	c.Series = append(c.Series, marks)
	return c
}

func addAxes(c *figure.Chart, r *result) {
	for axis, line := range r.solid.Axes {
		tip := line[1]
		c.Series = append(c.Series, figure.Curves(figure.Muted, line[:]))
		c.Labels = append(c.Labels, figure.Label{X: tip.X, Y: tip.Y, Z: tip.Z, Text: r.Labels[axis], Ink: figure.Plain})
		c.Space.Frame = append(c.Space.Frame, r3.Scale(1.04, tip))
	}
}

// points returns a series for each class, and one for the mistakes.
func (r *result) points(risen float64) []figure.Series {
	train := r.train
	series := []figure.Series{
		{Name: train.Classes[0], Ink: 0, Mark: figure.Point},
		{Name: train.Classes[1], Ink: 1, Mark: figure.Point},
		{Name: "misclassified", Ink: figure.Bad, Mark: figure.Mistake},
	}
	for row, group := range train.Y {
		if r.Prediction.Class[row] != group {
			group = 2
		}
		series[group].Add(r.solid.Points[row].At(risen))
	}
	if r.Accuracy == 1 {
		return series[:2]
	}
	return series
}

func pageChart(s view) figure.Chart {
	r := s.Result
	c, at := r.page.Chart(), r.markPlaces
	if showsMeans(s) {
		c.Regions, c.Series = nil, r.pageWithMeans()
	}
	c.Title, c.NoPattern = "on the page", true
	if s.Paper {
		for i := range c.Series {
			c.Series[i].Name = "" // each chart has its own legend there, and the surface's names them
		}
	}
	c.Series = append(c.Series, figure.Series{X: at.X, Y: at.Y, Ink: figure.Plain, Mark: figure.Star})
	return c
}
