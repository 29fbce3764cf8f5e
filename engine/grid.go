package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"kernellab/datasets"
)

// Grid is a search over kernels and values of the machine's first parameter.
type Grid struct {
	Kernels []Kernel
	Values  []float64 // the values of the machine's first parameter, which is C for the SVC; ascending
	Folds   Folds
	// Options apply to every fit, except for that parameter and Trace. MaxIterations defaults to the larger
	// of 100,000 and 100·N here, so that a hopeless corner does not take most of the time.
	Options Options
	// Start is a kernel from which [Grid.Choose] also climbs, when the score is the likelihood. It may be zero.
	Start Kernel
	Score Score // what the search seeks; default [Options.DefaultScore]
	// Quick drops hopeless cells early, and never tries those far from the good ones. That saves about nine fits in ten.
	Quick bool
	// Watch, unless it is nil, sees the cells and the best answer so far, as [Tune] and [Grid.Choose] go on.
	// Its calls come one at a time, and it must not change the cells.
	Watch func(cells [][]Cell, best Cell)
}

func (g Grid) score() Score { return cmp.Or(g.Score, g.Options.DefaultScore()) }

// NewGrid returns the usual search: the machine's first parameter against the kernel's first, if it has one.
// Its cells do not depend on the values that these two have now. They follow the size of the points, so pass them as
// the kernel will see them, after scaling. The SVR's C follows the target.
// The caller sets Folds.
func NewGrid(k Kernel, data datasets.Set, o Options) (Grid, error) {
	x, err := k.accepts(data.Data())
	if err == nil {
		err = x.check()
	}
	if err != nil {
		return Grid{}, err
	}
	specs, space := o.Machine.definition().params, searchSpace{data: x, target: data.Target}
	g := Grid{Kernels: []Kernel{k}, Values: specs[0].search(space), Options: o, Start: k}
	if specs[0].Fixed {
		values, err := o.values(data.Target)
		if err != nil {
			return Grid{}, err
		}
		g.Values = values[:1]
	}
	if len(k.Params()) > 0 && o.Machine.CanBeScored(data) {
		g.Kernels = k.withEach(0, k.ParamSpecs()[0].search(space))
	}
	return g, nil
}

// withEach returns k with parameter i at each of the values that it can take.
func (k Kernel) withEach(i int, values []float64) (kernels []Kernel) {
	for _, v := range values {
		if other, err := k.WithParam(i, v); err == nil {
			kernels = append(kernels, other)
		}
	}
	return kernels
}

// furtherParams returns the places in [Kernel.Params] of the first parameter of each part of k but the first.
func (k Kernel) furtherParams() (places []int) {
	at := 0
	for _, t := range k.root.holders() {
		if at > 0 {
			places = append(places, at)
		}
		at += len(t.params)
	}
	return places
}

// check refuses a search in which no kernel could be fitted.
func (g Grid) check(data datasets.Set) error {
	o := g.Options
	if g.Values != nil {
		o.C = 0 // the grid has its own
	}
	for _, c := range g.Values {
		if err := checkMachineParam(g.Options.Machine.definition().params[0], c); err != nil {
			return err
		}
	}
	if err := o.check(data); err != nil {
		return err
	}
	if scores := g.Options.Machine.Scores(); !slices.Contains(scores, g.score()) {
		return fmt.Errorf("the machine %s has no score %.40q: it has %v", g.Options.Machine, g.Score, scores)
	}
	if err := g.Folds.Scaling.Check(); err != nil {
		return err
	}
	if data.Len() <= 0 {
		return errNoPoints
	}
	if g.Folds.Fill && data.IsDense() { // each fold checks its points once they are filled
		if slices.ContainsFunc(data.Points().Values, func(v float64) bool { return math.IsInf(v, 0) }) {
			return errors.New("a point has a coordinate that is infinite")
		}
		return nil
	}
	x, err := objectsOf(data.Data())
	if err != nil {
		return err
	}
	return x.check()
}

func (o Options) hasFreePath() bool {
	return o.Approx.Method != "" && o.Machine.definition().sharesSums
}
