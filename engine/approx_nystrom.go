package engine

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/cholesky"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// centres is the pivots of a Cholesky factor. With them, the factor's row for any point is C⁻¹k(centres, x).
type centres struct {
	rows  []int       // in the whole source
	lower [][]float64 // the rows of C, each as far as the diagonal
}

// centres returns the pivots so far. rows has the place of each of f's rows in the whole source.
func (f *factor) centres(rows []int) (c centres) {
	for i, pivot := range f.pivots {
		row := make([]float64, i+1)
		for j := range row {
			row[j] = f.at(pivot, j)
		}
		c.rows, c.lower = append(c.rows, rows[pivot]), append(c.lower, row)
	}
	return c
}

// features maps the given rows of the source, or all its rows for nil.
func (c centres) features(source gramSource, rows []int) *explicit {
	values, triangle := source.cross(c.rows, rows, nil), cholesky.NewTriangle(c.lower)
	return &explicit{rows: values.shape().columns, size: len(c.rows), reader: func() tileReader {
		reader := newReader(values)
		return func(ctx context.Context, first int, tile []float64) error {
			if err := reader.tile(ctx, first, tile); err != nil {
				return err
			}
			triangle.Solve(tile)
			return nil
		}
	}}
}

// coefficients returns the a for which a·k(centres, x) is w·φ(x).
func (c centres) coefficients(w []float64) []float64 {
	a := slices.Clone(w)
	for i, row := range slices.Backward(c.lower) {
		a[i] /= row[i]
		floats.AddScaled(a[:i], -a[i], row[:i])
	}
	return a
}

// candidateCount is the number of rows among which the centres are chosen.
func candidateCount(rows, size int) int {
	const usual, mostValues = 8192, 4_000_000 // beyond those, choosing would take as long as a fit of 20,000 rows
	return min(rows, max(2*size, min(usual, mostValues/max(size, 1))))
}

func centresBytes(candidates, size int) int64 {
	return 8 * int64(vec.Pad(candidates)) * int64(vec.Pad(size)+vec.Lanes)
}

// randomCentres draws each centre from the rows, with a chance in proportion to what the earlier ones leave of its k(x, x).
func randomCentres(ctx context.Context, source gramSource, rows []int, size int, random *rand.Rand) (centres, error) {
	// A point that is covered better than this would get a huge coefficient, which only rounding decides.
	const covered = 1e-12
	size = min(size, len(rows))
	release, err := sched.Reserve(ctx, centresBytes(len(rows), size), "choosing the centres")
	if err != nil {
		return centres{}, err
	}
	defer release()
	f, err := newFactor(source.subset(rows, nil), covered)
	if err != nil {
		return centres{}, err
	}
	for i, r := range f.residual {
		f.residual[i] = max(r, 0)
	}
	var columns []float64
	sums := make([]float64, len(f.residual))
	for len(f.pivots) < size && floats.CumSum(sums, f.residual)[len(sums)-1] > 0 {
		pivots := make([]int, f.worthProposing())
		for p := range pivots {
			pivots[p], _ = slices.BinarySearch(sums, (1-random.Float64())*sums[len(sums)-1])
		}
		sched.Report(ctx, ratio(len(f.pivots)*len(f.pivots), size*size))
		known, before := len(f.pivots), gather(f.residual, pivots)
		columns = vec.Grow(columns, len(pivots)*len(f.residual))
		if err := f.unexplained(ctx, pivots, columns); err != nil {
			return centres{}, err
		}
		for p, pivot := range pivots {
			// Keeping a proposal by the share of its residual that is left gives the same chances as drawing it now.
			// See Epperly, Tropp and Webber, "Embrace rejection: kernel matrix approximation by accelerated randomly pivoted Cholesky" (2024).
			if len(f.pivots) == size || p > 0 && random.Float64()*before[p] >= f.residual[pivot] {
				continue
			}
			if err := f.add(ctx, pivot, known, columns[p*len(f.residual):][:len(f.residual)]); err != nil {
				return centres{}, err
			}
		}
	}
	return f.centres(rows), nil
}

// worthProposing is how many pivots to draw at once. One pass over the factor then serves them all, which pays once it has left the cache.
func (f *factor) worthProposing() int {
	const cachedValues, fewColumns = 1 << 18, 128
	if len(f.pivots) < fewColumns || len(f.pivots)*len(f.residual) < cachedValues {
		return 1
	}
	return 48
}

func nystromFeatures(ctx context.Context, k Kernel, source gramSource, order []int, size int, random *rand.Rand) (*explicit, error) {
	candidates := spreadRows(len(order), candidateCount(len(order), size))
	place := make(map[int]int, len(candidates))
	for i, at := range candidates {
		candidates[i], place[order[at]] = order[at], at
	}
	c, err := randomCentres(ctx, source, candidates, size, random)
	if err != nil {
		return nil, err
	}
	if c.rows == nil {
		return nil, &noFeaturesError{k}
	}
	// A model lists its support vectors a class after another, as order does.
	listed := spreadRows(len(c.rows), len(c.rows))
	slices.SortFunc(listed, func(i, j int) int { return cmp.Compare(place[c.rows[i]], place[c.rows[j]]) })
	x := c.features(source, order)
	x.of = func(rows []int) *explicit { return c.features(source, rows) }
	for _, i := range listed {
		x.centres = append(x.centres, c.lower[i])
	}
	x.finish = func(r *Result, weights []float64) {
		for _, i := range listed {
			r.Rows = append(r.Rows, c.rows[i])
		}
		for w := range slices.Chunk(weights, x.size) {
			a := c.coefficients(w)
			for _, i := range listed {
				r.Model.Coef = append(r.Model.Coef, a[i])
			}
		}
		r.Free = len(r.Rows)
	}
	return x, nil
}
