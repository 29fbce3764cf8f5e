package analysis

import (
	"context"

	"kernellab/engine"
	"kernellab/internal/base/cache"
	"kernellab/internal/experiment"
)

// Kernel returns e's kernel as typed, and its data.
func (w *Workspace) Kernel(ctx context.Context, e experiment.Experiment) (engine.Kernel, *Data, error) {
	// One key asks for the same kernel several times over, and parsing takes as long as a small fit.
	k, err := cache.Get(ctx, w.Cache, e.Kernel, func() (k parsed, err error) {
		k.Kernel, err = engine.ParseKernel(e.Kernel)
		return k, err
	})
	if err != nil {
		return k.Kernel, nil, err
	}
	d, err := w.Data(ctx, e.Source)
	return k.Kernel, d, err
}

type parsed struct{ engine.Kernel }

func (p parsed) Bytes() int { return 1000 }

// Resolve returns a kernel with γ worked out from s's training points, and those points.
func (w *Workspace) Resolve(ctx context.Context, s experiment.Source, kernel string) (engine.Kernel, *Data, error) {
	k, d, err := w.Kernel(ctx, experiment.Experiment{Source: s, Kernel: kernel})
	if err == nil {
		k, err = k.ResolveOn(d.Train.Data())
	}
	return k, d, err
}
