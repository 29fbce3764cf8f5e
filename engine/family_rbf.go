package engine

import (
	"math"
	"math/rand/v2"

	"kernellab/engine/internal/vec"
)

// RBF returns the kernel exp(−γ‖x−z‖²). A γ of zero becomes 1/(D · variance of the training points).
func RBF(gamma float64) (Kernel, error) { return namedKernel("rbf", gamma) }

func rbfFamily() *family {
	const gamma = 0
	sigma := spelling{
		name: "sigma", symbol: "σ", label: "σ = 1/√(2γ)",
		toParam: func(sigma float64) float64 { return 1 / (2 * sigma * sigma) },
		toValue: func(gamma float64) float64 { return 1 / math.Sqrt(2*gamma) },
	}
	return &family{
		name: "rbf", alias: "gaussian",
		params:     []ParamSpec{gammaParam(inverseVariance)},
		spellings:  []spelling{widthSpelling("width 1/γ"), sigma},
		measure:    vec.Dist2,
		bounded:    true,
		finish:     func(values, p []float64) { vec.Exp(values, -p[gamma]) },
		definition: defined("exp(-gamma*dist2)"),
		frequency:  func(random *rand.Rand, p, omega []float64) { fillNormal(random, math.Sqrt(2*p[gamma]), omega) },
		gaussian:   func(p []float64) float64 { return p[gamma] },
		proof:      func([]float64) string { return "the exponential of 2γ x·z, times a weight for each point" },
	}
}
