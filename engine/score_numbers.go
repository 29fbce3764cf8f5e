package engine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/internal/base/format"
)

// The scores of machines that answer with a number.
const (
	RMSE       Score = "rmse"       // the root of the mean squared error
	Likelihood Score = "likelihood" // a Gaussian process's log marginal likelihood
)

func rmseScore() score {
	return score{
		name: RMSE, title: "RMSE", field: "rmse", baseline: "mean", lower: true,
		help:  "RMSE is the typical error on unseen points.",
		suits: func(m *machine) bool { return m.task == Regression },
		of: func(e *Evaluation) float64 {
			return floats.Distance(e.Decision, e.Target, 2) / math.Sqrt(float64(len(e.Target)))
		},
	}
}

func likelihoodScore() score {
	return score{
		name: Likelihood, title: "log marginal likelihood", field: "log_marginal_likelihood", style: format.Logarithm,
		help:  "Likelihood is how probable the kernel and the noise make the training targets.",
		suits: func(m *machine) bool { return m.solution.HasStd },
		ofFit: func(r *Result) float64 { return r.evidence.at(r.evidence.bestAmplitude()) },
	}
}

// R2 returns the share of the targets' variance that a regression with this RMSE explains. It is NaN if they have none.
func (e *Evaluation) R2(rmse float64) float64 {
	if len(e.Target) < 2 || slices.Min(e.Target) == slices.Max(e.Target) {
		return math.NaN()
	}
	share := rmse / stat.PopStdDev(e.Target, nil)
	return 1 - share*share
}
