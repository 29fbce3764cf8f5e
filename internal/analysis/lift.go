package analysis

import (
	"context"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/experiment"
)

// componentSample bounds the points from which kernel principal components are found.
const componentSample = 300

// The lifts by name. AutoLift takes whichever of the bowl and the saddle fits two features better, and components for more.
const (
	AutoLift       = "auto"
	RadiusLift     = "radius"
	ProductLift    = "product"
	SquaresLift    = "squares"
	ComponentsLift = "kpca"
)

// liftSteps bounds the solver, which is slow where no plane comes near to separating the classes.
const liftSteps = 100_000

// Lift is two classes in three dimensions, and the plane that a linear classifier puts between them.
type Lift struct {
	*geometry.Lifted
	Name     string  // never AutoLift
	Accuracy float64 // on the training points
	Score    *Score  // nil for components of data without held-out points; only its Accuracy and Method are sure to be set
	Share    float64 // of the variance that the components hold
}

// Lift lifts e's data, which has two classes. Only components depend on e's kernel, and only they take other than two features.
func (w *Workspace) Lift(ctx context.Context, e experiment.Experiment, name string) (*Lift, error) {
	d, err := w.Data(ctx, e.Source)
	if err != nil {
		return nil, err
	}
	if name == AutoLift && d.Train.Points().Dim == 2 {
		return w.betterLift(ctx, e)
	}
	if name == AutoLift {
		name = ComponentsLift
	}
	e.Approx = experiment.Approx{} // the lift's three coordinates are the explicit features
	if name != ComponentsLift {
		e.Kernel = ""
	}
	type key struct {
		exp  experiment.Experiment
		lift string
	}
	return Cached(ctx, w, e.Source, key{e, name}, func() (*Lift, error) { return w.fitLift(ctx, e, d, name) })
}

func (w *Workspace) betterLift(ctx context.Context, e experiment.Experiment) (*Lift, error) {
	const clearly = 0.03 // a smaller lead would make the picture flip with the noise
	bowl, err := w.Lift(ctx, e, RadiusLift)
	if err != nil || bowl.Accuracy+clearly >= 1 {
		return bowl, err
	}
	saddle, err := w.Lift(ctx, e, ProductLift)
	if err != nil || saddle.Accuracy > bowl.Accuracy+clearly {
		return saddle, err
	}
	return bowl, nil
}

func (w *Workspace) fitLift(ctx context.Context, e experiment.Experiment, d *Data, name string) (_ *Lift, err error) {
	l := &Lift{Name: name}
	lift := map[string]geometry.Lift{RadiusLift: geometry.Radius(), ProductLift: geometry.Product(), SquaresLift: geometry.Squares()}[name]
	if name == ComponentsLift {
		if lift, l.Share, err = w.ComponentLift(ctx, e.Source, e.Kernel); err != nil {
			return nil, err
		}
	}
	o, train := e.Options(), d.Train
	o.MaxIterations = liftSteps
	if !train.IsDense() {
		// Such objects have no page to lift, so their scores stand for them.
		scores, err := lift.Project(ctx, train.X)
		if err != nil {
			return nil, err
		}
		train = train.WithData(scores)
		lift.Apply = func(_ context.Context, x datasets.Points) (datasets.Points, error) { return x, nil }
	}
	if l.Lifted, err = lift.Separate(ctx, train, o); err != nil {
		return nil, err
	}
	l.Accuracy = l.Prediction.Accuracy(d.Train.Y)
	if d.HeldOut.Len() > 0 {
		p, err := l.Classify(ctx, d.HeldOut.Points())
		if err != nil {
			return nil, err
		}
		l.Score = &Score{Set: d.HeldOut, Ratings: []Rating{{Name: engine.Accuracy, Value: p.Accuracy(d.HeldOut.Y)}}}
	} else if lift.Kernel != "" {
		e.Kernel = lift.Kernel
		l.Score, err = w.CrossValidate(ctx, e, d.Folds(e, 0), o)
	}
	return l, err
}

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
	lift.Project = components.Project
	lift.Apply = func(ctx context.Context, x datasets.Points) (datasets.Points, error) {
		return components.Project(ctx, x)
	}
	return lift, components.Share, nil
}
