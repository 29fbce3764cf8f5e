package engine

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"
)

// ApproxSize returns the number of explicit features, which is zero for an exact model.
func (m *Model) ApproxSize() int {
	switch {
	case m.Layer != nil:
		return len(m.Layer.Offsets)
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
	case (m.Layer != nil) != m.Approx.IsRandom(), m.Layer != nil && support.Len() > 0:
		return errors.New("a model on random features, and no other, has waves or neurons in place of support vectors")
	case m.Condensed != nil && (m.Approx == "" || !m.Machine.Solution().HasStd):
		return errors.New("only a Gaussian process on explicit features has a noise for its centres")
	case m.Condensed != nil:
		return m.Condensed.validate(support.Len())
	case m.Layer != nil:
		return m.Layer.validate(support.dim(), len(m.Bias))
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
