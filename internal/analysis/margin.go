package analysis

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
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

// Margin describes a fit to two classes, or of a machine without classes.
func (f *Fit) Margin() Margin {
	coef, bias := f.Model.Pair(0, 1)
	if weights, _, linear := f.Model.Weights(0, 1, datasets.Scaler{}); linear {
		return Margin{weights, bias, floats.Norm(weights, 2)}
	}
	if layer := f.Model.Layer; layer != nil {
		return Margin{Bias: bias, Norm: layer.Norm(0)}
	}
	square := 0.0 // Σ αᵢyᵢ (f(xᵢ) − b)
	for v, c := range coef {
		square += c * (f.Train.Decision[f.Rows[v]] - bias)
	}
	return Margin{Bias: bias, Norm: math.Sqrt(square)}
}
