package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/mat"

	"kernellab/datasets"
	"kernellab/engine/internal/eigen"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// GramOf returns the matrix of k(xᵢ, xⱼ). A value that is not finite is an error that names the pair.
func GramOf(ctx context.Context, k Kernel, x datasets.Data) (*mat.Dense, error) {
	return CrossOf(ctx, k, x, x)
}

// CrossOf returns the matrix of k(xᵢ, zⱼ). A γ that is left to the data comes from x.
// Of a precomputed matrix, x must be training objects.
func CrossOf(ctx context.Context, k Kernel, x, z datasets.Data) (*mat.Dense, error) {
	known, err := k.accepts(x)
	if err == nil {
		err = known.check()
	}
	if err != nil {
		return nil, err
	}
	if z == nil || z.Len() == 0 {
		return nil, errNoPoints
	}
	source, err := newCrossSource(ctx, k.resolved(known), x, z)
	if err != nil {
		return nil, err
	}
	m, err := wholeMatrix(ctx, source)
	return m, locate(err, unlabelled(x), nil)
}

func wholeMatrix(ctx context.Context, source gramSource) (*mat.Dense, error) {
	shape := source.shape()
	release, err := sched.Reserve(ctx, 8*int64(shape.rows)*int64(shape.columns)+shape.bytes, "the Gram matrix")
	if err != nil {
		return nil, err
	}
	defer release()
	m := mat.NewDense(shape.rows, shape.columns, nil)
	if err := fillRows(ctx, source, m.RawRowView); err != nil {
		return nil, err
	}
	return m, nil
}

// Asymmetry is a pair of rows for which k(x, z) differs from k(z, x).
type Asymmetry struct {
	Rows   [2]int
	Values [2]float64
}

// String names the pair, counting rows from 1.
func (a Asymmetry) String() string {
	return fmt.Sprintf("k(x, z) = %.6g but k(z, x) = %.6g for rows %d and %d", a.Values[0], a.Values[1], a.Rows[0]+1, a.Rows[1]+1)
}

func (a Asymmetry) size() float64 { return math.Abs(a.Values[0] - a.Values[1]) }

// worseThan orders by size, and equals by their rows, so that the worst pair does not depend on timing.
func (a Asymmetry) worseThan(b Asymmetry) bool {
	return cmp.Or(cmp.Compare(a.size(), b.size()), b.Rows[1]-a.Rows[1], b.Rows[0]-a.Rows[0]) > 0
}

// lowerGram returns the symmetric part of K, (K + Kᵀ)/2, and the worst asymmetry beyond rounding.
func lowerGram(ctx context.Context, source gramSource) (eigen.Lower, *Asymmetry, error) {
	shape := source.shape()
	n := shape.rows
	a := eigen.NewLower(n)
	if err := fillRows(ctx, source, a.Row); err != nil || shape.symmetric {
		return a, nil, err
	}
	var mu sync.Mutex
	var worst Asymmetry
	var largest float64
	err := inSpans(ctx, n, n*(shape.cost+20), func(_ context.Context, begin, end int) error {
		reader, upper := newReader(source), make([]float64, vec.Pad(n))
		mu.Lock()
		defer mu.Unlock()
		for i := begin; i < end; i++ {
			first := i / vec.Lanes * vec.Lanes
			if err := reader.row(i, first, upper[first:]); err != nil {
				return err
			}
			for j := i; j < n; j++ {
				lower := a.Row(j)[i]
				if pair := (Asymmetry{[2]int{i, j}, [2]float64{upper[j], lower}}); lower != upper[j] && pair.worseThan(worst) {
					worst = pair
				}
				largest = max(largest, math.Abs(lower))
				a.Row(j)[i] = lower/2 + upper[j]/2
			}
		}
		return nil
	})
	if worst.size() <= 1e-12*largest || worst.size() <= 10*roundingError(source) {
		return a, nil, err
	}
	return a, &worst, err
}
