package analysis

import (
	"context"

	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Kernel returns e's kernel as typed, and its data.
func (w *Workspace) Kernel(ctx context.Context, e experiment.Experiment) (engine.Kernel, *Data, error) {
	k, err := engine.ParseKernel(e.Kernel)
	if err != nil {
		return k, nil, err
	}
	d, err := w.Data(ctx, e.Source)
	if err != nil {
		return k, d, err
	}
	return k.InUnits(d.Scaler), d, nil
}

// Resolve returns a kernel with γ and any lengths worked out from s's training points, and those points.
func (w *Workspace) Resolve(ctx context.Context, s experiment.Source, kernel string) (engine.Kernel, *Data, error) {
	k, d, err := w.Kernel(ctx, experiment.Experiment{Source: s, Kernel: kernel})
	if err == nil {
		k, err = k.ResolveOn(d.Train.Data())
	}
	if err == nil && k.HasLengths() {
		type key experiment.Source
		var learned engine.Learned
		learned, err = Cached(ctx, w, s, key(s), func() (engine.Learned, error) {
			found, err := k.LearnFrom(sched.WithProgress(ctx, nil), d.Train)
			return found.Learned(), err
		})
		k = k.WithLearned(learned)
	}
	return k, d, err
}
