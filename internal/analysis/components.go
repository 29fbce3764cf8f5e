package analysis

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
)

// Components is kernel PCA on a source's training points, or the estimate of Mercer's eigenfunctions.
type Components struct {
	*engine.Components
	Kernel engine.Kernel // with γ worked out
	Data   *Data
}

// Bytes is for the cache.
func (c *Components) Bytes() int { return 16*len(c.Scores.Values) + c.Data.Bytes() }

// ShareOf returns the part of the whole that component i holds.
func (c *Components) ShareOf(i int) float64 {
	if c.Eigenvalues[i] <= 0 {
		return 0
	}
	return c.Share * c.Eigenvalues[i] / floats.Sum(c.Eigenvalues)
}

// Function returns component i at any points.
func (c *Components) Function(i int) func(context.Context, datasets.Data) ([]float64, error) {
	return func(ctx context.Context, x datasets.Data) ([]float64, error) {
		scores, err := c.Project(ctx, x)
		return Column(scores, i), err
	}
}

// Column returns one coordinate of every point.
func Column(x datasets.Points, j int) []float64 {
	values := make([]float64, x.Len())
	for i := range values {
		values[i] = x.Row(i)[j]
	}
	return values
}

// Components finds the leading components. With mercer, K is left uncentred, which gives the eigenfunctions.
func (w *Workspace) Components(ctx context.Context, s experiment.Source, kernel string, count int, mercer bool) (*Components, error) {
	type key struct {
		gramKey
		count  int
		mercer bool
	}
	return Cached(ctx, w, s, key{gramKey{source: s, kernel: kernel}, count, mercer}, func() (*Components, error) {
		k, d, err := w.Resolve(ctx, s, kernel)
		if err != nil {
			return nil, err
		}
		find := engine.NewComponents
		if mercer {
			find = engine.NewEigenfunctions
		}
		c, err := find(ctx, k, d.Train.Data(), count)
		return &Components{c, k, d}, err
	})
}
