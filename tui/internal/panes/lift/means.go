package lift

import (
	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
)

// showsMeans reports whether the two classes' means take the place of the plane and its boundary.
func showsMeans(s view) bool { return s.Get("means") == "shown" }

// addMeans draws the points and each class's mean. The picture only stretches the lifted space, so a mean stays a mean.
func (r *result) addMeans(c *figure.Chart, risen float64) {
	c.Space.Plane = nil
	means := figure.Series{Name: "mean", Ink: figure.Plain, Mark: figure.Star}
	for class, rows := range r.train.SortedRows() {
		points := figure.Series{Name: r.train.Classes[class], Ink: figure.Ink(class), Mark: figure.Point}
		for _, row := range rows {
			points.Add(r.solid.Points[row].At(risen))
		}
		if len(rows) == 0 {
			continue
		}
		mean := r3.Vec{X: stat.Mean(points.X, nil), Y: stat.Mean(points.Y, nil), Z: stat.Mean(points.Z, nil)}
		means.Add(mean)
		c.Series = append(c.Series, points)
		c.Labels = append(c.Labels, figure.Label{X: mean.X, Y: mean.Y, Z: mean.Z, Text: "mean of " + points.Name, Ink: figure.Plain})
	}
	c.Series = append(c.Series, means)
}

// pageWithMeans returns each class's points on the flat page, and then their means.
func (r *result) pageWithMeans() []figure.Series {
	classes := fitted.ByClass(r.train, r.page.Places)
	means := figure.Series{Ink: figure.Plain, Mark: figure.Star}
	for _, class := range classes {
		means.X, means.Y = append(means.X, stat.Mean(class.X, nil)), append(means.Y, stat.Mean(class.Y, nil))
	}
	return append(classes, means)
}
