package smo

import (
	"context"
	"math"
	"slices"
)

// A batch of columns is large enough to be computed as a matrix product, and small enough that few are wasted.
const leastBatch, mostBatch = 48, 144

// byGrowing suits a matrix whose values are costly. Only the variables that have been admitted may move, and each has
// its whole column in the cache. The worst violators among the rest are admitted a batch at a time, so that the
// columns computed are few more than the answer needs. If they outgrow the cache, working sets finish the problem.
// What the cache held at the start saves work, and changes no step.
func (s *Solver) byGrowing(ctx context.Context) error {
	if s.outgrown {
		return s.byWorkingSets(ctx)
	}
	if err := s.focusOnAll(); err != nil {
		return err
	}
	w := &s.set
	w.load(s, s.all)
	admitted := make([]bool, len(s.all))
	count := w.keepSupport(admitted)
	for bias := math.NaN(); s.iterations < s.MaxIterations; {
		size := min(max(count/8/6*6, leastBatch), mostBatch)
		if w.capacity < len(admitted) && count+size > w.capacity {
			count = w.keepSupport(admitted)
			s.outgrown = count+2*size > w.capacity
			if s.outgrown {
				return s.byWorkingSets(ctx)
			}
		}
		highest, lowest := s.extremes(s.all)
		violation := highest - lowest
		if !(violation >= s.Tolerance) {
			break
		}
		s.report(ctx, violation)
		if !(bias > lowest && bias < highest) {
			bias = (highest + lowest) / 2
		}
		added := s.admit(admitted, 1, bias, size/2)
		added += s.admit(admitted, -1, bias, size-added)
		count += added
		if err := w.hold(ctx, admitted); err != nil {
			return err
		}
		before := s.iterations
		if err := w.solve(ctx, s, max(0.9*s.Tolerance, relax*violation), s.MaxIterations); err != nil {
			return err
		}
		copy(s.Beta, w.beta)
		copy(s.g, w.slopes.G)
		if added == 0 && s.iterations == before {
			break
		}
		_, highest, lowest = w.scan()
		bias = (highest + lowest) / 2
	}
	return nil
}

// keepSupport admits the variables other than zero, holds the rest still, and returns the number admitted.
func (w *workingSet) keepSupport(admitted []bool) (count int) {
	for k, beta := range w.beta {
		admitted[k] = beta != 0
		if admitted[k] {
			count++
		} else {
			w.slopes.Up[k], w.slopes.Down[k] = math.Inf(-1), math.Inf(1)
		}
	}
	return count
}

// admit lets in up to count of the worst violators that can rise (direction 1) or fall (−1), and returns their number.
func (s *Solver) admit(admitted []bool, direction, bias float64, count int) int {
	w := &s.set
	w.candidates = w.candidates[:0]
	for i, g := range s.g {
		canMove := direction > 0 && s.Beta[i] < s.High[i] || direction < 0 && s.Beta[i] > s.Low[i]
		if violation := direction * (g - bias); violation > 0 && canMove && !admitted[i] {
			w.candidates = append(w.candidates, candidate{violation, i})
		}
	}
	worst := worstViolators(w.candidates, count)
	for _, c := range worst {
		admitted[c.row] = true
		w.move(c.row, s.Beta[c.row])
	}
	return len(worst)
}

// hold brings all the wanted columns into the cache, which has room for them, in place of others if need be.
func (c *columns) hold(ctx context.Context, wanted []bool) error {
	var which []int
	var dst [][]float64
	at := 0
	for i := range wanted {
		switch {
		case !wanted[i] || c.held[i] != nil:
			continue
		case len(c.order) < c.capacity:
			c.held[i], c.order = c.allocate(), append(c.order, i)
		default:
			at += slices.IndexFunc(c.order[at:], func(k int) bool { return !wanted[k] })
			victim := c.order[at]
			c.held[i], c.held[victim], c.order[at] = c.held[victim], nil, i
		}
		which, dst = append(which, i), append(dst, c.held[i])
	}
	return c.matrix.Columns(ctx, which, dst)
}
