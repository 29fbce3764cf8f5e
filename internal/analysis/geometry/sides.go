package geometry

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
)

// Sides is the layout for two classes: f across, and up the direction in which the points vary most apart from f.
// Both go through asinh, which keeps small values as they are and draws far points in.
type Sides struct {
	at    Places
	byRow bool // nothing varies apart from f, so the points stand in the order of their rows
}

// NewSides takes each point's f and its leading kernel principal components.
func NewSides(f []float64, components datasets.Points) *Sides {
	s := &Sides{at: Places{X: make([]float64, len(f)), Y: remainingDirection(f, components)}}
	s.byRow = s.at.Y == nil
	if s.byRow {
		s.at.Y = make([]float64, len(f))
	}
	for i, v := range f {
		s.at.X[i], s.at.Y[i] = math.Asinh(v), math.Asinh(s.at.Y[i])
		if s.byRow {
			s.at.Y[i] = float64(i + 1)
		}
	}
	return s
}

// remainingDirection returns the leading principal component of the components, once the part of each
// that follows f is taken out. Its standard deviation is 1. It is nil if only rounding remains.
func remainingDirection(f []float64, components datasets.Points) []float64 {
	n, count := len(f), components.Dim
	if components.Len() == 0 || floats.Norm(components.Values, math.Inf(1)) == 0 {
		return nil
	}
	along, rest, size := standardised(f), mat.NewDense(count, n, nil), floats.Norm(components.Values, 2)
	for j := range count {
		row := rest.RawRowView(j)
		for i := range row {
			row[i] = components.Row(i)[j] / size
		}
		floats.AddConst(-stat.Mean(row, nil), row)
		floats.AddScaled(row, -floats.Dot(row, along)/float64(n), along)
	}
	var products mat.SymDense
	var eigen mat.EigenSym
	products.SymOuterK(1, rest)
	if !eigen.Factorize(&products, true) || !(eigen.Values(nil)[count-1] > 1e-12) {
		return nil
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	up, agreement := make([]float64, n), 0.0
	for j := range count {
		floats.AddScaled(up, vectors.At(j, count-1), rest.RawRowView(j))
	}
	// The sign follows a fixed pattern, so that a small change of the model does not turn the picture over.
	for i, v := range up {
		agreement += v * math.Sin(float64(i*i+1))
	}
	floats.Scale(math.Copysign(1, agreement), up)
	return standardised(up)
}

// standardised returns values with mean 0 and standard deviation 1, or zeros if they are all the same.
func standardised(values []float64) []float64 {
	out := slices.Clone(values)
	floats.AddConst(-stat.Mean(out, nil), out)
	if length := floats.Norm(out, 2); length > 1e-12*floats.Norm(values, 2) {
		floats.Scale(math.Sqrt(float64(len(out)))/length, out)
		return out
	}
	return make([]float64, len(values))
}

// Places implements Layout.
func (s *Sides) Places() Places { return s.at }

// At implements Layout.
func (s *Sides) At(a, _ float64) (class int, beyond bool) {
	if a > 0 {
		class = 1
	}
	return class, math.Abs(a) >= math.Asinh(1)
}

// Window implements Layout. It puts f = 0 between two cells, so that no point shares a cell with the other side.
func (s *Sides) Window(w, h, cell int) Window {
	least := math.Asinh(1.2) // both margins always show
	x, cells := padded(min(slices.Min(s.at.X), -least), max(slices.Max(s.at.X), least)), float64(max(w/cell, 2))
	left := min(max(math.Round(cells*-x.Min/(x.Max-x.Min)), 1), cells-1)
	unit := max(-x.Min/left, x.Max/(cells-left))
	x = figure.Axis{Label: "f(x)", Min: -left * unit, Max: (cells - left) * unit}
	x.Ticks = decisionTicks(x, max(4*unit, (x.Max-x.Min)/14))
	y := padded(slices.Min(s.at.Y), slices.Max(s.at.Y))
	y.Label, y.Ticks = "leading remaining direction", []figure.Tick{{At: 0, Label: "0"}}
	if s.byRow {
		y.Label, y.Ticks = "row", nil
	}
	return Window{x, y, w, h}
}

// decisionTicks returns round values of f on both sides of zero, no nearer to each other than apart.
func decisionTicks(a figure.Axis, apart float64) []figure.Tick {
	ticks, last, reach := []figure.Tick{{At: 0, Label: "0"}}, 0.0, max(-a.Min, a.Max)
	for power := 1.0; math.Asinh(power) < reach; power *= 10 {
		for _, v := range []float64{power, 2 * power, 5 * power} {
			if at := math.Asinh(v); at-last >= apart {
				ticks = slices.Concat([]figure.Tick{{At: -at, Label: format.Prose(-v)}}, ticks, []figure.Tick{{At: at, Label: format.Prose(v)}})
				last = at
			}
		}
	}
	return ticks
}
