package engine

import (
	"math"
	"math/rand/v2"

	"kernellab/engine/internal/vec"
)

// Laplace returns the kernel exp(−γ‖x−z‖₁). A γ of zero becomes 1/D.
func Laplace(gamma float64) (Kernel, error) { return namedKernel("laplace", gamma) }

func laplaceFamily() *family {
	const gamma = 0
	return &family{
		name: "laplace", alias: "laplacian",
		params:     []ParamSpec{gammaParam(func(data objects) float64 { return 1 / float64(data.dim()) })},
		spellings:  []spelling{widthSpelling("")},
		measure:    vec.L1,
		bounded:    true,
		finish:     func(values, p []float64) { vec.Exp(values, -p[gamma]) },
		definition: defined("exp(-gamma*l1)"),
		frequency: func(random *rand.Rand, p, omega []float64) {
			for d := range omega {
				omega[d] = p[gamma] * math.Tan(math.Pi*(random.Float64()-0.5)) // Cauchy
			}
		},
		proof: func([]float64) string { return "a product of one valid kernel exp(−γ|x−z|) for each coordinate" },
	}
}
