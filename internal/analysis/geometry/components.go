package geometry

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
)

// ComponentPlane is the layout in the plane of two kernel principal components. It is a slice through the feature
// space, where every decision function is linear. So a least-squares plane through its values gives its regions.
type ComponentPlane struct {
	at      Places
	classes int
	pairs   []planeFunction
}

// planeFunction is f between two classes at (a, b). A positive value favours the first.
type planeFunction struct {
	first, second        int
	constant, across, up float64
}

// NewComponentPlane takes each point's scores, of which it uses two.
func NewComponentPlane(scores datasets.Points, classes int) *ComponentPlane {
	p := &ComponentPlane{classes: classes}
	for i := range scores.Len() {
		p.at.X, p.at.Y = append(p.at.X, scores.Row(i)[0]), append(p.at.Y, scores.Row(i)[1])
	}
	return p
}

// Fit adds the function between two classes, from its value at each point.
func (p *ComponentPlane) Fit(first, second int, f []float64) {
	x, y := p.at.X, p.at.Y
	xx, yy, xy := stat.Variance(x, nil), stat.Variance(y, nil), stat.Covariance(x, y, nil)
	xf, yf := stat.Covariance(x, f, nil), stat.Covariance(y, f, nil)
	plane := planeFunction{first: first, second: second}
	if determinant := xx*yy - xy*xy; determinant > 1e-12*xx*xx {
		plane.across, plane.up = (xf*yy-yf*xy)/determinant, (yf*xx-xf*xy)/determinant
	} else if xx > 0 {
		plane.across = xf / xx
	}
	plane.constant = stat.Mean(f, nil) - plane.across*stat.Mean(x, nil) - plane.up*stat.Mean(y, nil)
	p.pairs = append(p.pairs, plane)
}

// Places implements Layout.
func (p *ComponentPlane) Places() Places { return p.at }

// At implements Layout.
func (p *ComponentPlane) At(a, b float64) (class int, beyond bool) {
	votes, leads := make([]int, p.classes), slices.Repeat([]float64{math.Inf(1)}, p.classes)
	for _, pair := range p.pairs {
		f := pair.constant + pair.across*a + pair.up*b
		if f >= 0 {
			votes[pair.first]++
		} else {
			votes[pair.second]++
		}
		leads[pair.first], leads[pair.second] = min(leads[pair.first], f), min(leads[pair.second], -f)
	}
	class = slices.Index(votes, slices.Max(votes))
	return class, leads[class] >= 1
}

// Window implements Layout.
func (p *ComponentPlane) Window(w, h, _ int) Window {
	x, y := padded(slices.Min(p.at.X), slices.Max(p.at.X)), padded(slices.Min(p.at.Y), slices.Max(p.at.Y))
	x.Label, y.Label = "PC 1", "PC 2"
	return Window{x, y, w, h}
}
