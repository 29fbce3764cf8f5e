// Package geometry turns models and data of any dimension into things that can be drawn:
// a plane through the data, decision regions and densities on it, and lifts into three dimensions.
package geometry

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/figure"
)

// Axes chooses a plane: two column names, or Principal. Empty or unknown names are chosen from the data.
type Axes struct {
	X, Y      string
	Principal bool
	Columns   bool // rules out principal components where nothing else is chosen
}

// Plane is the points origin + a·u + b·v of the scaled feature space. On columns, a and b are in the file's own units.
type Plane struct {
	Labels [2]string // the second is empty for data with one feature
	// Held says what happens to the other features, and is empty if there are none.
	Held string

	origin    []float64
	direction [2][]float64
}

// NewPlane chooses a plane through scaled points. Left to itself it takes the two columns that
// separate the classes best, or the principal components where those show the classes about as well.
func NewPlane(ctx context.Context, s datasets.Set, scaler datasets.Scaler, axes Axes) (*Plane, error) {
	dim, centre := s.Points().Dim, mean(s.Points())
	chosen := [2]int{slices.Index(s.Features, axes.X), slices.Index(s.Features, axes.Y)}
	free := chosen == [2]int{-1, -1} && !axes.Columns
	columns := onColumns(s, scaler, centre, bestColumns(s, centre, chosen))
	if dim <= 2 || !axes.Principal && (!free || dim <= 4) { // of a few columns, two show enough, and keep their names and units
		return columns, nil
	}
	components, err := engine.PrincipalAxes(ctx, s.Points(), 2)
	if err != nil {
		return nil, err
	}
	principal := &Plane{
		Labels: [2]string{"principal component 1", "component 2"},
		Held:   fmt.Sprintf("the other %d components are held at zero", dim-2),
		origin: centre, direction: [2][]float64(components),
	}
	// Components hold more of the spread, so they win a near tie.
	if axes.Principal || principal.centroidAccuracy(s) >= columns.centroidAccuracy(s)-0.05 {
		return principal, nil
	}
	return columns, nil
}

func mean(x datasets.Points) []float64 {
	m := make([]float64, x.Dim)
	for i := range x.Len() {
		floats.AddScaled(m, 1/float64(x.Len()), x.Row(i))
	}
	return m
}

func onColumns(s datasets.Set, scaler datasets.Scaler, centre []float64, chosen [2]int) *Plane {
	p := &Plane{origin: slices.Clone(centre)}
	for axis, column := range chosen {
		p.direction[axis] = make([]float64, s.Points().Dim)
		if column < 0 {
			continue
		}
		p.Labels[axis], p.origin[column], p.direction[axis][column] = s.Features[column], 0, 1
		if scaler.Divisor != nil {
			p.origin[column], p.direction[axis][column] = -scaler.Offset[column]/scaler.Divisor[column], 1/scaler.Divisor[column]
		}
	}
	switch others := s.Points().Dim - 2; {
	case others == 1:
		p.Held = s.Features[3-chosen[0]-chosen[1]] + " is held fixed at its mean"
	case others > 1:
		p.Held = fmt.Sprintf("the other %d features are held fixed at their means", others)
	}
	return p
}

// bestColumns fills the open choices with the columns whose variance lies most between the classes.
func bestColumns(s datasets.Set, centre []float64, chosen [2]int) [2]int {
	dim := s.Points().Dim
	if chosen[0] == chosen[1] {
		chosen[1] = -1
	}
	total, score, counts := make([]float64, dim), make([]float64, dim), s.Counts()
	sums := make([]float64, len(counts)*dim)
	for i := range s.Y {
		for j, v := range s.Points().Row(i) {
			total[j] += (v - centre[j]) * (v - centre[j])
			sums[s.Y[i]*dim+j] += v - centre[j]
		}
	}
	for at, sum := range sums {
		if j := at % dim; dim > 2 && total[j] > 0 && sum != 0 {
			score[j] += sum * sum / float64(counts[at/dim]) / total[j]
		}
	}
	for j := range score {
		if dim > 2 && twoValued(s.Points(), j) {
			score[j] /= 3 // it would pile the points on two lines
		}
	}
	for axis := range chosen {
		if chosen[axis] >= 0 {
			continue
		}
		for j, v := range score {
			if j != chosen[1-axis] && (chosen[axis] < 0 || v > score[chosen[axis]]) {
				chosen[axis] = j
			}
		}
	}
	return chosen
}

func twoValued(x datasets.Points, column int) bool {
	first, second := x.Values[column], x.Values[column]
	for i := range x.Len() {
		switch v := x.Row(i)[column]; {
		case v == first || v == second:
		case second == first:
			second = v
		default:
			return false
		}
	}
	return true
}

// centroidAccuracy is the share of points that lie nearest to their own class's centre in the plane.
func (p *Plane) centroidAccuracy(s datasets.Set) float64 {
	at, counts := p.Project(s.Points()), s.Counts()
	centres, right := make([][2]float64, len(counts)), 0
	for i, class := range s.Y {
		centres[class][0] += at.X[i] / float64(counts[class])
		centres[class][1] += at.Y[i] / float64(counts[class])
	}
	unit := p.Units()
	for i, class := range s.Y {
		distance := func(c [2]float64) float64 { return math.Hypot((at.X[i]-c[0])*unit[0], (at.Y[i]-c[1])*unit[1]) }
		if !slices.ContainsFunc(centres, func(c [2]float64) bool { return distance(c) < distance(centres[class]) }) {
			right++
		}
	}
	return float64(right) / float64(s.Len())
}

// Units returns the length in the scaled space of one unit of each axis.
func (p *Plane) Units() [2]float64 {
	return [2]float64{floats.Norm(p.direction[0], 2), floats.Norm(p.direction[1], 2)}
}

// Places are points in a plane.
type Places struct{ X, Y []float64 }

// Project returns the nearest place in the plane to each point.
func (p *Plane) Project(x datasets.Points) Places {
	at, unit, offset := [2][]float64{make([]float64, x.Len()), make([]float64, x.Len())}, p.Units(), make([]float64, x.Dim)
	for i := range x.Len() {
		floats.SubTo(offset, x.Row(i), p.origin)
		for axis, direction := range p.direction {
			if unit[axis] > 0 {
				at[axis][i] = floats.Dot(offset, direction) / unit[axis] / unit[axis]
			}
		}
	}
	return Places{at[0], at[1]}
}

// Point appends to dst the coordinates of the place (a, b).
func (p *Plane) Point(dst []float64, a, b float64) []float64 {
	for j, o := range p.origin {
		dst = append(dst, o+a*p.direction[0][j]+b*p.direction[1][j])
	}
	return dst
}

// Window is a rectangle of a plane, with a raster of square dots on it.
type Window struct {
	X, Y figure.Axis
	W, H int
}

// Window frames the places in w × h dots. Both axes get the same scale, so
// that circles stay round, unless that would flatten the points to a line.
func (p *Plane) Window(at Places, w, h int) Window {
	unit, dots := p.Units(), [2]float64{float64(w), float64(h)}
	var middle, span, perDot [2]float64
	for axis, values := range [2][]float64{at.X, at.Y} {
		low, high := slices.Min(values), slices.Max(values)
		middle[axis], span[axis] = low/2+high/2, 1.16*(high-low)
		perDot[axis] = span[axis] * unit[axis] / dots[axis]
	}
	shared := max(perDot[0], perDot[1])
	var axes [2]figure.Axis
	for axis := range axes {
		if unit[axis] > 0 && (perDot[axis] > shared/25 || perDot[axis] == 0) {
			span[axis] = shared * dots[axis] / unit[axis]
		}
		low, high := middle[axis]-span[axis]/2, middle[axis]+span[axis]/2
		axes[axis] = figure.Axis{Label: p.Labels[axis], Min: low, Max: high, Hidden: unit[axis] == 0}.Usable()
	}
	return Window{axes[0], axes[1], w, h}
}

// Around returns the window with each axis fitted to the places, whatever that does to their shape.
func (w Window) Around(at Places) Window {
	x, y := padded(slices.Min(at.X), slices.Max(at.X)), padded(slices.Min(at.Y), slices.Max(at.Y))
	w.X.Min, w.X.Max, w.Y.Min, w.Y.Max = x.Min, x.Max, y.Min, y.Max
	return w
}

// At returns the place of a dot, counted from the top left.
func (w *Window) At(column, row int) (a, b float64) {
	return w.X.Min + (float64(column)+0.5)/float64(w.W)*(w.X.Max-w.X.Min), w.Y.Max - (float64(row)+0.5)/float64(w.H)*(w.Y.Max-w.Y.Min)
}
