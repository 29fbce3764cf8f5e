package smo

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
)

const (
	// setSize is the size of a working set: its steps scan arrays that stay in the first-level cache.
	setSize = wholeLimit
	// lastSetSize is the number of variables left at which one working set takes them all, and so computes each column once.
	lastSetSize = 3 * setSize / 2
	// relax is the share of the violation that a working set may leave: the next will disturb it anyway.
	relax = 0.3
	// mostError is the share of the violation that one rough product may be wrong by.
	mostError = 0.02
)

// byWorkingSets improves β until the variables it has not left out are optimal, as far as rough products can tell.
// The gradient of those left out goes stale, so the caller must refresh it.
func (s *Solver) byWorkingSets(ctx context.Context) error {
	s.whole = false
	// The chooser has the rows shuffled, so that ties, as all gradients are at first, do not pick one corner of the data.
	// Every other pass has them in order, which memory serves faster.
	active, shuffled := slices.Clone(s.all), slices.Clone(s.all)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(shuffled), func(a, b int) { shuffled[a], shuffled[b] = shuffled[b], shuffled[a] })
	choice, shrunk := chooser{member: make([]bool, len(active))}, make([]bool, len(active))
	var others, changed []int
	var change, product []float64
	drift := 0.0 // the error that rough products have left in the gradient
	for round := 1; s.iterations < s.MaxIterations; round++ {
		highest, lowest := s.extremes(active)
		violation := highest - lowest
		if !(violation >= max(s.Tolerance, drift)) {
			break
		}
		if round%4 == 0 {
			s.report(ctx, violation)
		}
		active = s.shrink(active, shrunk, highest, lowest)
		shuffled = slices.DeleteFunc(shuffled, func(i int) bool { return shrunk[i] })
		rows, tolerance, steps := active, 0.9*s.Tolerance, 200*setSize
		if len(active) > lastSetSize {
			rows, tolerance, steps = choice.next(s, shuffled), max(tolerance, relax*violation), 20*setSize
		}
		if err := s.set.focus(s.matrix, rows, s.CacheBytes); err != nil {
			return err
		}
		s.set.load(s, rows)
		if err := s.set.preload(ctx, s.set.free()); err != nil {
			return err
		}
		if err := s.set.solve(ctx, s, tolerance, min(s.MaxIterations, s.iterations+steps)); err != nil {
			return err
		}

		_, highest, lowest = s.set.scan()
		choice.bias = (highest + lowest) / 2
		changed, change, others = changed[:0], change[:0], others[:0]
		for k, i := range rows {
			if beta := s.set.beta[k]; beta != s.Beta[i] {
				changed, change, s.Beta[i] = append(changed, i), append(change, beta-s.Beta[i]), beta
			}
			s.g[i] = s.set.slopes.G[k]
		}
		if len(changed) == 0 {
			break
		}
		for _, i := range active {
			if len(rows) < len(active) && !choice.member[i] {
				others = append(others, i)
			}
		}
		product = vec.Grow(product, len(others))
		multiply := s.matrix.Multiply
		if rough, ok := s.matrix.(RoughMatrix); ok {
			if wrong := rough.Roughness() * floats.Norm(change, 2); wrong < mostError*violation {
				multiply, drift = rough.MultiplyRoughly, math.Hypot(drift, wrong)
			}
		}
		if err := multiply(ctx, others, changed, change, product); err != nil {
			return err
		}
		for k, i := range others {
			s.g[i] -= product[k]
		}
	}
	return nil
}

// shrink leaves out, and marks, the variables that rest on a bound and whose gradient holds them there by a wide margin.
func (s *Solver) shrink(active []int, shrunk []bool, highest, lowest float64) []int {
	margin := max(0.1*(highest-lowest), 0.05)
	return slices.DeleteFunc(active, func(i int) bool {
		low, high := s.box(i)
		shrunk[i] = s.g[i] < lowest-margin && s.Beta[i] == low || s.g[i] > highest+margin && s.Beta[i] == high
		return shrunk[i]
	})
}
