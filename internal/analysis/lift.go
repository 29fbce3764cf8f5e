package analysis

import (
	"context"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/geometry"
)

// componentSample bounds the points from which kernel principal components are found.
const componentSample = 300

// ComponentLift projects a kernel's feature space on the three directions in which a sample of s
// varies most. share is the part of the sample's variance there that they hold.
func (w *Workspace) ComponentLift(ctx context.Context, s experiment.Source, kernel string) (lift geometry.Lift, share float64, err error) {
	k, d, err := w.Resolve(ctx, s, kernel)
	if err != nil {
		return lift, 0, err
	}
	components, err := engine.NewComponents(ctx, k, d.Train.Sample(componentSample, s.Seed).Data(), 3)
	if err != nil {
		return lift, 0, err
	}
	lift.Labels = [3]string{"PC 1", "PC 2", "PC 3"}
	lift.Apply = func(ctx context.Context, x datasets.Points) (datasets.Points, error) {
		return components.Project(ctx, x)
	}
	return lift, components.Share, nil
}
