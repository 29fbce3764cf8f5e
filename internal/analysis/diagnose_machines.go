package analysis

import (
	"fmt"
	"slices"

	"kernellab/engine"
	"kernellab/internal/base/format"
)

// tooNarrow is for a machine without classes. effect says what a narrow kernel does to it.
func (f *Fit) tooNarrow(effect string) Diagnosis {
	problem := "the kernel is so narrow that " + effect
	switch {
	case !f.findings.narrow || f.Model.Kernel.Dimension(f.Data.Train.Dim()).Finite != nil:
		return Diagnosis{}
	case f.infiniteFeatures() && f.hasParam("gamma"):
		return Diagnosis{problem, SmallerGamma, "; "}
	}
	return Diagnosis{problem, WiderKernel, "; "}
}

// tooFlat says why a regression misses even its own training points.
func (f *Fit) tooFlat() Diagnosis {
	const hardlyAny, little = 0.05, 0.5 // of the variance
	target, explained := f.Data.Train.Target, f.evaluation.R2()
	switch dual := f.Experiment.Machine.HasDual(); {
	case slices.Min(target) == slices.Max(target):
		return Diagnosis{Problem: fmt.Sprintf("every target is %g, so there is nothing to learn", target[0])}
	case dual && len(f.Rows) == 0:
		return Diagnosis{"the tube holds every point, so f is constant", SmallerEpsilon, ": "}
	case dual && explained < little && 10*f.Bounded > 9*len(f.Rows) && f.Experiment.MainValue() < f.evaluation.Baseline(engine.RMSE):
		spread := format.Brief(f.evaluation.Baseline(engine.RMSE))
		return Diagnosis{"nearly every α is at its bound C, which is small beside the target's spread of " + spread, f.closerFit(), ": "}
	case !dual && explained < hardlyAny:
		return Diagnosis{"the model is nearly the mean, even on the training points", SmallerLambda, ": "}
	}
	return Diagnosis{}
}
