package smo

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// refresh computes the gradient in full precision, free of the rounding that the steps gathered.
// It starts from its own last answer if little has changed since, and otherwise from β alone.
func (s *Solver) refresh(ctx context.Context) error {
	if s.whole {
		copy(s.g, s.Linear)
		return s.set.subtractColumns(ctx, s.g, s.Beta)
	}
	start := s.Linear
	sources, coef := nonzeros(s.Beta)
	if last := s.checked.beta; len(last) > 0 {
		moved, change := nonzeros(floats.SubTo(last, s.Beta, last))
		if len(moved) < len(sources) && floats.Norm(change, 1) < floats.Norm(coef, 1) {
			start, sources, coef = s.checked.g, moved, change
		}
	}
	if err := s.matrix.Multiply(ctx, s.all, sources, coef, s.g); err != nil {
		return err
	}
	floats.SubTo(s.g, start, s.g)
	s.checked.beta, s.checked.g = append(s.checked.beta[:0], s.Beta...), append(s.checked.g[:0], s.g...)
	return nil
}

// subtractColumns takes Σ βᵢ·(column i) from g. The order of the sum is the same in parallel as alone.
func (w *workingSet) subtractColumns(ctx context.Context, g, beta []float64) error {
	which, coef := nonzeros(beta)
	if len(g) > wholeLimit && !slices.ContainsFunc(which, func(i int) bool { return w.held[i] == nil }) {
		return sched.Parallel(ctx, (len(g)+wholeLimit-1)/wholeLimit, func(_ context.Context, part int) error {
			begin, end := part*wholeLimit, min((part+1)*wholeLimit, len(g))
			for k, i := range which {
				vec.AddScaled(g[begin:end], w.held[i][begin:], -coef[k])
			}
			return nil
		})
	}
	for k, i := range which {
		column, err := w.column(i, -1)
		if err != nil {
			return err
		}
		vec.AddScaled(g, column, -coef[k])
	}
	return nil
}

func nonzeros(v []float64) (at []int, values []float64) {
	for i, value := range v {
		if value != 0 {
			at, values = append(at, i), append(values, value)
		}
	}
	return at, values
}
