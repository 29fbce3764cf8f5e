package smo

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/cholesky"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// With a smooth kernel and a large C, pairs of variables zigzag for hundreds of thousands of steps.
// A leap moves all the free variables at once, by Newton's method, and the steps after it free others.

const (
	firstLeap   = 3    // the number of steps for each variable that an ordinary problem never needs
	mostLeaping = 1024 // free variables, whose matrix and inverse take 12 MB
)

// leapCost is about how many steps take as long as a leap.
func (w *workingSet) leapCost(free int) int {
	const stepsPerCube = 0.03
	m := float64(free)
	return 200 + 2*free + int(stepsPerCube*m*m*m/float64(len(w.beta)+128))
}

// leap goes to the best point that the free variables can reach by themselves. It stays where it is if rounding,
// or a kernel that is not valid, makes that point worse.
func (w *workingSet) leap(ctx context.Context, free []int) error {
	inverse, err := w.inverse(sched.WithProgress(ctx, nil), free)
	if errors.Is(err, cholesky.ErrNotPositive) {
		return nil
	}
	if err != nil {
		return err
	}
	beta, g := w.bestOnFace(free, inverse), append([]float64(nil), w.slopes.G...)
	if beta == nil {
		return nil
	}
	for at, k := range free {
		column, err := w.column(k, -1)
		if err != nil {
			return err
		}
		vec.AddScaled(g, column, w.beta[k]-beta[at])
	}
	gain := 0.0
	for at, k := range free {
		gain += (beta[at] - w.beta[k]) * (g[k] + w.slopes.G[k])
	}
	if gain > 0 {
		copy(w.slopes.G, g)
		for at, k := range free {
			w.move(k, beta[at])
		}
	}
	return nil
}

// inverse returns the rows of the inverse of the free variables' matrix, with a small shift in case that is singular.
func (w *workingSet) inverse(ctx context.Context, free []int) ([][]float64, error) {
	const shift = 1e-9
	factor, largest := cholesky.New(len(free)), 0.0
	rows := make([][]float64, len(free))
	var panel []float64
	for i, k := range free {
		if i%vec.Lanes == 0 {
			panel = factor.Panel(i)
		}
		column, err := w.column(k, -1)
		if err != nil {
			return nil, err
		}
		for j, other := range free[:min(vec.Pad(i+1), len(free))] {
			panel[j*vec.Lanes+i%vec.Lanes] = column[other]
		}
		rows[i], largest = make([]float64, len(free)), max(largest, w.diagonal[k])
	}
	if err := factor.Factorise(ctx, shift*largest); err != nil {
		return nil, err
	}
	return rows, factor.Inverse(ctx, func(_ context.Context, _, first int, tile []float64) error {
		for i := first; i < len(free); i++ {
			for lane, v := range tile[(i-first)*vec.Lanes:][:min(vec.Lanes, i-first+1)] {
				rows[i][first+lane], rows[first+lane][i] = v, v
			}
		}
		return nil
	})
}

// bestOnFace follows Newton's direction, with Σβ held. Each variable that meets a bound is held there from then on,
// by taking its row of the inverse out of the direction. It returns nil if rounding has spoiled the sum.
func (w *workingSet) bestOnFace(free []int, inverse [][]float64) []float64 {
	m := len(free)
	beta, g, direction, ofSum := make([]float64, m), make([]float64, m), make([]float64, m), make([]float64, m)
	for at, k := range free {
		beta[at], g[at] = w.beta[k], w.slopes.G[k]
	}
	floats.AddConst(-floats.Sum(g)/float64(m), g) // the bias moves nothing, and would only cost digits
	for at, row := range inverse {
		direction[at], ofSum[at] = vec.Inner(row, g), floats.Sum(row)
	}
	total, weight := floats.Sum(beta), floats.Sum(ofSum)
	vec.AddScaled(direction, ofSum, -floats.Sum(direction)/weight)
	var held []int
	for len(held) < m-1 {
		length, first, bound := 1.0, -1, 0.0
		for at, d := range direction {
			ahead := w.high[free[at]]
			if d < 0 {
				ahead = w.low[free[at]]
			}
			if room := ahead - beta[at]; math.Abs(room) < length*math.Abs(d) {
				length, first, bound = max(room/d, 0), at, ahead
			}
		}
		vec.AddScaled(beta, direction, length)
		if first < 0 {
			break
		}
		row := inverse[first]
		vec.AddScaled(row, ofSum, -ofSum[first]/weight)
		for _, at := range held {
			vec.AddScaled(row, inverse[at], -inverse[at][first]/inverse[at][at])
		}
		floats.Scale(1-length, direction)
		vec.AddScaled(direction, row, -direction[first]/row[first])
		beta[first], held = bound, append(held, first)
		for _, at := range held {
			direction[at] = 0
		}
	}
	// The variable with most room takes up what rounding did to the sum.
	roomiest, most := 0, math.Inf(-1)
	for at, k := range free {
		beta[at] = min(max(beta[at], w.low[k]), w.high[k])
		if room := min(beta[at]-w.low[k], w.high[k]-beta[at]); room > most {
			roomiest, most = at, room
		}
	}
	excess := floats.Sum(beta) - total
	if !(math.Abs(excess) <= most) {
		return nil
	}
	beta[roomiest] -= excess
	return beta
}
