package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/internal/base/format"
)

const amplitudeName = "amplitude"

// gpMachine is ridge read as a Gaussian process: the standardised target has the prior a·k, and noise of variance a·λ.
func gpMachine() *machine {
	solution := closedForm(Fact{
		Name: Likelihood.Field(), Title: "Log likelihood", Label: "log likelihood", Short: "log lik.", Style: format.Logarithm,
		measure: func(_ context.Context, r *Result) (float64, string, error) {
			value := r.evidence.at(r.Model.amplitude())
			return value, fmt.Sprintf("%.8g (marginal, of the standardised target)", value), nil
		},
	})
	solution.HasStd = true
	solution.Exact = Estimator{
		[]string{"gaussian_process.GaussianProcessRegressor"},
		"GaussianProcessRegressor({object}, alpha={lambda}, normalize_y=True, optimizer=None)",
	}
	noise := lambdaParam("The variance of the noise, as a share of the target's. A small λ trusts each point; a large one smooths over them.")
	amplitude := ParamSpec{
		Name: amplitudeName, Symbol: "amplitude", Short: "a", Summary: "the size of a Gaussian process's prior and noise",
		Help:    "Multiplies both k and the noise λ. It leaves f as it is, and widens the band by its root.",
		Default: 1, Log: true, Max: math.Inf(1), Steps: decades(-6, 12), Usual: decades(-2, 2),
	}
	return &machine{
		name: "gp", title: "Gaussian process", summary: "Gaussian process regression", task: Regression, maxPoints: ridgeLimit,
		params: []ParamSpec{noise, amplitude}, usual: Likelihood, solution: solution, centres: true, countsCopiesOnce: true,
		check: checkTarget, fit: fitRidge, approximate: approximateRidge, sharesSums: true,
	}
}

// evidence is what the log marginal likelihood of n standardised targets y is made of.
type evidence struct {
	misfit         float64 // yᵀ(K + λI)⁻¹y
	logDeterminant float64 // of K + λI
	n              float64
}

func (e evidence) at(amplitude float64) float64 {
	return -(e.misfit/amplitude + e.logDeterminant + e.n*math.Log(2*math.Pi*amplitude)) / 2
}

// bestAmplitude is short enough to type. It is 1 where the targets are all equal, and so say nothing.
func (e evidence) bestAmplitude() float64 {
	if !(e.misfit > 0) {
		return 1
	}
	return significant(e.misfit/e.n, 6)
}

func (m *Model) amplitude() float64 {
	a, _ := m.Param(amplitudeName)
	return cmp.Or(a, 1)
}

// priorScale turns the root of a kernel value into the target's units.
func (m *Model) priorScale() float64 { return m.TargetScale * math.Sqrt(m.amplitude()) }

// PriorMean is a Gaussian process's mean before it has seen a point: that of the training targets.
func (m *Model) PriorMean() float64 {
	if m.prepare() != nil || m.Centre == nil {
		return m.Bias[0]
	}
	return m.Bias[0] + floats.Dot(m.support.(vectors).weightVector(m.Coef), m.Centre)
}
