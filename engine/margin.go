package engine

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
)

// Weights returns f(x) = w·x + bias between classes a < b of a linear model; ok is false for any other.
// With the scaler of the training points they take x in its own units, and with the zero scaler, scaled.
func (m *Model) Weights(a, b int, scaler datasets.Scaler) (w []float64, bias float64, ok bool) {
	if m.prepare() != nil || !m.Kernel.linear() || !m.hasPair(a, b) || scaler.Check(m.support.dim()) != nil {
		return nil, 0, false
	}
	pair, dim := pairIndex(a, b, len(m.counts())), m.support.dim()
	w, bias = make([]float64, dim), m.Bias[pair]
	if m.weights != nil {
		copy(w, m.weights[pair*dim:])
	} else if points, has := m.support.(vectors); has && points.Len() > 0 {
		coef, _ := m.Pair(a, b)
		w = points.weightVector(coef)
	}
	if len(scaler.Divisor) > 0 {
		floats.Div(w, scaler.Divisor)
		bias -= floats.Dot(w, scaler.Offset)
	}
	return w, bias, true
}

// Norm returns ‖w‖ between classes a < b: the root of Σ αᵢαⱼyᵢyⱼk(xᵢ, xⱼ), which is the norm of f in the
// kernel's function space. It is NaN where that sum is negative, as it can be for a kernel that is not valid.
func (m *Model) Norm(ctx context.Context, a, b int) (float64, error) {
	if err := m.prepare(); err != nil {
		return 0, err
	}
	if !m.hasPair(a, b) {
		return 0, errors.New("the model has no such pair of classes")
	}
	if m.Waves != nil {
		return m.Waves.Norm(pairIndex(a, b, len(m.counts()))), nil
	}
	if w, _, ok := m.Weights(a, b, datasets.Scaler{}); ok {
		return floats.Norm(w, 2), nil
	}
	coef, _ := m.Pair(a, b)
	var rows []int
	for i, c := range coef {
		if c != 0 {
			rows = append(rows, i)
		}
	}
	if rows == nil {
		return 0, nil
	}
	coef = slices.DeleteFunc(coef, func(c float64) bool { return c == 0 })
	source, err := m.support.gram(ctx, m.Kernel, m.support)
	if err != nil {
		return 0, err
	}
	sums := make([]float64, len(rows))
	if err := multiplyRows(ctx, source.cross(rows, rows, nil), coef, sums); err != nil {
		return 0, err
	}
	square := floats.Dot(coef, sums)
	if _, proved := m.Kernel.Proof(); proved {
		square = max(square, 0)
	}
	return math.Sqrt(square), nil
}
