package smo

import (
	"context"
	"math"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// workingSet is the variables that SMO's steps may move, renumbered from zero.
type workingSet struct {
	columns
	slopes          vec.Slopes
	diagonal        []float64
	beta, low, high []float64
	candidates      []candidate
}

func (w *workingSet) focus(m Matrix, rows []int, cacheBytes int) error {
	m.Focus(rows)
	w.reset(m, len(rows), cacheBytes)
	w.diagonal = vec.Grow(w.diagonal, vec.Pad(len(rows)))
	return m.Diagonal(w.diagonal)
}

func (w *workingSet) load(s *Solver, rows []int) {
	n, padded := len(rows), vec.Pad(len(rows))
	w.beta, w.low, w.high = vec.Grow(w.beta, n), vec.Grow(w.low, n), vec.Grow(w.high, n)
	w.slopes = vec.Slopes{G: vec.Grow(w.slopes.G, padded), Up: vec.Grow(w.slopes.Up, padded), Down: vec.Grow(w.slopes.Down, padded)}
	for k, i := range rows {
		w.low[k], w.high[k] = s.box(i)
		w.slopes.G[k] = s.g[i]
		w.move(k, s.Beta[i])
	}
	for k := n; k < padded; k++ {
		w.slopes.G[k], w.slopes.Up[k], w.slopes.Down[k] = 0, math.Inf(-1), math.Inf(1)
	}
}

func (w *workingSet) move(k int, beta float64) {
	w.beta[k], w.slopes.Up[k], w.slopes.Down[k] = beta, 0, 0
	if beta >= w.high[k] {
		w.beta[k], w.slopes.Up[k] = w.high[k], math.Inf(-1)
	}
	if beta <= w.low[k] {
		w.beta[k], w.slopes.Down[k] = w.low[k], math.Inf(1)
	}
}

// free lists the variables between their bounds. Nearly all of them will move.
func (w *workingSet) free() (which []int) {
	for k, beta := range w.beta {
		if beta > w.low[k] && beta < w.high[k] {
			which = append(which, k)
		}
	}
	return which
}

// likely lists i and the worst violators whose columns are absent. The next steps
// will need most of these columns, and together they can be computed in parallel.
func (w *workingSet) likely(i int, bias float64) []int {
	const count = 48
	w.candidates = w.candidates[:0]
	for k, g := range w.slopes.G[:len(w.beta)] {
		violation := g + w.slopes.Up[k] - bias
		if g < bias {
			violation = bias - g - w.slopes.Down[k]
		}
		if violation > 0 && k != i && w.held[k] == nil {
			w.candidates = append(w.candidates, candidate{violation, k})
		}
	}
	which := []int{i}
	for _, worst := range worstViolators(w.candidates, count-1) {
		which = append(which, worst.row)
	}
	return which
}

// atLimit reports whether a variable is on a bound other than zero.
func (w *workingSet) atLimit(k int) bool {
	return w.beta[k] != 0 && (w.beta[k] == w.low[k] || w.beta[k] == w.high[k])
}

// scan is a step of length zero, taken for the extremes that it finds.
func (w *workingSet) scan() (i int, highest, lowest float64) {
	return w.slopes.Step(w.diagonal, w.diagonal, 0)
}

// solve takes steps until the violation is below tolerance or s has made limit steps in all.
func (w *workingSet) solve(ctx context.Context, s *Solver, tolerance float64, limit int) error {
	i, highest, lowest := w.scan()
	lastLeap := s.iterations
	for ; highest-lowest >= tolerance && s.iterations < limit; s.iterations++ {
		if s.iterations%256 == 0 && s.iterations > firstLeap*len(s.Beta) && s.Trace == nil {
			if free := w.free(); len(free) > 2 && len(free) <= min(w.capacity, mostLeaping) && s.iterations-lastLeap > w.leapCost(len(free)) {
				if err := w.leap(ctx, free); err != nil {
					return err
				}
				lastLeap, s.limited = s.iterations, true // its way depends on the bounds
				i, highest, lowest = w.scan()
				continue
			}
		}
		if s.iterations%64 == 0 || w.held[i] == nil {
			if err := sched.Checkpoint(ctx); err != nil {
				return err
			}
		}
		if w.held[i] == nil && s.WholeColumns && len(w.beta) > wholeLimit {
			if err := w.preload(ctx, w.likely(i, (highest+lowest)/2)); err != nil {
				return err
			}
		}
		ki, err := w.column(i, -1)
		if err != nil {
			return err
		}
		j, gain := w.slopes.Partner(ki, w.diagonal, highest, w.diagonal[i])
		if !(gain > 0) {
			return nil
		}
		kj, err := w.column(j, i)
		if err != nil {
			return err
		}
		curvature := w.diagonal[i] + w.diagonal[j] - 2*ki[j]
		delta := w.step(i, j, highest-w.slopes.G[j], curvature)
		if delta == 0 {
			s.limited = true // the step may have been too small because of a bound
			return nil
		}
		s.limited = s.limited || w.atLimit(i) || w.atLimit(j)
		moved := i
		i, highest, lowest = w.slopes.Step(ki, kj, delta)
		if s.Trace != nil {
			s.Trace(moved, j, w.beta, describe(s.Problem, w.beta, w.slopes.G))
		}
	}
	return nil
}

// step raises βᵢ and lowers βⱼ by the best amount that the box allows, and returns it.
// Without positive curvature the best is at the edge of the box.
func (w *workingSet) step(i, j int, slope, curvature float64) float64 {
	oldI, oldJ := w.beta[i], w.beta[j]
	roomI, roomJ := w.high[i]-oldI, oldJ-w.low[j]
	delta := min(roomI, roomJ)
	if slope < delta*curvature {
		delta = slope / curvature
	}
	newI, newJ := oldI+delta, oldJ-delta
	// A variable within rounding of its bound lands on it, or it would count as free.
	const reach = 1 + 1e-13
	if delta*reach >= roomI {
		newI = w.high[i]
	}
	if delta*reach >= roomJ {
		newJ = w.low[j]
	}
	if newI == oldI && newJ == oldJ {
		return 0
	}
	w.move(i, newI)
	w.move(j, newJ)
	return delta
}
