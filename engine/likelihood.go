package engine

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"kernellab/datasets"
	"kernellab/engine/internal/simplex"
	"kernellab/internal/base/sched"
)

// withScaled calls use with all the data, filled and scaled.
func (g Grid) withScaled(ctx context.Context, data datasets.Set, use func(datasets.Set, datasets.Scaler) error) error {
	if err := g.check(data); err != nil {
		return err
	}
	release, err := sched.ReserveIfBudgeted(ctx, copyBytes(data.Data()), "the scaled points")
	if err != nil {
		return err
	}
	defer release()
	scaled, scaler, err := g.Folds.scaled(g.Options.Machine.relevant(data))
	if err != nil {
		return err
	}
	return use(scaled, scaler)
}

// likelihoodSearch maximises the likelihood over the noise, the amplitude and every parameter of a kernel.
type likelihoodSearch struct {
	set     datasets.Set
	scaler  datasets.Scaler
	options Options
}

func (g Grid) withLikelihood(ctx context.Context, data datasets.Set, use func(likelihoodSearch) error) error {
	return g.withScaled(ctx, data, func(scaled datasets.Set, scaler datasets.Scaler) error {
		return use(likelihoodSearch{scaled, scaler, g.Options})
	})
}

// fill fills in each kernel's row of cells, from fits to all the rows.
func (s likelihoodSearch) fill(ctx context.Context, g Grid, cells [][]Cell) error {
	var done atomic.Int64
	return sched.Parallel(sched.WithProgress(ctx, nil), len(g.Kernels), func(own context.Context, i int) (err error) {
		cells[i], err = s.cells(own, g.Kernels[i], g.Values)
		sched.Report(ctx, ratio(int(done.Add(1)), len(g.Kernels)))
		return err
	})
}

// cells has each λ at its best amplitude.
func (s likelihoodSearch) cells(ctx context.Context, k Kernel, path []float64) ([]Cell, error) {
	results, err := fitUnjudged(ctx, k.InUnits(s.scaler), s.set, s.options, path, new(spareSolvers))
	if isKernelFault(err) {
		results = slices.Repeat([]*Result{{failure: locate(err, s.set, nil)}}, len(path))
	} else if err != nil {
		return nil, err
	}
	cells := make([]Cell, len(path))
	for at, r := range results {
		cells[at] = Cell{Kernel: k, C: path[at], Converged: r.Converged, Err: r.failure, ScoreName: Likelihood, Baseline: math.NaN()}
		cells[at].Score, cells[at].Amplitude = Likelihood.definition().ofFit(r), r.evidence.bestAmplitude()
	}
	return cells, nil
}

func (g Grid) climb(ctx context.Context, data datasets.Set, best Cell) (Cell, error) {
	err := g.withLikelihood(ctx, data, func(s likelihoodSearch) (err error) {
		best, err = g.maximiseLikelihood(ctx, s, best)
		return err
	})
	return best, err
}

// maximiseLikelihood climbs from two places, since there may be several peaks: from where the
// user stands, and from the best cell after each further parameter has been tried at its usual steps.
func (g Grid) maximiseLikelihood(ctx context.Context, search likelihoodSearch, best Cell) (Cell, error) {
	quiet := sched.WithProgress(ctx, nil)
	scanned, err := search.scan(quiet, best)
	if err != nil {
		return Cell{}, err
	}
	starts := []Cell{scanned}
	if values, err := g.Options.values(nil); err == nil && g.Start.root != nil {
		starts = append(starts, Cell{Kernel: g.Start, C: values[0]})
	}
	for at, start := range starts {
		sched.Report(ctx, ratio(2*at+1, 2*len(starts)+1))
		peak, err := search.maximise(quiet, start)
		if err != nil {
			return Cell{}, err
		}
		best = better(best, peak)
	}
	sched.Report(ctx, 1)
	return best, nil
}

func (s likelihoodSearch) cell(ctx context.Context, k Kernel, lambda float64) (Cell, error) {
	cells, err := s.cells(ctx, k, []float64{lambda})
	if err != nil {
		return Cell{}, err
	}
	return cells[0], nil
}

func (s likelihoodSearch) scan(ctx context.Context, best Cell) (Cell, error) {
	for i, spec := range best.Kernel.ParamSpecs() {
		if i == 0 || spec.found { // those have been searched
			continue
		}
		for _, k := range best.Kernel.withEach(i, spec.Usual) {
			tried, err := s.cell(ctx, k, best.C)
			if err != nil {
				return Cell{}, err
			}
			best = better(best, tried)
		}
	}
	return best, nil
}

// maximise also moves each parameter that has only some values, such as a degree, for as long as a step helps.
func (s likelihoodSearch) maximise(ctx context.Context, start Cell) (Cell, error) {
	x, err := start.Kernel.accepts(s.set.Data())
	if err != nil {
		return Cell{Err: err}, nil
	}
	best, err := s.climbSmooth(ctx, start.Kernel.resolved(x), start.C)
	if err != nil {
		return Cell{}, err
	}
	for i, spec := range best.Kernel.ParamSpecs() {
		if !spec.Whole && !spec.Discrete {
			continue
		}
		at, _ := slices.BinarySearch(spec.Steps, best.Kernel.Params()[i].Value)
		below := slices.Clone(spec.Steps[:at])
		slices.Reverse(below)
		for _, values := range [][]float64{below, spec.Steps[min(at+1, len(spec.Steps)):]} {
			if best, err = s.climbSteps(ctx, best, i, values); err != nil {
				return Cell{}, err
			}
		}
	}
	return best, nil
}

func (s likelihoodSearch) climbSteps(ctx context.Context, best Cell, i int, values []float64) (Cell, error) {
	for _, k := range best.Kernel.withEach(i, values) {
		tried, err := s.climbSmooth(ctx, k, best.C)
		if err != nil {
			return Cell{}, err
		}
		if better(best, tried) == best {
			break
		}
		best = tried
	}
	return best, nil
}

// climbSmooth moves λ and the parameters that can take any value, most of them by their logarithms.
func (s likelihoodSearch) climbSmooth(ctx context.Context, k Kernel, lambda float64) (Cell, error) {
	best, err := s.cell(ctx, k, lambda)
	if err != nil || best.Err != nil {
		return best, err
	}
	space := newParamSpace(k)
	cost := func(x []float64) (float64, error) {
		moved, lambda, ok := space.at(x)
		if !ok {
			return math.Inf(1), nil
		}
		tried, err := s.cell(ctx, moved, lambda)
		if err != nil || tried.Err != nil {
			return math.Inf(1), err
		}
		best = better(best, tried)
		return -tried.Score, nil
	}
	// A simplex can flatten before it reaches the peak, so it starts afresh until that brings nothing.
	peak := simplex.Point{X: space.place(lambda), Value: -best.Score}
	for round, size := range []float64{0.5, -0.1, 0.5, -0.1} {
		before := peak.Value
		if peak, err = simplex.Minimise(cost, peak, size, 1e-4, 100*len(peak.X)); err != nil {
			return Cell{}, err
		}
		if round > 0 && before-peak.Value < 0.01 {
			break
		}
	}
	return best, nil
}

// paramSpace gives coordinates to log λ and a kernel's smooth parameters.
type paramSpace struct {
	kernel Kernel
	specs  []ParamSpec
	smooth []int // places in Params
}

func newParamSpace(k Kernel) paramSpace {
	space := paramSpace{kernel: k, specs: k.ParamSpecs()}
	for i, spec := range space.specs {
		if !spec.Whole && !spec.Discrete {
			space.smooth = append(space.smooth, i)
		}
	}
	return space
}

func (s paramSpace) place(lambda float64) []float64 {
	x := []float64{math.Log(lambda)}
	for _, i := range s.smooth {
		v := s.kernel.Params()[i].Value
		if s.specs[i].Log {
			v = math.Log(v)
		}
		x = append(x, v)
	}
	return x
}

// at keeps six digits, so that the answer is short enough to type and gives the very score that was found.
func (s paramSpace) at(x []float64) (k Kernel, lambda float64, ok bool) {
	const smallestLambda, digits = 1e-10, 6
	k, lambda = s.kernel, significant(max(math.Exp(x[0]), smallestLambda), digits)
	for j, i := range s.smooth {
		v := x[j+1]
		if s.specs[i].Log {
			v = math.Exp(v)
		}
		var err error
		if k, err = k.WithParam(i, significant(v, digits)); err != nil {
			return k, 0, false
		}
	}
	return k, lambda, finite(lambda)
}
