package engine

import (
	"context"
	"math"
	"slices"
	"sync"

	"kernellab/datasets"
	"kernellab/engine/internal/ascent"
	"kernellab/engine/internal/cholesky"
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
	own := data
	if data.IsDense() {
		own.X = datasets.Points{Dim: data.Dim(), Values: slices.Clone(data.Points().Values)}
	}
	scaled, scaler, err := g.Folds.scaled(g.Options.Machine.relevant(own))
	if err != nil {
		return err
	}
	return use(scaled, scaler)
}

// likelihoodSearch maximises the likelihood over the noise, the amplitude and every parameter of a kernel.
type likelihoodSearch struct {
	set     datasets.Set
	options Options
	learned Learned
}

func (g Grid) withLikelihood(ctx context.Context, data datasets.Set, use func(likelihoodSearch) error) error {
	return g.withScaled(ctx, data, func(scaled datasets.Set, scaler datasets.Scaler) error {
		s := likelihoodSearch{set: scaled, options: g.Options}
		s.options.scoredOnly = true
		if slices.ContainsFunc(g.Kernels, Kernel.HasLengths) {
			var err error
			if s.learned, err = findLengths(sched.WithProgress(ctx, nil), scaled, false); err != nil {
				return err
			}
		}
		s.learned.Units = scaler.Divisor
		return use(s)
	})
}

// likelyCells scores cells by fits to all the rows. A quick search needs only its starters, since a climb follows.
func (g Grid) likelyCells(ctx context.Context, data datasets.Set) ([][]Cell, error) {
	cells := g.untried()
	var mu sync.Mutex
	err := g.withLikelihood(ctx, data, func(s likelihoodSearch) error {
		return sched.InParts(ctx, len(g.Kernels), func(own context.Context, kernel int) error {
			places, row := g.starters(kernel), g.untried()[kernel]
			if places == nil {
				return nil
			}
			tried, err := s.cells(own, g.Kernels[kernel], selected(g.Values, len(g.Values), places))
			if err != nil {
				return err
			}
			for i, at := range places {
				row[at] = tried[i]
			}
			mu.Lock()
			defer mu.Unlock()
			cells[kernel] = row
			g.show(slices.Clone(cells))
			return nil
		})
	})
	return cells, err
}

// cells has each λ at its best amplitude.
func (s likelihoodSearch) cells(ctx context.Context, k Kernel, path []float64) ([]Cell, error) {
	results, err := fitUnjudged(ctx, k.WithLearned(s.learned), s.set, s.options, path, new(spareSolvers))
	if isKernelFault(err) {
		results = slices.Repeat([]*Result{{failure: locate(err, s.set, nil)}}, len(path))
	} else if err != nil {
		return nil, err
	}
	cells := make([]Cell, len(path))
	for at, r := range results {
		cells[at] = Cell{Kernel: k, C: path[at], Converged: r.Converged, Err: r.failure, ScoreName: Likelihood, Baseline: math.NaN(), Folds: 1}
		cells[at].Score, cells[at].Amplitude = Likelihood.definition().ofFit(r), r.evidence.bestAmplitude()
	}
	return cells, nil
}

// climb looks for the highest peak. A quick search looks on a sample, and climbs on all the rows only from what it found there.
func (g Grid) climb(ctx context.Context, data datasets.Set, best Cell) (Cell, error) {
	const sampleRows = 500
	err := g.withLikelihood(ctx, data, func(s likelihoodSearch) error {
		if !g.Quick && s.options.Approx.Method == "" || s.set.Len() <= sampleRows*3/2 {
			peak, err := g.highestPeak(ctx, s, best)
			best = better(best, peak)
			return err
		}
		sample := s
		sample.set, sample.options.Approx = s.set.Sample(sampleRows, g.Folds.Seed), Approximation{}
		peak, err := g.highestPeak(sched.Stage(ctx, 0, 0.2), sample, best)
		if err == nil && peak.Err == nil {
			peak, err = s.cell(sched.Stage(ctx, 0.2, 0.3), peak.Kernel, peak.C)
		}
		if err != nil {
			return err
		}
		best = better(best, peak)
		peak, err = s.climbSmooth(sched.Stage(ctx, 0.3, 1), best.Kernel, best.C)
		best = better(best, peak)
		return err
	})
	return best, err
}

// highestPeak climbs from two places, since there may be several peaks: from where the
// user stands, and from a cell after each further parameter has been tried over its usual range.
func (g Grid) highestPeak(ctx context.Context, s likelihoodSearch, from Cell) (Cell, error) {
	const scanning = 0.2
	scanned, err := s.scan(sched.WithProgress(ctx, nil), from)
	if err != nil {
		return Cell{}, err
	}
	peaks := []Cell{scanned}
	if values, err := g.Options.values(nil); err == nil && g.Start.root != nil {
		peaks = append(peaks, Cell{Kernel: g.Start, C: values[0]})
	}
	err = sched.InParts(sched.Stage(ctx, scanning, 1), len(peaks), func(own context.Context, i int) (err error) {
		peaks[i], err = s.maximise(own, peaks[i])
		return err
	})
	return better(peaks[0], peaks[len(peaks)-1]), err
}

func (s likelihoodSearch) cell(ctx context.Context, k Kernel, lambda float64) (Cell, error) {
	cells, err := s.cells(ctx, k, []float64{lambda})
	if err != nil {
		return Cell{}, err
	}
	return cells[0], nil
}

func (s likelihoodSearch) scan(ctx context.Context, from Cell) (Cell, error) {
	best, err := s.cell(ctx, from.Kernel, from.C)
	for i, spec := range from.Kernel.ParamSpecs() {
		if i == 0 || spec.found || err != nil { // those have been searched
			continue
		}
		const mostValues = 12
		kernels := best.Kernel.withEach(i, selected(spec.Usual, len(spec.Usual), spreadRows(len(spec.Usual), mostValues)))
		tried := make([]Cell, len(kernels))
		err = sched.Parallel(ctx, len(kernels), func(own context.Context, at int) (err error) {
			tried[at], err = s.cell(own, kernels[at], best.C)
			return err
		})
		for _, cell := range tried {
			best = better(best, cell)
		}
	}
	return best, err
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
			if best, err = s.climbSteps(sched.WithProgress(ctx, nil), best, i, values); err != nil {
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
		if !tried.beats(best) {
			break
		}
		best = tried
	}
	return best, nil
}

// climbSmooth follows the gradient in λ and in the parameters that can take any value.
// A model on explicit features has no such gradient, so it takes the peak of the largest sample that is quickly fitted exactly.
func (s likelihoodSearch) climbSmooth(ctx context.Context, k Kernel, lambda float64) (Cell, error) {
	const (
		tolerance  = 1e-3 // far below any difference in likelihood that matters
		sampleRows = 2000
		climbing   = 0.9
	)
	set := s.set.Select(withoutCopies(s.set, s.set.SortedRows()[0]))
	if s.options.Approx.Method != "" {
		set = set.Sample(sampleRows, 0)
		set = set.Select(set.SortedRows()[0])
	}
	x, err := k.accepts(set.X)
	if err != nil {
		return Cell{Err: err}, nil
	}
	y, err := centredTarget(set.Target, spreadRows(set.Len(), set.Len()))
	if err != nil {
		return Cell{}, err
	}
	space := newParamSpace(k.WithLearned(s.learned).resolved(x))
	problem := space.problem(sched.WithProgress(ctx, nil), x, y.values)
	start := space.place(lambda, func(i int) float64 { return space.kernel.Params()[i].Value })
	peak, err := climb(sched.Stage(ctx, 0, climbing), problem, start, set.Len(), tolerance)
	if err != nil {
		return Cell{}, err
	}
	space.kernel = k // without what it learned from these rows
	if k, lambda, err = space.at(peak); err != nil {
		return Cell{Err: err}, nil
	}
	return s.cell(sched.Stage(ctx, climbing, 1), k, lambda)
}

// climb returns the place of a peak of the likelihood of so many rows.
func climb(ctx context.Context, problem ascent.Problem, start []float64, rows int, tolerance float64) ([]float64, error) {
	release, err := sched.Reserve(ctx, cholesky.Bytes(rows), "the Gram matrix")
	if err != nil {
		return nil, err
	}
	defer release()
	problem.Tolerance, problem.Report = tolerance, func(done float64) { sched.Report(ctx, done) }
	peak, err := problem.Climb(start)
	return peak.X, err
}
