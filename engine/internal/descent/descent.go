// Package descent finds the linear SVM's α on sparse points, in passes whose time follows the non-zeros.
//
// It moves one α at a time while it keeps w = Σ αᵢyᵢxᵢ, as in Hsieh and others, "A dual coordinate descent method
// for large-scale linear SVM", ICML 2008. That method has no free bias. Here the bias is the multiplier of the
// constraint Σ αᵢyᵢ = 0 in an augmented Lagrangian, and is corrected after each pass.
package descent

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"kernellab/datasets"
	"kernellab/engine/internal/primal"
	"kernellab/internal/base/sched"
)

const (
	// maxVisits bounds the work, in visits for each point. Where descent is that slow, SMO's pairs do better.
	maxVisits = 300
	// checkpointValues is how many non-zeros are read between two chances to give way.
	checkpointValues = 1 << 18
)

type problem struct {
	x          datasets.Sparse
	rows       []int
	y, c, beta []float64

	w         []float64
	curvature []float64 // of the objective along each β
	penalty   float64   // on (Σβ)²/2
	sum, bias float64
	unchecked int
}

// Solve writes to beta, which starts at zero, a feasible yᵢαᵢ for the given rows of x. It is nearly always
// optimal within the tolerance; the dual solver checks that, and finishes if not.
func Solve(ctx context.Context, x datasets.Sparse, rows []int, y, c []float64, tolerance float64, beta []float64) error {
	p := &problem{x: x, rows: rows, y: y, c: c, beta: beta, w: make([]float64, x.Dim), curvature: make([]float64, len(rows))}
	all := make([]int, len(rows))
	for i, row := range rows {
		_, values := x.Row(row)
		for _, v := range values {
			p.curvature[i] += v * v
		}
		p.penalty += p.curvature[i] / float64(10*len(rows))
		all[i] = i
	}
	if p.penalty == 0 || math.IsInf(p.penalty, 0) {
		return nil
	}
	rng, active, margin := rand.New(rand.NewPCG(1, 1)), slices.Clone(all), math.Inf(1)
	for visits := 0; visits < maxVisits*len(rows); {
		rng.Shuffle(len(active), func(a, b int) { active[a], active[b] = active[b], active[a] })
		visited := len(active)
		visits += visited + 1
		var err error
		if active, margin, err = p.pass(ctx, active, margin); err != nil {
			return err
		}
		p.bias += p.penalty * p.sum
		if max(margin, p.penalty*math.Abs(p.sum)) > tolerance/4 {
			continue
		}
		if visited == len(rows) {
			break
		}
		active, margin = append(active[:0], all...), math.Inf(1)
	}
	primal.Balance(beta, y, c)
	return nil
}

// pass visits the active points, and returns the worst violation that it met. It leaves out
// the points that their gradient holds on a bound by more than margin.
func (p *problem) pass(ctx context.Context, active []int, margin float64) (kept []int, worst float64, err error) {
	kept = active[:0]
	for _, i := range active {
		indices, values := p.x.Row(p.rows[i])
		p.unchecked += len(indices) + 8
		if p.unchecked > checkpointValues {
			p.unchecked = 0
			if err := sched.Checkpoint(ctx); err != nil {
				return nil, 0, err
			}
		}
		f := p.bias + p.penalty*p.sum
		for k, j := range indices {
			f += p.w[j] * values[k]
		}
		alpha, slope := p.y[i]*p.beta[i], 1-p.y[i]*f
		held := alpha == 0 && slope <= 0 || alpha == p.c[i] && slope >= 0
		if !held || math.Abs(slope) <= margin {
			kept = append(kept, i)
		}
		if held {
			continue
		}
		worst = max(worst, math.Abs(slope))
		moved := p.y[i] * min(max(alpha+slope/(p.curvature[i]+p.penalty), 0), p.c[i])
		step := moved - p.beta[i]
		p.beta[i] = moved
		p.sum += step
		for k, j := range indices {
			p.w[j] += step * values[k]
		}
	}
	return kept, worst, nil
}
