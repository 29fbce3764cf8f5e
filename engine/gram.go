package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/mat"

	"kernellab/datasets"
	"kernellab/engine/internal/eigen"
	"kernellab/engine/internal/vec"
	"kernellab/internal/sched"
)

// Gram returns the matrix of k(xᵢ, xⱼ). A value that is not finite is an error that names the pair.
func Gram(ctx context.Context, k Kernel, x datasets.Points) (*mat.Dense, error) {
	return Cross(ctx, k, x, x)
}

// Cross returns the matrix of k(xᵢ, zⱼ). A γ that is left to the data comes from x.
func Cross(ctx context.Context, k Kernel, x, z datasets.Points) (*mat.Dense, error) {
	k, err := k.Resolve(x)
	if err != nil {
		return nil, err
	}
	if z.Len() == 0 || z.Dim != x.Dim {
		return nil, errors.New("the two sets of points must have the same dimension, and neither may be empty")
	}
	release, err := sched.Reserve(ctx, 8*int64(x.Len())*int64(z.Len()), "the Gram matrix")
	if err != nil {
		return nil, err
	}
	defer release()
	m := mat.NewDense(x.Len(), z.Len(), nil)
	if err := fillRows(ctx, k, x, z, m.RawRowView); err != nil {
		return nil, locate(err, datasets.Set{X: x})
	}
	return m, nil
}

// fillRows writes k(xᵢ, zⱼ) to row(i), as far as each row is long.
func fillRows(ctx context.Context, k Kernel, x, z datasets.Points, row func(i int) []float64) error {
	tiles := vec.Pack(nil, z.Values, z.Dim)
	return inSpans(ctx, x.Len(), z.Len()*k.root.cost(z.Dim), func(_ context.Context, first, end int) error {
		e, values := evaluator{kernel: k}, make([]float64, vec.Pad(z.Len()))
		for i := first; i < end; i++ {
			out := row(i)
			if err := e.checked(vec.Across(x.Row(i), tiles[:vec.Pad(len(out))*z.Dim]), values); err != nil {
				return err
			}
			copy(out, values)
		}
		return nil
	})
}

// spanCost is the work between two chances to give way, in multiplications.
const spanCost = 2_000_000

// inSpans covers 0 … n in parallel, in spans of a fraction of a millisecond.
// cost is the work of one item, in multiplications.
func inSpans(ctx context.Context, n, cost int, f func(ctx context.Context, first, end int) error) error {
	size := max(spanCost/max(cost, 1), 1)
	return sched.Parallel(ctx, (n+size-1)/size, func(ctx context.Context, i int) error {
		return f(ctx, i*size, min((i+1)*size, n))
	})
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

// lowerGram returns the symmetric part of K, (K + Kᵀ)/2, and the worst asymmetry beyond rounding.
func lowerGram(ctx context.Context, k Kernel, x datasets.Points) (eigen.Lower, *Asymmetry, error) {
	a := eigen.NewLower(x.Len())
	if err := fillRows(ctx, k, x, x, a.Row); err != nil || k.symmetric() {
		return a, nil, err
	}
	var mu sync.Mutex
	var worst Asymmetry
	var difference, largest float64
	swapped := Kernel{k.root.clone()}
	for _, c := range swapped.root.find(coordinateTerm) {
		c.name = map[string]string{"x": "z", "z": "x"}[c.name]
	}
	tiles := vec.Pack(nil, x.Values, x.Dim)
	err := inSpans(ctx, x.Len(), x.Len()*k.root.cost(x.Dim), func(_ context.Context, first, end int) error {
		e, mirror := evaluator{kernel: swapped}, make([]float64, vec.Pad(x.Len()))
		mu.Lock()
		defer mu.Unlock()
		for i := first; i < end; i++ {
			if err := e.checked(vec.Across(x.Row(i), tiles[:vec.Pad(i+1)*x.Dim]), mirror); err != nil {
				if bad, ok := errors.AsType[*valueError](err); ok {
					bad.kernel, bad.x, bad.z = k, bad.z, bad.x
				}
				return err
			}
			for j, v := range a.Row(i) {
				if d := math.Abs(v - mirror[j]); d > difference {
					difference, worst = d, Asymmetry{[2]int{j, i}, [2]float64{mirror[j], v}}
				}
				largest, a.Row(i)[j] = max(largest, math.Abs(v)), v/2+mirror[j]/2
			}
		}
		return nil
	})
	if difference <= 1e-12*largest {
		return a, nil, err
	}
	return a, &worst, err
}

// symmetric reports whether k's construction guarantees k(x, z) = k(z, x).
func (k Kernel) symmetric() bool {
	_, proved := k.Proof()
	return proved || k.root.find(coordinateTerm) == nil
}
