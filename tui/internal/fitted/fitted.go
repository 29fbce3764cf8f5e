// Package fitted frames a source's points, and charts what a machine has learned there: a classifier's
// regions, or the one function f of a regression or a one-class model.
package fitted

import (
	"context"
	"slices"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
)

// Kind is a way to draw f. The machine and the number of features decide it.
type Kind uint8

// The kinds.
const (
	Curve       Kind = iota // over one feature
	Surface                 // over two features, or a slice of more
	Predictions             // a regression's f against the true values
	Sorted                  // a one-class model's f at each point, the lowest first
	Regions                 // a classifier's
)

// Visibility says whether something is drawn.
type Visibility uint8

// The visibilities.
const (
	WhereUseful Visibility = iota
	Shown
	Hidden
)

// Key says which plot is wanted. Only its framing matters to a classifier.
type Key struct {
	Framing
	HeldOut Visibility
	Reach   float64 // how far a curve runs past the points at each end, as a share of their range
	Last    float64 // a curve shows only this share of its axis, at the right end; zero shows it all
	Marked  int     // only so many training points are drawn, the first; zero draws them all
	NoScale bool    // a heat map has no key to its colours

	// These are for a Gaussian process.
	NoBand bool
	Std    bool // a heat map shows the standard deviation in place of f
	Prior  bool // a curve shows the process before it has seen a point
	Draws  int
	Seed   uint64
}

// UsualReach is a Reach that shows what f does just past the points.
const UsualReach = 0.1

// Plot is f and the training points in a frame. The frame has no Plane where f places the points.
type Plot struct {
	*Map
	Fit  *analysis.Fit
	Kind Kind
	// Outside is the share of held-out points that lie past the ends of a Curve's training points, if those are drawn.
	Outside float64
	// Std is the least and the largest standard deviation that is drawn, or zeros.
	Std [2]float64

	key     Key
	chart   figure.Chart
	columns []column // a Curve's numbers
}

// Chart returns what there is to draw. The caller may add to its lists.
func (p *Plot) Chart() figure.Chart {
	c := p.chart
	c.Series, c.Bands, c.Labels = slices.Clone(c.Series), slices.Clone(c.Bands), slices.Clone(c.Labels)
	return c
}

// kindOf returns the kind of plot that a machine gets on some data.
func kindOf(e experiment.Experiment, d *analysis.Data, placing Placing) Kind {
	switch dense := d.Train.IsDense(); {
	case e.Classifies():
		return Regions
	case dense && d.Train.Points().Dim == 1:
		return Curve
	case dense && (d.Train.Points().Dim == 2 || placing == InSlice):
		return Surface
	case e.Regresses():
		return Predictions
	}
	return Sorted
}

// Of returns the plot of an experiment's fit or draft, from the cache if it can.
func Of(ctx context.Context, w *analysis.Workspace, fit *analysis.Fit, k Key) (*Plot, error) {
	type key struct {
		Key
		exp   experiment.Experiment
		steps int
	}
	return analysis.Cached(ctx, w, k.Source, key{k, fit.Experiment, fit.Iterations}, func() (*Plot, error) { return New(ctx, w, fit, k) })
}

// New returns the plot of any fit.
func New(ctx context.Context, w *analysis.Workspace, fit *analysis.Fit, k Key) (_ *Plot, err error) {
	ctx = sched.WithProgress(ctx, nil)
	p := &Plot{Map: &Map{Support: fit.Rows}, Fit: fit, Kind: kindOf(fit.Experiment, fit.Data, k.Placing), key: k}
	switch p.Kind {
	case Regions:
		if p.Map, err = newMap(ctx, w, fit, k.Framing); err == nil {
			p.describe(fit)
			p.chart = p.Map.Chart()
		}
	case Curve:
		err = p.drawCurve(ctx, w)
	case Surface:
		err = p.drawSurface(ctx, w)
	case Predictions:
		err = p.drawPredictions(ctx, w)
	case Sorted:
		p.drawSorted()
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Novelty reports whether the model is of one class.
func (p *Plot) Novelty() bool { return p.Fit.Experiment.Machine.Task() == engine.Novelty }

// Tube returns half the width of an SVR's tube.
func (p *Plot) Tube() (epsilon float64, ok bool) { return p.Fit.Model.Param("epsilon") }
