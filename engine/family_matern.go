package engine

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
)

// Matern returns the Matérn kernel for ν = 0.5, 1.5 or 2.5 and a length above zero.
func Matern(nu, length float64) (Kernel, error) { return namedKernel("matern", length, nu) }

func maternFamily() *family {
	const length, nu = 0, 1
	steps := []float64{0.5, 1.5, 2.5}
	smoothness := ParamSpec{
		Name: "nu", Symbol: "ν", Short: "ν", Summary: "the Matérn kernel's smoothness",
		Help:    "How smooth the functions are. At 0.5 they have corners everywhere; at 2.5 they are nearly as smooth as the RBF's.",
		Default: 1.5, Discrete: true, Min: 0.5, Max: 2.5, Steps: steps, Usual: steps,
	}
	rate := func(p []float64) float64 { return math.Sqrt(2*p[nu]) / p[length] }
	definitions := []string{
		"exp(-1/length*dist)",
		"(1 + r)*exp(-r); r=sqrt(3)/length*dist",
		"(1 + r + r^2/3)*exp(-r); r=sqrt(5)/length*dist",
	}
	return &family{
		name: "matern", alias: "matérn",
		params:     []ParamSpec{lengthParam(typicalDistance), smoothness},
		measure:    vec.Dist2,
		bounded:    true,
		finish:     func(values, p []float64) { matern(values, min(rate(p), math.MaxFloat64), int(p[nu])) },
		definition: func(p []float64) string { return definitions[int(p[nu])] },
		frequency: func(random *rand.Rand, p, omega []float64) {
			chi := make([]float64, int(2*p[nu])) // Student's t with 2ν degrees of freedom
			fillNormal(random, 1, chi)
			fillNormal(random, rate(p)/floats.Norm(chi, 2), omega)
		},
		proof: func([]float64) string { return "a weighted mean of RBF kernels of every width" },
	}
}

// matern replaces squared distances by the kernel whose polynomial has the given degree.
func matern(values []float64, rate float64, degree int) {
	const far = 800 // exp(−far) is zero, and the limit keeps the polynomial finite
	terms := [...][2]float64{{0, 0}, {1, 0}, {1, 1.0 / 3}}[degree]
	var factors [vec.Lanes]float64
	for first := 0; first < len(values); first += vec.Lanes {
		tile := values[first:][:vec.Lanes]
		for lane, square := range tile {
			r := rate * math.Sqrt(square)
			if r > far {
				r = far
			}
			tile[lane], factors[lane] = r, 1+r*(terms[0]+r*terms[1])
		}
		vec.Exp(tile, -1)
		for lane, factor := range factors {
			tile[lane] *= factor
		}
	}
}

func typicalDistance(x objects) float64 { return 1 / math.Sqrt(inverseVariance(x)) }
