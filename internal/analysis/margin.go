package analysis

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Margin is the w and b of a fit to two classes, in the scaled space in which the solver works.
type Margin struct {
	Weights []float64 // w, for a linear kernel only
	Bias    float64
	// Norm is ‖w‖ in the kernel's feature space. It is NaN where an invalid kernel makes ‖w‖² negative.
	Norm float64
}

// Width is the distance between f = −1 and f = +1. It is infinite if w is zero.
func (m Margin) Width() float64 { return 2 / m.Norm }

// Margin describes a fit to two classes.
func (f *Fit) Margin() Margin {
	coef, bias := f.Model.Pair(0, 1)
	m := Margin{Bias: bias}
	if f.Model.Kernel.Name() == "linear" {
		m.Weights = make([]float64, f.Model.Support.Dim)
		for v, c := range coef {
			floats.AddScaled(m.Weights, c, f.Model.Support.Row(v))
		}
		m.Norm = floats.Norm(m.Weights, 2)
		return m
	}
	square := 0.0 // Σ αᵢyᵢ (f(xᵢ) − b)
	for v, c := range coef {
		square += c * (f.Train.Decision[f.Rows[v]] - bias)
	}
	m.Norm = math.Sqrt(square)
	return m
}

// Unscaled returns the w and b that give the same f from d's points before scaling. Without weights, b stays as it is.
func (m Margin) Unscaled(d *Data) (weights []float64, bias float64) {
	if m.Weights == nil || d.Scaler.Divisor == nil {
		return m.Weights, m.Bias
	}
	weights = floats.DivTo(make([]float64, len(m.Weights)), m.Weights, d.Scaler.Divisor)
	return weights, m.Bias - floats.Dot(weights, d.Scaler.Offset)
}
