package engine

import (
	"math"

	"kernellab/engine/internal/vec"
)

// Sigmoid returns tanh(γ x·z + c₀) for γ > 0. It is not a valid kernel.
func Sigmoid(gamma, coef0 float64) (Kernel, error) { return namedKernel("sigmoid", gamma, coef0) }

func sigmoidFamily() *family {
	const gamma, coef0 = 0, 1
	return &family{
		name:    "sigmoid",
		params:  []ParamSpec{gammaParam(nil), coef0Param()},
		measure: vec.Dot,
		slow:    true,
		finish: func(values, p []float64) {
			scale, shift := p[gamma], p[coef0]
			for i, v := range values {
				values[i] = math.Tanh(scale*v + shift)
			}
		},
		definition: defined("tanh(gamma*dot + coef0)"),
	}
}
