package analysis

import (
	"context"

	"kernellab/engine"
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

// Resolve returns a kernel with γ worked out from s's training points, and those points.
func (w *Workspace) Resolve(ctx context.Context, s experiment.Source, kernel string) (engine.Kernel, *Data, error) {
	k, d, err := w.Kernel(ctx, experiment.Experiment{Source: s, Kernel: kernel})
	if err == nil {
		k, err = k.ResolveOn(d.Train.Data())
	}
	return k, d, err
}
