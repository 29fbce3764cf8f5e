package eigen

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

const (
	lanes  = vec.Lanes
	square = lanes * lanes
	// bandStride leaves each column room for a block above its diagonal entry, and two below.
	bandStride = 3 * lanes
	// negligible entries of a matrix whose largest is near 1 count as zero.
	// Their products would be subnormal, which stalls the processor and spoils a reflection's length.
	negligible = 1e-100
)

// band is a symmetric matrix that is zero more than lanes places from its diagonal.
// Zeros follow its last row and column, so that every block is whole.
type band struct {
	n      int
	values []float64
}

func bandSize(n int) int { return (vec.Pad(n) + lanes + 1) * (bandStride + 1) }

func (b band) clone() band { return band{b.n, slices.Clone(b.values)} }

// vector returns a copy of v with as many zeros after it as the band has.
func (b band) vector(v []float64) []float64 {
	return append(make([]float64, 0, vec.Pad(b.n)+lanes), v...)[:vec.Pad(b.n)+lanes]
}

func (b band) from(i, j int) []float64 { return b.values[j*bandStride+i+lanes:] }

func (b band) at(i, j int) *float64 { return &b.from(i, j)[0] }

func (b band) below(j int) *vec.Run { return (*vec.Run)(b.from(j+1, j)) }

func (b band) block(i, j int) vec.Block { return vec.Block{Values: b.from(i, j), Stride: bandStride} }

// chase destroys the band, and returns a tridiagonal matrix with the same eigenvalues. The reflection that clears
// a column fills the block below. Another clears that block's first column, and so on to the end of the band.
// What is left of each block is cleared in the same way by the next columns' turns.
func (b band) chase(ctx context.Context) (diagonal, off []float64, err error) {
	diagonal, off = make([]float64, b.n), make([]float64, b.n)
	var v, next, x vec.Run
	for j := range b.n {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, nil, err
		}
		var tau float64
		v = *b.below(j)
		diagonal[j] = *b.at(j, j)
		off[j], tau = reflector(v[:], 0)
		for first := j + 1; first < b.n; first += lanes {
			reflectBothSides(b.block(first, first), &v, tau)
			if first+lanes >= b.n {
				break
			}
			filled := b.block(first+lanes, first)
			filled.Times(&v, &x)
			floats.Scale(tau, x[:])
			floats.SubTo(next[:], filled.Column(0)[:], x[:])
			var length float64
			length, tau = reflector(next[:], 0)
			filled.Reflect(&x, &v, &next, tau)
			*filled.Column(0), v = vec.Run{length}, next
		}
		if left := 1 - float64(j)/float64(b.n); j%lanes == 0 {
			sched.Report(ctx, 1-left*left)
		}
	}
	return diagonal, off, nil
}

// reflectBothSides replaces a block on the diagonal by HDH, for H = I − τvvᵀ.
func reflectBothSides(d vec.Block, v *vec.Run, tau float64) {
	// The last column's turn had this block one place earlier, and kept the upper half of that.
	const last = lanes - 1
	for j := range last {
		d.Column(last)[j] = d.Column(j)[last]
	}
	var w vec.Run
	d.Times(v, &w)
	floats.Scale(tau, w[:])
	vec.AddScaled(w[:], v[:], -tau/2*vec.Inner(w[:], v[:]))
	d.Subtract(v, &w, &w, v)
}

// reflector replaces x by a v for which I − τvvᵀ takes x to length·e, where e is 1 at the pivot. v is 1 there too.
func reflector(x []float64, pivot int) (length, tau float64) {
	own := x[pivot]
	x[pivot] = 0
	if others := vec.Inner(x, x); others < negligible*negligible {
		clear(x)
		length = own
	} else {
		length = -math.Copysign(math.Sqrt(own*own+others), own)
		tau = (length - own) / length
		floats.Scale(1/(own-length), x)
	}
	x[pivot] = 1
	return length, tau
}
