// Package eigen finds all the eigenvalues of a symmetric matrix, or its leading eigenpairs. Unlike
// gonum's EigenSym, the work that grows with the matrix is vectorised and can be cancelled.
package eigen

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	lapack "gonum.org/v1/gonum/lapack/gonum"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// ErrOverflow is the error for finite entries whose eigenvalues are not.
var ErrOverflow = errors.New("the eigenvalues overflow: scale the data or lower the degree")

var errNotConverged = errors.New("the eigenvalue iteration did not converge")

// Tridiagonal is a matrix brought to tridiagonal form by Householder reflections.
type Tridiagonal struct {
	a             Lower // row i holds the reflector that cleared it
	tau           []float64
	diagonal, off []float64
	scale         float64
}

// Reduced is a tridiagonal form and its eigenvalues.
type Reduced struct {
	*Tridiagonal
	Values []float64 // descending
}

// Tridiagonalise overwrites a, whose entries must be finite.
func Tridiagonalise(ctx context.Context, a Lower) (*Tridiagonal, error) {
	n := a.N
	t := &Tridiagonal{a: a, tau: make([]float64, n), diagonal: make([]float64, n), off: make([]float64, n), scale: 1}
	// A power of two keeps squares in range and changes no digit.
	if largest := max(floats.Max(a.data), -floats.Min(a.data)); largest > 1e100 || largest < 1e-100 && largest > 1e-300 {
		t.scale = math.Ldexp(1, math.Ilogb(largest))
		floats.Scale(1/t.scale, a.data)
	}
	return t, t.clearRows(ctx)
}

// Reduce is [Tridiagonalise], followed by the eigenvalues.
func Reduce(ctx context.Context, a Lower) (*Reduced, error) {
	t, err := Tridiagonalise(ctx, a)
	if err != nil {
		return nil, err
	}
	n, r := a.N, &Reduced{Tridiagonal: t}
	r.Values = slices.Clone(r.diagonal)
	if !(lapack.Implementation{}).Dsterf(n, r.Values, slices.Clone(r.off[1:])) {
		return nil, errNotConverged
	}
	slices.Reverse(r.Values)
	floats.Scale(r.scale, r.Values)
	if math.IsInf(r.Values[0], 0) || math.IsInf(r.Values[n-1], 0) {
		return nil, ErrOverflow
	}
	return r, nil
}

// clearRows clears the rows from the last up. Each reflection changes the block above
// by −vwᵀ − wvᵀ; that is put off until the next reflection has to read the block anyway.
func (t *Tridiagonal) clearRows(ctx context.Context) error {
	n := t.a.N
	v, w, p := make([]float64, n), make([]float64, n), make([]float64, n)
	for k := n - 1; k >= 0; k-- {
		row := t.a.Row(k)
		floats.AddScaled(row, -v[k], w[:k+1])
		floats.AddScaled(row, -w[k], v[:k+1])
		if t.diagonal[k] = row[k]; k == 0 {
			break
		}
		u := row[:k]
		t.off[k], t.tau[k] = lapack.Implementation{}.Dlarfg(k, u[k-1], u[:k-1], 1)
		u[k-1] = 1
		for i := range k {
			if i%512 == 0 {
				if err := sched.Checkpoint(ctx); err != nil {
					return err
				}
			}
			a := t.a.Row(i)
			a[i] -= 2 * v[i] * w[i]
			p[i] = vec.ReflectRow(a[:i], v, w, u, p, v[i], w[i], u[i]) + a[i]*u[i]
		}
		floats.Scale(t.tau[k], p[:k])
		floats.AddScaled(p[:k], -t.tau[k]/2*floats.Dot(p[:k], u), u)
		v, w, p = u, p, w
		if left := float64(k) / float64(n); k%16 == 0 {
			sched.Report(ctx, 1-left*left*left)
		}
	}
	return nil
}

// Lowest returns a unit eigenvector of the lowest eigenvalue, which must be negative.
func (r *Reduced) Lowest() []float64 {
	n := r.a.N
	lowest := r.Values[n-1] / r.scale
	rng := rand.New(rand.NewPCG(1, 1))
	z := make([]float64, n)
	for i := range z {
		z[i] = rng.NormFloat64()
	}
	// Inverse iteration. A shift just below the eigenvalue leaves a positive definite system.
	for rounds, distance := 0, -1e-6*lowest; rounds < 8 && distance > 0 && !math.IsInf(distance, 0); {
		shifted := slices.Clone(r.diagonal)
		floats.AddConst(distance-lowest, shifted)
		if !(lapack.Implementation{}).Dptsv(n, 1, shifted, slices.Clone(r.off[1:]), z, 1) {
			distance *= 10
			continue
		}
		floats.Scale(1/floats.Norm(z, 2), z)
		rounds++
	}
	for k := 1; k < n; k++ {
		r.reflect(k, z)
	}
	return z
}
