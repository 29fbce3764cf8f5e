package engine

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
)

// maxDegree bounds a polynomial, whose values overflow long before it on most data.
const maxDegree = 100

// parameters are the numbers that a named kernel may take. A γ of zero is left to the data.
type parameters struct{ degree, gamma, coef0 float64 }

func (p *parameters) field(name string) *float64 {
	switch name {
	case "degree":
		return &p.degree
	case "gamma":
		return &p.gamma
	}
	return &p.coef0
}

// family defines a named kernel. Every pane, command and lesson learns it from here.
type family struct {
	name, alias string
	takes       []string // its parameters, the most telling one first
	defaults    parameters
	autoGamma   func(datasets.Points) float64

	// The kernel is finish applied to measure.
	measure vec.Measure
	finish  func(values []float64, p parameters)
	slow    bool // finish works a value at a time
	formula func(p parameters) string
	numPy   string // with M for the measure and P for the degree

	// proof says why the kernel is valid, or is empty.
	proof func(p parameters) string
	// polynomial gives the kernel as (scale·x·z + shift)^degree, where it is one.
	polynomial func(p parameters) (scale, shift float64, degree int)
}

func families() []*family {
	decay := func(values []float64, p parameters) { vec.Exp(values, -p.gamma) }
	return []*family{{
		name:       "linear",
		measure:    vec.Dot,
		finish:     func([]float64, parameters) {},
		formula:    func(parameters) string { return "x·z" },
		numPy:      "M",
		proof:      func(parameters) string { return "x·z is an inner product" },
		polynomial: func(parameters) (float64, float64, int) { return 1, 0, 1 },
	}, {
		name: "poly", alias: "polynomial",
		takes: []string{"degree", "gamma", "coef0"}, defaults: parameters{degree: 2, gamma: 1, coef0: 1},
		measure: vec.Dot,
		finish:  func(values []float64, p parameters) { vec.Power(values, p.gamma, p.coef0, int(p.degree)) },
		formula: func(p parameters) string { return "(" + affine(p) + ")^" + brief(p.degree) },
		numPy:   "((γ * M + c₀) ** P)",
		proof: func(p parameters) string {
			if p.coef0 < 0 {
				return ""
			}
			return "a whole power of γ x·z + c₀ with γ > 0 and c₀ ≥ 0"
		},
		polynomial: func(p parameters) (float64, float64, int) { return p.gamma, p.coef0, int(p.degree) },
	}, {
		name: "rbf", alias: "gaussian",
		takes: []string{"gamma"}, autoGamma: inverseVariance,
		measure: vec.Dist2,
		finish:  decay,
		formula: func(p parameters) string { return "exp(−" + weight(p.gamma) + "‖x−z‖²)" },
		numPy:   "np.exp(-γ * M)",
		proof:   func(parameters) string { return "the exponential of 2γ x·z, times a weight for each point" },
	}, {
		name: "laplace", alias: "laplacian",
		takes: []string{"gamma"}, autoGamma: func(x datasets.Points) float64 { return 1 / float64(x.Dim) },
		measure: vec.L1,
		finish:  decay,
		formula: func(p parameters) string { return "exp(−" + weight(p.gamma) + "‖x−z‖₁)" },
		numPy:   "np.exp(-γ * M)",
		proof:   func(parameters) string { return "a product of one valid kernel exp(−γ|x−z|) for each coordinate" },
	}, {
		name:  "sigmoid",
		takes: []string{"gamma", "coef0"}, defaults: parameters{gamma: 1, coef0: 1},
		measure: vec.Dot,
		slow:    true,
		finish: func(values []float64, p parameters) {
			for i, v := range values {
				values[i] = math.Tanh(p.gamma*v + p.coef0)
			}
		},
		formula: func(p parameters) string { return "tanh(" + affine(p) + ")" },
		numPy:   "np.tanh(γ * M + c₀)",
		proof:   func(parameters) string { return "" },
	}}
}

// KernelNames lists the named kernels.
func KernelNames() []string {
	var names []string
	for _, f := range families() {
		names = append(names, f.name)
	}
	return names
}

func familyNamed(name string) *family {
	for _, f := range families() {
		if name == f.name || name == f.alias {
			return f
		}
	}
	return nil
}

// inverseVariance is 1/(D · variance of all entries), or 1 where that variance is only rounding.
func inverseVariance(x datasets.Points) float64 {
	mean, variance := stat.PopMeanVariance(x.Values, nil)
	gamma := 1 / (float64(x.Dim) * variance)
	if !(math.Sqrt(variance) > 1e-14*math.Abs(mean)) || !(gamma > 0) || math.IsInf(gamma, 0) {
		return 1
	}
	// Twelve digits hide the order of summation, and so the order of the rows.
	return significant(gamma, 12)
}

func weight(gamma float64) string {
	switch gamma {
	case 0:
		return "γ "
	case 1:
		return ""
	}
	return brief(gamma) + " "
}

func affine(p parameters) string {
	text := weight(p.gamma) + "x·z"
	if p.coef0 != 0 {
		text += strings.Replace(" + "+brief(p.coef0), "+ -", "− ", 1)
	}
	return text
}
