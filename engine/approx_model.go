package engine

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"
)

// ApproxSize returns the number of explicit features, which is zero for an exact model.
func (m *Model) ApproxSize() int {
	switch {
	case m.Waves != nil:
		return len(m.Waves.Phases)
	case m.Approx != "":
		return m.Support.Len()
	}
	return 0
}

// coefRows returns the number of rows in Coef.
func (m *Model) coefRows() int {
	if m.Approx != "" {
		return len(m.Bias)
	}
	return len(m.counts()) - 1
}

func (m *Model) validateApprox(support objects) error {
	switch err := (Options{Machine: m.Machine, Approx: Approximation{Method: m.Approx}}).checkApprox(); {
	case err != nil:
		return err
	case (m.Waves != nil) != (m.Approx == Fourier), m.Waves != nil && support.Len() > 0:
		return errors.New("a model on Fourier features, and no other, has waves in place of support vectors")
	case m.Waves != nil:
		return m.Waves.validate(support.dim(), len(m.Bias))
	}
	return nil
}

// centreAdder is kernelAdder for a model whose pairs all use every centre.
func (m *Model) centreAdder(source gramSource) tileAdder {
	reader := newReader(source)
	var sums []float64
	return func(ctx context.Context, first int, f []float64) error {
		sums = append(sums[:0], f...)
		err := reader.weightedSum(ctx, 0, m.support.Len(), first, m.Coef, sums)
		floats.Add(f, sums)
		return err
	}
}
