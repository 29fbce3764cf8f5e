package engine

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"kernellab/datasets"
	"kernellab/engine/internal/cholesky"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// gpSources returns the matrices between the training points and x, and among x.
func (m *Model) gpSources(ctx context.Context, x datasets.Data) (cross, own gramSource, err error) {
	if err := m.prepare(); err != nil {
		return nil, nil, err
	}
	if !m.Machine.Solution().HasStd {
		return nil, nil, fmt.Errorf("the machine %s gives no uncertainty: only a Gaussian process does", m.Machine)
	}
	if x, err = moved(x, m.Centre); err != nil {
		return nil, nil, err
	}
	if cross, err = newCrossSource(ctx, m.Kernel, m.Support, x); err != nil {
		return nil, nil, err
	}
	_, own, err = newGramSource(ctx, m.Kernel, x)
	return cross, own, err
}

// Doubt is how unsure a Gaussian process is at some points, in the target's units.
type Doubt struct {
	Std   []float64 // of f, without the noise: the root of a·(k(x, x) − k(x)ᵀ(K + λI)⁻¹k(x))
	Prior []float64 // the same before any point is seen
	// Reach is half the width of the 95% interval for a new target, which has the noise too. It uses the
	// amplitude that suits the training targets best, whatever the model's, so that it holds about 95% of new ones.
	Reach []float64
}

// Std returns the Std of [Model.Doubt].
func (m *Model) Std(ctx context.Context, x datasets.Data) ([]float64, error) {
	d, err := m.Doubt(ctx, x)
	return d.Std, err
}

// Doubt factorises K + λI on each call, so pass many points at once.
func (m *Model) Doubt(ctx context.Context, x datasets.Data) (d Doubt, err error) {
	if x != nil && x.Len() == 0 {
		return d, nil
	}
	cross, own, err := m.gpSources(ctx, x)
	if err != nil {
		return d, err
	}
	n := x.Len()
	prior, explained := make([]float64, vec.Pad(n)), make([]float64, vec.Pad(n))
	if err := own.diagonal(prior); err != nil {
		return d, err
	}
	var noise, best float64
	factoring := ratio(m.support.Len(), m.support.Len()+3*n) // N³/3, beside N² for each point
	err = m.withFactor(sched.Stage(ctx, 0, factoring), func(factor *cholesky.Factor, lambda float64) (err error) {
		noise = lambda
		if best, err = m.bestAmplitude(ctx, lambda); err != nil {
			return err
		}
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
			sched.Report(sched.Stage(ctx, factoring, 1), ratio(first+len(tiles)*vec.Lanes, n))
		}
		return nil
	})
	if err != nil {
		return d, err
	}
	_, proved := m.Kernel.Proof()
	width := distuv.StudentsT{Sigma: m.TargetScale, Nu: float64(m.support.Len())}.Quantile(0.975) // the amplitude is only estimated
	for i := range n {
		variance := prior[i] - explained[i]
		if !proved && variance < -1e-6*explained[i] {
			return d, m.noCovariance()
		}
		variance = max(variance, 0) // what is below zero is rounding
		d.Std = append(d.Std, m.priorScale()*math.Sqrt(variance))
		d.Prior = append(d.Prior, m.priorScale()*math.Sqrt(max(prior[i], 0)))
		d.Reach = append(d.Reach, max(m.Widening, 1)*width*math.Sqrt(best*(variance+noise)))
	}
	return d, nil
}

// bestAmplitude needs no targets, since they are (K + λI)α.
func (m *Model) bestAmplitude(ctx context.Context, lambda float64) (float64, error) {
	if m.Condensed != nil {
		return m.Condensed.Amplitude, nil
	}
	source, err := m.support.gram(ctx, m.Kernel, m.support)
	if err != nil {
		return 0, err
	}
	y := make([]float64, len(m.Coef))
	if err := multiplyRows(ctx, source, m.Coef, y); err != nil {
		return 0, err
	}
	floats.AddScaled(y, lambda, m.Coef)
	return max(floats.Dot(y, m.Coef), 0) / m.TargetScale / m.TargetScale / float64(len(y)), nil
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
