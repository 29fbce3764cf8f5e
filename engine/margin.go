package engine

import (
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
