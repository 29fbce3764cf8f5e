package analysis

import (
	"slices"

	"kernellab/advice"
	"kernellab/engine"
	"kernellab/internal/base/format"
)

// tooNarrow is nil unless the kernel is. effect says what that does to the machine.
func (f *Fit) tooNarrow(effect string) *advice.Message {
	switch {
	case !f.findings.narrow || f.Model.Kernel.Dimension(f.Data.Train.Dim()).Finite != nil:
		return nil
	case f.infiniteFeatures() && f.hasParam("gamma"):
		return advice.Newf("the kernel is so narrow that %s; try a smaller gamma", effect)
	}
	return advice.Newf("the kernel is so narrow that %s; try a wider kernel", effect)
}

// tooFlat says why a regression misses even its own training points.
func (f *Fit) tooFlat() *advice.Message {
	const hardlyAny, little = 0.05, 0.5 // of the variance
	target, explained, spread := f.Data.Train.Target, f.TrainScore().R2(), f.evaluation.Baseline(engine.RMSE)
	cost, hasCost := f.Model.Param("C")
	switch {
	case slices.Min(target) == slices.Max(target):
		return advice.Newf("every target is %g, so there is nothing to learn", target[0])
	case f.Experiment.HasParam("epsilon") && len(f.Rows) == 0:
		return advice.Newf("the tube holds every point, so f is constant: try a smaller %s", setting("epsilon", ""))
	case hasCost && explained < little && 10*f.Bounded > 9*len(f.Rows) && cost < spread:
		return advice.Newf("nearly every α is at its bound C, which is small beside the target's spread of %s: %w",
			format.Brief(spread), f.closerFit())
	case f.Experiment.HasParam("lambda") && explained < hardlyAny:
		return advice.Newf("the model is nearly the mean, even on the training points: try a smaller %s or another kernel", setting("lambda", ""))
	}
	return nil
}
