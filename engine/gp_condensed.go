package engine

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/cholesky"
	"kernellab/engine/internal/outer"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// Condensed is what a Gaussian process on Nyström's features keeps of its training rows, in order to say how sure it is.
// The rows tell it as much as its centres alone would, if those had this noise in place of λI.
type Condensed struct {
	Noise     []float64 // the lower half of the covariance, a row after another
	Amplitude float64   // at which the interval holds 95% of the training targets
}

func (c *Condensed) validate(centres int) error {
	if len(c.Noise) != centres*(centres+1)/2 || firstNotFinite(c.Noise) >= 0 || !(c.Amplitude >= 0) || !finite(c.Amplitude) {
		return errors.New("a Gaussian process on explicit features needs the noise of each pair of its centres, and an amplitude")
	}
	return nil
}

// addEvidence makes Gaussian processes of ridge's results on explicit features. sum is S = ΦᵀΦ, and values its eigenvalues.
func addEvidence(ctx context.Context, p *problem, x *explicit, sum *outer.Sum, values []float64, results []*Result) error {
	for at, r := range results {
		if r.failure != nil {
			continue
		}
		lambda, scale := p.path[at], r.Model.TargetScale
		r.evidence = evidence{-2 * r.Objective / scale / scale, float64(x.rows-x.size) * math.Log(lambda), float64(x.rows)}
		for _, v := range values {
			r.evidence.logDeterminant += math.Log(max(v, 0) + lambda)
		}
		if p.options.scoredOnly {
			continue
		}
		prior := make([]float64, vec.Pad(x.rows))
		if err := p.source.subset(p.sorted[0], nil).diagonal(prior); err != nil {
			return err
		}
		noise, err := centreNoise(ctx, x, sum, lambda)
		if err != nil {
			return err
		}
		// What the features miss of k is already in the misfit, as noise. The interval adds it again, point by point.
		missed := max(floats.Sum(prior[:x.rows])-floats.Sum(values), 0) / float64(x.rows)
		r.Model.Condensed = &Condensed{noise, max(r.evidence.misfit, 0) / r.evidence.n * lambda / (lambda + missed)}
	}
	return nil
}

// centreNoise returns Σ = λ·CS⁻¹Cᵀ, where the rows of C are the features of the centres. With K = CCᵀ among the centres,
// k(x)ᵀ(K + Σ)⁻¹k(x) is then φ(x)ᵀ(I − λ(S + λI)⁻¹)φ(x), which is the variance that all the rows explain.
func centreNoise(ctx context.Context, x *explicit, sum *outer.Sum, lambda float64) ([]float64, error) {
	const negligible = 1e-9 // a direction with this share of λ tells nothing
	release, err := sched.Reserve(ctx, 5*cholesky.Bytes(x.size), "the noise of the centres")
	if err != nil {
		return nil, err
	}
	defer release()
	s, product, tiles := cholesky.New(x.size), cholesky.New(x.size), newTiles(x.size, x.size)
	for first := 0; first < x.size; first += vec.Lanes {
		s.Panel(first)
		product.Panel(first)
	}
	s.Each(func(i, j int, entry *float64) { *entry = sum.At(i, j) })
	if err := s.Factorise(sched.Stage(ctx, 0, 0.2), negligible*lambda); err != nil {
		return nil, err
	}
	for centre, features := range x.centres {
		for j, v := range features {
			tiles[centre/vec.Lanes][j*vec.Lanes+centre%vec.Lanes] = v
		}
	}
	if err := s.Forward(ctx, tiles); err != nil {
		return nil, err
	}
	sched.Report(ctx, 0.6)
	noise := make([]float64, x.size*(x.size+1)/2)
	err = product.SubtractProducts(ctx, tiles)
	product.Each(func(i, j int, entry *float64) { noise[i*(i+1)/2+j] = -lambda * *entry })
	return noise, err
}

// factor returns the Cholesky factor of K + Σ. The caller reserves its memory.
func (c *Condensed) factor(ctx context.Context, centres gramSource) (*cholesky.Factor, error) {
	factor, err := gramPanels(ctx, centres)
	if err != nil {
		return nil, err
	}
	factor.Each(func(i, j int, entry *float64) { *entry += c.Noise[i*(i+1)/2+j] })
	return factor, factor.Factorise(ctx, 0)
}
