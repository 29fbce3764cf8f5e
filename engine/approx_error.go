package engine

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// mostMeasured is how many points an approximation is measured on.
const mostMeasured = 1000

// ApproxError is how far an approximation is from its kernel.
type ApproxError struct {
	Size     int     // the features that were made
	Rows     int     // on which the errors were measured
	Relative float64 // ‖K − ΦΦᵀ‖ / ‖K‖ in the Frobenius norm
	Largest  float64 // of one entry
}

// Measure makes the features for x, and compares their products with k on up to 1,000 of the points.
func (a Approximation) Measure(ctx context.Context, k Kernel, x datasets.Data) (ApproxError, error) {
	if a.Method == "" {
		return ApproxError{}, advice.Newf("there is no approximation to measure: use %s", approxSetting(Nystrom))
	}
	k, source, err := newGramSource(ctx, k, x)
	if err = cmp.Or(a.Check(), err); err != nil {
		return ApproxError{}, err
	}
	s := unlabelled(x)
	release, err := sched.Reserve(ctx, a.explicitBytes(s)+source.shape().bytes, "the features")
	if err != nil {
		return ApproxError{}, err
	}
	defer release()
	order := a.shuffled(s.SortedRows()[0])
	features, err := a.features(ctx, k, source, s, order)
	if err != nil {
		return ApproxError{}, locate(err, s, nil)
	}
	measured, err := features.errorOn(ctx, source, order)
	return measured, locate(err, s, nil)
}

// shuffled puts rows in a random order, in which the first are a fair sample.
func (a Approximation) shuffled(rows []int) []int {
	rows = slices.Clone(rows)
	rand.New(rand.NewPCG(a.Seed, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

// errorOn compares the first rows' features with the source. order has the place there of each of x's rows.
func (x explicit) errorOn(ctx context.Context, source gramSource, order []int) (ApproxError, error) {
	n := min(x.rows, mostMeasured)
	release, err := sched.Reserve(ctx, 8*int64(n)*int64(n+x.size), "the features")
	if err != nil {
		return ApproxError{}, err
	}
	defer release()
	x.rows = n
	phi, err := x.matrix(ctx)
	if err != nil {
		return ApproxError{}, err
	}
	gram := datasets.Points{Dim: n, Values: make([]float64, n*n)}
	if err := fillRows(ctx, source.subset(order[:n], nil), gram.Row); err != nil {
		return ApproxError{}, err
	}
	whole := floats.Norm(gram.Values, 2)
	err = inTiles(ctx, n, n*phi.Dim, func(_ context.Context, begin, end int) error {
		products := make([]float64, n*vec.Lanes)
		for first := begin; first < end; first += vec.Lanes {
			vec.Down(phi.Values, packTile(nil, phi, first)).Measure(vec.Dot, products)
			for i := range n {
				row := gram.Row(i)[first:min(first+vec.Lanes, n)]
				floats.Sub(row, tileOf(products, i)[:len(row)])
			}
		}
		return nil
	})
	return ApproxError{x.size, n, floats.Norm(gram.Values, 2) / whole, floats.Norm(gram.Values, math.Inf(1))}, err
}
