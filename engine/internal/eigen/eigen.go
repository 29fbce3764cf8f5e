// Package eigen finds all the eigenvalues of a symmetric matrix, or its leading eigenpairs. Unlike
// gonum's EigenSym, the work that grows with the matrix is vectorised, shared among the processors, and can be cancelled.
//
// A direct reduction to tridiagonal form reads the whole matrix for each row, and so waits for memory. Here
// matrix products first make a band (reduce.go), and small reflections then narrow that (chase.go).
// See Bischof, Lang and Sun, "A framework for symmetric band reduction", ACM TOMS 26 (2000).
package eigen

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	lapack "gonum.org/v1/gonum/lapack/gonum"

	"kernellab/internal/base/sched"
)

// ErrOverflow is the error for finite entries whose eigenvalues are not.
var ErrOverflow = errors.New("the eigenvalues overflow: scale the data or lower the degree")

var errNotConverged = errors.New("the eigenvalue iteration did not converge")

// Reduced is a banded form and its eigenvalues.
type Reduced struct {
	*Banded
	Values []float64 // descending
}

// Reduce is [ToBand], followed by the eigenvalues.
func Reduce(ctx context.Context, a Lower) (*Reduced, error) {
	// The band takes N³ operations, and the rest N² slower ones.
	share := float64(a.N) / float64(a.N+1500)
	b, err := ToBand(sched.Stage(ctx, 0, share), a)
	if err != nil {
		return nil, err
	}
	values, off, err := b.band.clone().chase(sched.Stage(ctx, share, (1+share)/2))
	if err != nil {
		return nil, err
	}
	if !(lapack.Implementation{}).Dsterf(a.N, values, off) {
		return nil, errNotConverged
	}
	slices.Reverse(values)
	floats.Scale(b.scale, values)
	if math.IsInf(values[0], 0) || math.IsInf(values[a.N-1], 0) {
		return nil, ErrOverflow
	}
	return &Reduced{b, values}, nil
}

// Lowest returns a unit eigenvector of the lowest eigenvalue, which must be negative.
func (r *Reduced) Lowest() []float64 {
	n := len(r.Values)
	lowest := r.Values[n-1] / r.scale
	rng := rand.New(rand.NewPCG(1, 1))
	z := r.band.vector(nil)
	for i := range n {
		z[i] = rng.NormFloat64()
	}
	// Inverse iteration. A shift just below the eigenvalue leaves a positive definite system.
	for distance := -1e-6 * lowest; distance > 0 && !math.IsInf(distance, 0); distance *= 10 {
		if factor := r.band.clone(); factor.factorise(distance - lowest) {
			for range 8 {
				factor.solve(z)
				floats.Scale(1/floats.Norm(z, 2), z)
			}
			break
		}
	}
	r.fromBand(z)
	return z[:n]
}
