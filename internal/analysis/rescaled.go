package analysis

import (
	"context"
	"fmt"
	"slices"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
)

// refutedByScaling reports whether a kernel that s's scaled points refute passes on a sample of the points as given.
// Some kernels, such as min(x, z), are valid on a part of the space only.
func (w *Workspace) refutedByScaling(ctx context.Context, s experiment.Source, kernel string, d *Data) bool {
	s.Scale = string(datasets.NoScaling)
	return d.Scaling != datasets.NoScaling && w.Verdict(ctx, s, kernel) == engine.Unrefuted
}

// scalingNote says that only the scaling refutes a kernel, or is nil. It tests all of the points as given.
func (w *Workspace) scalingNote(ctx context.Context, s experiment.Source, kernel string, relative float64, d *Data) *advice.Message {
	if !w.refutedByScaling(ctx, s, kernel, d) {
		return nil
	}
	s.Scale = string(datasets.NoScaling)
	if given, err := w.Spectrum(ctx, s, kernel, relative); err != nil || given.Verdict == engine.Refuted {
		return nil
	}
	return advice.Newf("%s: the points as given show no counterexample (%s)", d.scalingEffect(), advice.Setting{Name: "scale", Value: s.Scale})
}

func (d *Data) scalingEffect() string {
	negative := func(v float64) bool { return v < 0 }
	if !slices.ContainsFunc(d.Raw.Points().Values, negative) && slices.ContainsFunc(d.Train.Points().Values, negative) {
		return fmt.Sprintf("%s scaling made some points negative", d.Scaling)
	}
	return fmt.Sprintf("%s scaling moved the points", d.Scaling)
}
