package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
)

// ChosenComponents is the number of components that a user can choose from.
const ChosenComponents = 8

// Components is kernel PCA on a source's training points, or the estimate of Mercer's eigenfunctions.
type Components struct {
	*engine.Components
	Kernel engine.Kernel // with γ worked out
	Data   *Data
}

// ShareOf returns the part of the whole that component i holds.
func (c *Components) ShareOf(i int) float64 {
	if c.Eigenvalues[i] <= 0 {
		return 0
	}
	return c.Share * c.Eigenvalues[i] / floats.Sum(c.Eigenvalues)
}

// Split returns the mean of two classes' recalls at the best threshold on component i. It is not ok for other data.
func (c *Components) Split(i int) (recall float64, ok bool) {
	train := c.Data.Train
	if len(train.Classes) != 2 || slices.Contains(train.Counts(), 0) {
		return 0, false
	}
	positive := make([]bool, len(train.Y))
	for row, class := range train.Y {
		positive[row] = class == 1
	}
	for _, at := range engine.NewCurve(Column(c.Scores, i), positive) {
		recall = max(recall, (1+math.Abs(at.Recall()-at.FalsePositiveRate()))/2)
	}
	return recall, true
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
