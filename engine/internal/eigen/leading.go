package eigen

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kernellab/internal/base/sched"
)

// Operator sets each product to a symmetric matrix times the vector in the same place. The products start at zero.
type Operator func(ctx context.Context, vectors, products [][]float64) error

const (
	// residualLimit is the ‖Av − λv‖ at which a pair is found, as a share of the largest |λ|.
	residualLimit = 1e-10
	// rounding is the share of the largest |λ| below which an eigenvalue is rounding.
	rounding  = 1e-11
	maxRounds = 500
)

// Leading returns the count largest eigenvalues of an n × n operator, descending, with unit
// eigenvectors. Where it has fewer positive eigenvalues, the other values and vectors are zero.
//
// It is the block Lanczos method with full orthogonalisation and restarts. A block of count
// vectors finds an eigenvalue as often as it is repeated. Each vector takes the sign that
// agrees with a fixed random one, so that a small change in the matrix does not flip it.
func Leading(ctx context.Context, n, count int, multiply Operator) (values []float64, vectors [][]float64, err error) {
	rng := rand.New(rand.NewPCG(1, 1))
	starts, directions := zeros(count, n), zeros(count, n)
	for k, start := range starts {
		for i := range start {
			start[i] = rng.NormFloat64()
		}
		copy(directions[k], start)
	}
	s := &subspace{n: n}
	var found ritzPairs
	for round := 0; len(directions) > 0 && round < maxRounds; round++ {
		before := len(s.basis)
		if err := s.extend(ctx, directions, multiply); err != nil {
			return nil, nil, err
		}
		if len(s.basis) == before {
			break
		}
		keep, full := count, len(s.basis) >= 20+5*count
		if full {
			keep = 8 + 2*count
		}
		if found, err = s.ritz(ctx, keep); err != nil {
			return nil, nil, err
		}
		if full {
			s.restart(found)
		}
		directions = found.residuals(count)
	}
	values, vectors = make([]float64, count), zeros(count, n)
	for k, value := range found.values[:min(count, len(found.values))] {
		if value > rounding*found.largest {
			values[k] = value
			floats.ScaleTo(vectors[k], math.Copysign(1, floats.Dot(found.vectors[k], starts[k])), found.vectors[k])
		}
	}
	return values, vectors, nil
}

// LeadingBytes returns the most memory that [Leading] takes.
func LeadingBytes(n, count int) int64 { return 8 * int64(n) * int64(60+25*count) }

func zeros(count, n int) [][]float64 {
	vectors := make([][]float64, count)
	for k := range vectors {
		vectors[k] = make([]float64, n)
	}
	return vectors
}

// subspace is an orthonormal basis V, its images AV, and the lower triangle of VᵀAV.
type subspace struct {
	n                        int
	basis, images, projected [][]float64
}

// extend adds what is new in each direction to the basis. It overwrites the directions.
func (s *subspace) extend(ctx context.Context, directions [][]float64, multiply Operator) error {
	first := len(s.basis)
	for _, v := range directions {
		if err := sched.Checkpoint(ctx); err != nil {
			return err
		}
		if len(s.basis) < s.n && s.orthonormalise(v) {
			s.basis = append(s.basis, v)
		}
	}
	images := zeros(len(s.basis)-first, s.n)
	if err := multiply(ctx, s.basis[first:], images); err != nil {
		return err
	}
	for k, image := range images {
		row := make([]float64, first+k+1)
		for j := range row {
			row[j] = floats.Dot(image, s.basis[j])
		}
		if sum := floats.Sum(row); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return ErrOverflow
		}
		s.images, s.projected = append(s.images, image), append(s.projected, row)
	}
	return nil
}

// orthonormalise reports whether more than rounding is left of v outside the basis.
func (s *subspace) orthonormalise(v []float64) bool {
	whole := floats.Norm(v, 2)
	for range 2 { // the second pass removes the rounding of the first
		for _, b := range s.basis {
			floats.AddScaled(v, -floats.Dot(v, b), b)
		}
	}
	left := floats.Norm(v, 2)
	for i := range v {
		v[i] /= left
	}
	return left > 1e-8*whole
}

// ritzPairs is the best approximations to the leading eigenpairs that a subspace holds.
type ritzPairs struct {
	values          []float64
	vectors, images [][]float64
	largest         float64 // in magnitude, of all the subspace's values
}

func (s *subspace) ritz(ctx context.Context, count int) (ritzPairs, error) {
	m := len(s.basis)
	small := mat.NewSymDense(m, nil)
	for i, row := range s.projected {
		for j, v := range row {
			small.SetSym(j, i, v)
		}
	}
	var solved mat.EigenSym
	if !solved.Factorize(small, true) {
		return ritzPairs{}, errNotConverged
	}
	var weights mat.Dense
	solved.VectorsTo(&weights)
	values, count := solved.Values(nil), min(count, m)
	slices.Reverse(values)
	r := ritzPairs{values: values[:count], vectors: zeros(count, s.n), images: zeros(count, s.n), largest: max(values[0], -values[m-1])}
	for k := range count {
		if err := sched.Checkpoint(ctx); err != nil {
			return ritzPairs{}, err
		}
		for j := range m {
			floats.AddScaled(r.vectors[k], weights.At(j, m-1-k), s.basis[j])
			floats.AddScaled(r.images[k], weights.At(j, m-1-k), s.images[j])
		}
	}
	return r, nil
}

func (s *subspace) restart(r ritzPairs) {
	s.basis, s.images, s.projected = slices.Clone(r.vectors), slices.Clone(r.images), nil
	for k, value := range r.values {
		s.projected = append(s.projected, append(make([]float64, k), value))
	}
}

// residuals returns Av − λv for those of the first count pairs that are not yet found.
func (r ritzPairs) residuals(count int) (open [][]float64) {
	for k, value := range r.values[:min(count, len(r.values))] {
		residual := slices.Clone(r.images[k])
		floats.AddScaled(residual, -value, r.vectors[k])
		if floats.Norm(residual, 2) > residualLimit*r.largest {
			open = append(open, residual)
		}
	}
	return open
}
