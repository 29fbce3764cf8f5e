package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/cholesky"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
)

const (
	maxDrawPoints, maxDraws = 2000, 10_000
	// drawNoise is the variance, as a share of the prior's, of the noise that lets a singular covariance be factorised.
	drawNoise = 1e-9
)

// gpMachine is ridge read as a Gaussian process: the standardised target has the prior k, and noise of variance λ.
func gpMachine() *machine {
	solution := closedForm(Fact{
		Name: Likelihood.Field(), Title: "Likelihood", Label: "log likelihood", Short: "likelihood", Style: format.Logarithm,
		measure: func(_ context.Context, r *Result) (float64, string, error) {
			return r.likelihood, fmt.Sprintf("%.8g (log marginal, of the standardised target)", r.likelihood), nil
		},
	})
	solution.HasStd = true
	solution.Exact = Estimator{
		[]string{"gaussian_process.GaussianProcessRegressor"},
		"GaussianProcessRegressor({object}, alpha={lambda}, normalize_y=True, optimizer=None)",
	}
	noise := lambdaParam("The variance of the noise, as a share of the target's. A small λ trusts each point; a large one smooths over them.")
	return &machine{
		name: "gp", title: "Gaussian process", summary: "Gaussian process regression", task: Regression, maxPoints: ridgeLimit,
		params: []ParamSpec{noise}, usual: Likelihood, solution: solution,
		check: checkTarget, fit: fitRidge,
	}
}

// gpSources returns the matrices between the training points and x, and among x.
func (m *Model) gpSources(ctx context.Context, x datasets.Data) (cross, own gramSource, err error) {
	if err := m.prepare(); err != nil {
		return nil, nil, err
	}
	if !m.Machine.Solution().HasStd {
		return nil, nil, fmt.Errorf("the machine %s gives no uncertainty: only a Gaussian process does", m.Machine)
	}
	if cross, err = newCrossSource(ctx, m.Kernel, m.Support, x); err != nil {
		return nil, nil, err
	}
	_, own, err = newGramSource(ctx, m.Kernel, x)
	return cross, own, err
}

// Std returns a Gaussian process's standard deviation of f, without the noise, at each point of x:
// √(k(x, x) − k(x)ᵀ(K + λI)⁻¹k(x)) in the target's units. Each call factorises K + λI, so pass many points at once.
func (m *Model) Std(ctx context.Context, x datasets.Data) ([]float64, error) {
	if x != nil && x.Len() == 0 {
		return nil, nil
	}
	cross, own, err := m.gpSources(ctx, x)
	if err != nil {
		return nil, err
	}
	n := x.Len()
	prior, explained := make([]float64, vec.Pad(n)), make([]float64, vec.Pad(n))
	if err := own.diagonal(prior); err != nil {
		return nil, err
	}
	err = m.withFactor(ctx, func(factor *cholesky.Factor, _ float64) error {
		tiles := newTiles(min(cholesky.TilesAtOnce*vec.Lanes, n), m.support.Len())
		for first := 0; first < n; first += len(tiles) * vec.Lanes {
			tiles = tiles[:min(len(tiles), vec.Pad(n-first)/vec.Lanes)]
			if err := solveTiles(ctx, factor, cross, first, tiles); err != nil {
				return err
			}
			for t, tile := range tiles {
				sums := explained[first+t*vec.Lanes:][:vec.Lanes]
				for at, v := range tile {
					sums[at%vec.Lanes] += v * v
				}
			}
			sched.Report(ctx, ratio(first+len(tiles)*vec.Lanes, n))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	_, proved := m.Kernel.Proof()
	std := make([]float64, n)
	for i := range std {
		variance := prior[i] - explained[i]
		if !proved && variance < -1e-6*explained[i] {
			return nil, m.noCovariance()
		}
		std[i] = m.TargetScale * math.Sqrt(max(variance, 0)) // what is below zero is rounding
	}
	return std, nil
}

func (m *Model) noCovariance() error {
	if _, proved := m.Kernel.Proof(); proved {
		return errors.New("rounding hides the covariance of these points: try a larger λ")
	}
	return fmt.Errorf("%s is not a valid kernel, so it is no covariance: it gives a negative variance here", m.Kernel)
}

func newTiles(columns, rows int) [][]float64 {
	tiles := make([][]float64, vec.Pad(columns)/vec.Lanes)
	for t := range tiles {
		tiles[t] = make([]float64, vec.Pad(rows)*vec.Lanes)
	}
	return tiles
}

// solveTiles fills the tiles with L⁻¹ times the source's columns from first on.
func solveTiles(ctx context.Context, factor *cholesky.Factor, source gramSource, first int, tiles [][]float64) error {
	shape := source.shape()
	err := inSpans(ctx, len(tiles), vec.Lanes*shape.rows*shape.cost, func(ctx context.Context, begin, end int) error {
		reader := newReader(source)
		for t := begin; t < end; t++ {
			if err := reader.tile(ctx, first+t*vec.Lanes, tiles[t]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return factor.Forward(ctx, tiles)
}

// Draws returns count random functions from a Gaussian process's posterior, each as its values at up to 2,000 points.
// With one seed they change smoothly with the kernel and λ. Each value carries noise with 10⁻⁹ of the prior's
// variance, because the covariance of points that lie close together is singular.
func (m *Model) Draws(ctx context.Context, x datasets.Data, count int, seed uint64) ([][]float64, error) {
	return m.draws(ctx, x, count, seed, true)
}

// PriorDraws is [Model.Draws] before any point is seen: around the target's mean, with the covariance k in the target's units.
func (m *Model) PriorDraws(ctx context.Context, x datasets.Data, count int, seed uint64) ([][]float64, error) {
	return m.draws(ctx, x, count, seed, false)
}

func (m *Model) draws(ctx context.Context, x datasets.Data, count int, seed uint64, posterior bool) ([][]float64, error) {
	cross, own, err := m.gpSources(ctx, x)
	if err != nil {
		return nil, err
	}
	n := x.Len()
	if n > maxDrawPoints || count < 1 || count > maxDraws {
		return nil, fmt.Errorf("there can be 1 to %d draws at up to %d points, not %d at %d", maxDraws, maxDrawPoints, count, n)
	}
	release, err := sched.Reserve(ctx, cholesky.Bytes(n)+8*int64(vec.Pad(n))*int64(vec.Pad(m.support.Len())+count)+cross.shape().bytes+own.shape().bytes, "the covariance")
	if err != nil {
		return nil, err
	}
	defer release()
	covariance, err := gramPanels(ctx, own)
	if err != nil {
		return nil, err
	}
	mean := slices.Repeat(m.Bias, n)
	if posterior {
		if mean, err = m.condition(ctx, x, cross, covariance); err != nil {
			return nil, err
		}
	}
	prior := make([]float64, vec.Pad(n))
	if err := own.diagonal(prior); err != nil {
		return nil, err
	}
	err = covariance.Factorise(ctx, max(drawNoise*floats.Max(prior), 1e-200))
	if errors.Is(err, cholesky.ErrNotPositive) {
		return nil, m.noCovariance()
	}
	if err != nil {
		return nil, err
	}
	draws, normal := make([][]float64, count), make([]float64, n)
	for d := range draws {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		rng := rand.New(rand.NewPCG(seed, uint64(d)))
		for i := range normal {
			normal[i] = m.TargetScale * rng.NormFloat64()
		}
		draws[d] = covariance.Multiply(normal)
		floats.Add(draws[d], mean)
	}
	return draws, nil
}

// condition takes from the prior covariance at x what the training points explain, and returns the posterior mean.
func (m *Model) condition(ctx context.Context, x datasets.Data, cross gramSource, covariance *cholesky.Factor) ([]float64, error) {
	tiles := newTiles(x.Len(), m.support.Len())
	err := m.withFactor(ctx, func(factor *cholesky.Factor, _ float64) error { return solveTiles(ctx, factor, cross, 0, tiles) })
	if err == nil {
		err = covariance.SubtractProducts(ctx, tiles)
	}
	if err != nil {
		return nil, err
	}
	p, err := m.predict(ctx, x, nil)
	return p.Decision, err
}
