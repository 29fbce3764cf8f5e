package engine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/cholesky"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

const (
	maxDrawPoints, maxDraws = 2000, 10_000
	// drawNoise is the variance, as a share of the prior's, of the noise that lets a singular covariance be factorised.
	drawNoise = 1e-9
)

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
	columns := 8 * int64(vec.Pad(n)) * int64(vec.Pad(m.support.Len())+count)
	release, err := sched.Reserve(ctx, cholesky.Bytes(n)+columns+cross.shape().bytes+own.shape().bytes, "the covariance")
	if err != nil {
		return nil, err
	}
	defer release()
	covariance, err := gramPanels(ctx, own)
	if err != nil {
		return nil, err
	}
	mean := slices.Repeat([]float64{m.PriorMean()}, n)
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
			normal[i] = m.priorScale() * rng.NormFloat64()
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
