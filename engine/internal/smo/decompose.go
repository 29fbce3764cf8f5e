package smo

import (
	"context"
	"math/rand/v2"
	"slices"

	"kernellab/engine/internal/vec"
)

const (
	// setSize is the size of a working set: its steps scan arrays that stay in the first-level cache.
	setSize = wholeLimit
	// lastSetSize is the number of variables left at which one working set takes them all, and so computes each column once.
	lastSetSize = 3 * setSize / 2
	// relax is the share of the violation that a working set may leave: the next will disturb it anyway.
	relax = 0.3
)

// byWorkingSets improves β until the variables it has not left out are optimal.
// The gradient of those left out goes stale, so the caller must refresh it.
func (s *Solver) byWorkingSets(ctx context.Context) error {
	s.whole = false
	// Shuffled, so that ties, as all gradients are at first, do not pick one corner of the data.
	active := slices.Clone(s.all)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(active), func(a, b int) { active[a], active[b] = active[b], active[a] })
	choice := chooser{member: make([]bool, len(active))}
	var others, changed []int
	var change, product []float64
	for round := 1; s.iterations < s.MaxIterations; round++ {
		highest, lowest := s.extremes(active)
		violation := highest - lowest
		if !(violation >= s.Tolerance) {
			break
		}
		if round%4 == 0 {
			s.report(ctx, violation)
		}
		active = s.shrink(active, highest, lowest)
		rows, tolerance, steps := active, 0.9*s.Tolerance, 200*setSize
		if len(active) > lastSetSize {
			rows, tolerance, steps = choice.next(s, active), max(tolerance, relax*violation), 20*setSize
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
		if err := s.matrix.Multiply(ctx, others, changed, change, product); err != nil {
			return err
		}
		for k, i := range others {
			s.g[i] -= product[k]
		}
	}
	return nil
}

// shrink leaves out the variables that rest on a bound and whose gradient holds them there by a wide margin.
func (s *Solver) shrink(active []int, highest, lowest float64) []int {
	margin := max(0.1*(highest-lowest), 0.05)
	return slices.DeleteFunc(active, func(i int) bool {
		low, high := s.box(i)
		return s.g[i] < lowest-margin && s.Beta[i] == low || s.g[i] > highest+margin && s.Beta[i] == high
	})
}
