package engine

import (
	"kernellab/engine/internal/vec"
)

// maxDegree bounds a polynomial, whose values overflow long before it on most data.
const maxDegree = 100

// Polynomial returns the kernel (γ x·z + c₀)^degree, for a degree from 1 to 100 and γ > 0.
func Polynomial(degree int, gamma, coef0 float64) (Kernel, error) {
	return namedKernel("poly", float64(degree), gamma, coef0)
}

func polyFamily() *family {
	const degree, gamma, coef0 = 0, 1, 2
	return &family{
		name: "poly", alias: "polynomial",
		params:     []ParamSpec{degreeParam(), gammaParam(nil), coef0Param()},
		measure:    vec.Dot,
		finish:     func(values, p []float64) { vec.Power(values, p[gamma], p[coef0], int(p[degree])) },
		definition: defined("(gamma*dot + coef0)^degree"),
		proof: func(p []float64) string {
			if p[coef0] < 0 {
				return ""
			}
			return "a whole power of γ x·z + c₀ with γ > 0 and c₀ ≥ 0"
		},
		polynomial: func(p []float64) (float64, float64, int) { return p[gamma], p[coef0], int(p[degree]) },
	}
}

func degreeParam() ParamSpec {
	steps := []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	return ParamSpec{
		Name: "degree", Symbol: "degree", Short: "p", Summary: "the kernel's degree",
		Help:    "The highest power in the feature map.",
		Default: 2, Whole: true, Min: 1, Max: maxDegree,
		Steps: steps, Usual: steps,
		searched: func(searchSpace) []float64 { return steps[:8] },
	}
}
