package analysis

import (
	"context"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// directionSample is the points from which the directions are found. It is small, since they follow every change of the kernel.
const directionSample, directionCount = 160, 3

// Directions is every training point's place along a few leading directions of the kernel's feature space.
type Directions struct{ datasets.Points }

// Directions returns kernel principal components that are good enough for a picture.
func (w *Workspace) Directions(ctx context.Context, s experiment.Source, kernel string) (Directions, error) {
	type key struct {
		experiment.Source
		kernel string
	}
	return Cached(ctx, w, s, key{s, kernel}, func() (Directions, error) {
		k, d, err := w.Resolve(ctx, s, kernel)
		if err != nil {
			return Directions{}, err
		}
		sample := d.Train
		if sample.Len() > directionSample {
			sample = sample.Sample(directionSample, 1)
		}
		ctx := sched.WithProgress(ctx, nil)
		components, err := engine.NewComponents(ctx, k, sample.Data(), directionCount)
		if err != nil {
			return Directions{}, err
		}
		scores, err := components.Project(ctx, d.Train.Data())
		return Directions{scores}, err
	})
}
