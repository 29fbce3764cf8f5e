package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

const (
	bumpSamples = 241 // the places along the line
	fewBumps    = 8   // so many are always listed whole
)

// Bumps is f along a line, as the sum of its terms αᵢyᵢk(xᵢ, ·) and the bias.
type Bumps struct {
	Fit   *Fit
	Ray   Ray
	T, F  []float64 // places along the ray, and f at each
	Bumps []Bump    // all of a few; of many, the tallest at places along the ray
	Rest  []float64 // the sum of the bumps that are not listed; nil if all are
}

// Bump is one support vector's term along the line.
type Bump struct {
	Row    int
	Values []float64
}

// Peak returns the place in Values of the largest magnitude.
func (b Bump) Peak() int {
	if high, low := floats.MaxIdx(b.Values), floats.MinIdx(b.Values); b.Values[high] < -b.Values[low] {
		return low
	}
	return floats.MaxIdx(b.Values)
}

// Bumps takes apart the f of a fit to two classes, or to none. With two features it follows the given line,
// and otherwise the line along which the labels change. The bump of the row keep is always listed, if it has one.
// Of many bumps, the highest and the lowest are picked at each of so many places.
// No line leads through points that are not dense, so for those it gives only the fit.
func (w *Workspace) Bumps(ctx context.Context, e experiment.Experiment, line Line, keep, places int) (*Bumps, error) {
	fit, err := w.fitAsTraced(ctx, e)
	if err != nil {
		return nil, err
	}
	train := fit.Data.Train
	if !train.IsDense() {
		return &Bumps{Fit: fit}, nil
	}
	b := &Bumps{Fit: fit, Ray: alongLabels(train)}
	if train.Points().Dim == 2 {
		b.Ray = line.Ray(train.Points())
	}
	b.T = b.Ray.span(train.Points())
	if test := fit.Data.HeldOut; train.Points().Dim == 1 && test.Len() > 0 {
		// A few close points would show only the tops of their bumps.
		low, high := b.Ray.ends(test.Points())
		floats.Span(b.T, min(b.T[0], low), max(b.T[bumpSamples-1], high))
	}
	release, err := sched.Reserve(ctx, 8*bumpSamples*int64(len(fit.Rows)+train.Points().Dim), "the bumps")
	if err != nil {
		return nil, err
	}
	defer release()
	points := datasets.Points{Dim: train.Points().Dim}
	for _, t := range b.T {
		points.Values = append(points.Values, b.Ray.At(t)...)
	}
	coef, bias := fit.Model.Pair(0, 1)
	b.F = slices.Repeat([]float64{bias}, bumpSamples)
	if len(coef) == 0 { // an SVR's tube may hold every point
		return b, nil
	}
	values, err := engine.CrossOf(ctx, fit.Model.Kernel, fit.Model.Support, points)
	if err != nil {
		return nil, err
	}
	all := make([]Bump, len(coef))
	for v, row := range fit.Rows {
		all[v] = Bump{row, values.RawRowView(v)}
		floats.Scale(coef[v], all[v].Values)
		floats.Add(b.F, all[v].Values)
	}
	listed := append(outermost(all, places), keep)
	for _, bump := range all {
		switch {
		case len(all) <= max(2*places, fewBumps) || slices.Contains(listed, bump.Row):
			b.Bumps = append(b.Bumps, Bump{bump.Row, slices.Clone(bump.Values)})
		case b.Rest == nil:
			b.Rest = slices.Clone(bump.Values)
		default:
			floats.Add(b.Rest, bump.Values)
		}
	}
	return b, nil
}

// outermost returns the rows of the highest and the lowest bump at places all along the line.
func outermost(all []Bump, places int) (rows []int) {
	for place := range min(places, len(all)) {
		at := (2*place + 1) * bumpSamples / (2 * places)
		lower := func(p, q Bump) int { return cmp.Compare(p.Values[at], q.Values[at]) }
		rows = append(rows, slices.MaxFunc(all, lower).Row, slices.MinFunc(all, lower).Row)
	}
	return rows
}

// alongLabels returns the ray from the earlier class's mean to the later's, or along the features' covariances
// with the target. Where there is no such direction it follows the first axis.
func alongLabels(s datasets.Set) Ray {
	r, counts := Ray{meanOf(s.Points()), make([]float64, s.Points().Dim)}, s.Counts()
	for i, class := range s.Y {
		floats.AddScaled(r.Direction, float64(2*class-1)/float64(counts[class]), s.Points().Row(i))
	}
	if s.Target != nil {
		mean := stat.Mean(s.Target, nil)
		for i, y := range s.Target {
			floats.AddScaled(r.Direction, y-mean, s.Points().Row(i))
		}
	}
	length := floats.Norm(r.Direction, 2)
	if length == 0 || s.Points().Dim == 1 {
		r.Direction[0], length = 1, 1
	}
	floats.Scale(1/length, r.Direction)
	return r
}

// ends returns the first and the last place of the points along the ray.
func (r Ray) ends(x datasets.Points) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for i := range x.Len() {
		t := r.Along(x.Row(i))
		low, high = min(low, t), max(high, t)
	}
	return low, high
}

// span returns evenly spaced places that reach a little past the points at both ends.
func (r Ray) span(x datasets.Points) []float64 {
	low, high := r.ends(x)
	room := cmp.Or((high-low)/4, 1)
	return floats.Span(make([]float64, bumpSamples), low-room, high+room)
}
