// Package graded counts a symmetric matrix's eigenvalues far below the reach of float64.
//
// The matrix is factorised once, in high precision and with pivoting, as K = L·D·Lᵀ. The entries of L
// are at most 2, and the diagonal D holds the whole range of sizes. Rounding such factors changes each
// eigenvalue, however small, only in proportion to itself (Demmel and others, Linear Algebra and its
// Applications 299, 1999). So float64 is enough for the counting, at any tolerance.
package graded

import (
	"context"
	"errors"
	"math"

	"kernellab/engine/internal/bigfloat"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// spareBits is how far below the tolerance the factorisation goes on.
const spareBits = 24

// ErrUnstable is the error for a matrix whose factors cannot be trusted.
var ErrUnstable = errors.New("the factors of the Gram matrix are too sensitive to rounding for its rank to be counted")

// Matrix is a symmetric matrix, given by its entries.
type Matrix struct {
	N int
	// At returns a finite entry. It is called from several goroutines.
	At func(ctx context.Context, i, j int) (bigfloat.Float, error)
	// Semidefinite promises that no eigenvalue is negative. Then a low rank needs few entries.
	Semidefinite bool
}

// Bytes returns the working memory of Factorise.
func Bytes(n, bits int) int64 { return int64(vec.Pad(n)) * int64(n) * int64(12*digitsFor(bits)+64) }

// Factorise returns what is needed to count m's eigenvalues down to N·2^(1−bits) of the largest.
// Its sums are exact for N up to 512, and bigfloat has bits to spare for up to 256.
func Factorise(ctx context.Context, m Matrix, bits int) (*Factors, error) {
	if !m.Semidefinite {
		var err error
		if m, err = stored(sched.Stage(ctx, 0, 0.4), m); err != nil {
			return nil, err
		}
		ctx = sched.Stage(ctx, 0.4, 1)
	}
	e, err := newElimination(ctx, m, bits)
	if err != nil {
		return nil, err
	}
	for len(e.rows) > 0 && len(e.pivots) < m.N {
		i := largest(e.diagonal[:len(e.rows)])
		if m.Semidefinite && e.negligible(e.diagonal[i]) {
			break
		}
		if err := e.step(ctx, i); err != nil {
			return nil, err
		}
		left := 1 - float64(max(m.N-len(e.rows), len(e.pivots)))/float64(m.N)
		sched.Report(ctx, 0.9*(1-left*left))
	}
	return newFactors(ctx, m.N, e.columns, e.pivots)
}

// stored works out every entry of m once.
func stored(ctx context.Context, m Matrix) (Matrix, error) {
	entries := make([]bigfloat.Float, m.N*(m.N+1)/2)
	for i := range m.N {
		row := entries[i*(i+1)/2:][:i+1]
		err := sched.Parallel(ctx, i/vec.Lanes+1, func(ctx context.Context, tile int) (err error) {
			for j := tile * vec.Lanes; j < min((tile+1)*vec.Lanes, len(row)) && err == nil; j++ {
				row[j], err = m.At(ctx, j, i)
			}
			return err
		})
		if err != nil {
			return m, err
		}
		sched.Report(ctx, float64((i+1)*(i+2)/2)/float64(len(entries)))
	}
	m.At = func(_ context.Context, i, j int) (bigfloat.Float, error) {
		i, j = max(i, j), min(i, j)
		return entries[i*(i+1)/2+j], nil
	}
	return m, nil
}

// elimination takes one term of rank one after another from a matrix. What is left is the residual,
// of which only the diagonal is stored. All sizes are in units of 2^scale, so that entries are below 1.
type elimination struct {
	matrix Matrix
	scale  int
	floor  int // entries with this exponent or less are taken for zero

	rows          []int            // those whose residual is not yet zero; the slices below follow this order
	diagonal      []bigfloat.Float // of the residual
	column, other []bigfloat.Float
	terms         *terms

	columns [][]float64 // of L, in the matrix's own order of rows
	pivots  []float64   // D
}

func newElimination(ctx context.Context, m Matrix, bits int) (*elimination, error) {
	e := &elimination{
		matrix: m, floor: -bits - spareBits, terms: newTerms(m.N, digitsFor(bits)),
		diagonal: make([]bigfloat.Float, m.N), column: make([]bigfloat.Float, m.N), other: make([]bigfloat.Float, m.N),
	}
	e.scale = bigfloat.Float{}.Exponent()
	for i := range m.N {
		err := sched.Checkpoint(ctx)
		if err == nil {
			e.diagonal[i], err = m.At(ctx, i, i)
		}
		if err != nil {
			return nil, err
		}
		e.rows = append(e.rows, i)
		e.scale = max(e.scale, e.diagonal[i].Exponent())
		// A semidefinite matrix has its largest entry on the diagonal. Any other is stored.
		for j := 0; j < i && !m.Semidefinite; j++ {
			v, _ := m.At(ctx, i, j)
			e.scale = max(e.scale, v.Exponent())
		}
	}
	for i, v := range e.diagonal {
		e.diagonal[i] = v.Ldexp(-e.scale)
	}
	return e, nil
}

func (e *elimination) negligible(v bigfloat.Float) bool { return v.Exponent() <= e.floor }

func largest(values []bigfloat.Float) (at int) {
	for i, v := range values {
		if v.CmpAbs(values[at]) > 0 {
			at = i
		}
	}
	return at
}

// step searches from row i for a pivot that is large in its own row and column (rook pivoting), and eliminates it.
func (e *elimination) step(ctx context.Context, i int) error {
	column, other := e.column[:len(e.rows)], e.other[:len(e.rows)]
	if err := e.residual(ctx, i, column); err != nil {
		return err
	}
	j := largest(column)
	if e.negligible(column[j]) {
		e.drop(i)
		return nil
	}
	for column[i].Ldexp(1).CmpAbs(column[j]) < 0 {
		if err := e.residual(ctx, j, other); err != nil {
			return err
		}
		next := largest(other)
		if other[j].Ldexp(1).CmpAbs(other[next]) < 0 && other[next].CmpAbs(column[j]) <= 0 {
			return e.eliminatePair(ctx, i, j, column, other)
		}
		i, j = j, next
		column, other = other, column
	}
	if err := e.eliminate(ctx, column, column[i]); err != nil {
		return err
	}
	e.drop(i)
	return nil
}

// eliminatePair is for rows whose large entry is off the diagonal. It pivots on their sum or their
// difference, whichever is larger. That lowers the rank by one, and needs no 2×2 block in D.
func (e *elimination) eliminatePair(ctx context.Context, i, j int, column, other []bigfloat.Float) error {
	combine := bigfloat.Float.Add
	if column[i].Add(other[j]).Negative() != column[j].Negative() {
		combine = bigfloat.Float.Sub
	}
	for at := range column {
		column[at] = combine(column[at], other[at])
	}
	return e.eliminate(ctx, column, combine(column[i], column[j]))
}

// inTiles calls f for each tile of the rows that are left.
func (e *elimination) inTiles(ctx context.Context, f func(ctx context.Context, tile, begin, end int) error) error {
	return sched.Parallel(ctx, vec.Pad(len(e.rows))/vec.Lanes, func(ctx context.Context, tile int) error {
		return f(ctx, tile, tile*vec.Lanes, min((tile+1)*vec.Lanes, len(e.rows)))
	})
}

// residual writes the residual's column i to out.
func (e *elimination) residual(ctx context.Context, i int, out []bigfloat.Float) error {
	e.terms.choose(i, e.pivots)
	return e.inTiles(ctx, func(ctx context.Context, tile, begin, end int) error {
		e.terms.products(tile, out[begin:end])
		for at := begin; at < end; at++ {
			v, err := e.matrix.At(ctx, e.rows[i], e.rows[at])
			if err != nil {
				return err
			}
			out[at] = v.Ldexp(-e.scale).Sub(out[at])
		}
		return nil
	})
}

// eliminate takes column·columnᵀ/pivot from the residual.
func (e *elimination) eliminate(ctx context.Context, column []bigfloat.Float, pivot bigfloat.Float) error {
	d := pivot.Float64()
	if math.Abs(d) > maxPivot {
		return ErrUnstable
	}
	inverseRoot := bigfloat.From(1).Div(pivot.Abs().Sqrt())
	l := make([]float64, e.matrix.N)
	e.terms.extend(len(e.pivots), column[largest(column)].Mul(inverseRoot))
	e.columns, e.pivots = append(e.columns, l), append(e.pivots, d)
	return e.inTiles(ctx, func(_ context.Context, tile, begin, end int) error {
		var values [vec.Lanes]bigfloat.Float
		for at := begin; at < end; at++ {
			l[e.rows[at]] = column[at].Float64() / d
			g := column[at].Mul(inverseRoot)
			square := g.Mul(g)
			if d < 0 {
				square = square.Neg()
			}
			e.diagonal[at] = e.diagonal[at].Sub(square)
			values[at-begin] = g
		}
		e.terms.store(tile, len(e.pivots)-1, &values)
		return nil
	})
}

// drop puts the last row in the place of row i.
func (e *elimination) drop(i int) {
	last := len(e.rows) - 1
	e.rows[i], e.diagonal[i] = e.rows[last], e.diagonal[last]
	e.rows = e.rows[:last]
	e.terms.move(last, i)
}
