package geometry

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"kernellab/datasets"
	"kernellab/engine"
)

// Lift is a map into three dimensions. The third is the height.
type Lift struct {
	Labels [3]string
	Apply  func(context.Context, datasets.Points) (datasets.Points, error)
	// Project is Apply for any kind of data. Only components have it.
	Project func(context.Context, datasets.Data) (datasets.Points, error)
	Kernel  string // a SPEC of the lifted points' inner product, if there is a short one
	Graph   bool   // the first two coordinates are the point's own, so the page is only raised
	saddle  bool   // the page bends both up and down
	cone    bool   // the page becomes a cone around the direction (0, 1, 1)
}

// upright turns the lifted space, without changing any length, so that a cone stands on its tip.
func (l Lift) upright(p r3.Vec) r3.Vec {
	if !l.cone {
		return p
	}
	return r3.Vec{X: p.X, Y: (p.Y - p.Z) / math.Sqrt2, Z: (p.Y + p.Z) / math.Sqrt2}
}

func pointwise(labels [3]string, kernel string, f func(a, b float64) [3]float64) Lift {
	return Lift{Labels: labels, Kernel: kernel, Graph: true, Apply: func(_ context.Context, x datasets.Points) (datasets.Points, error) {
		lifted := datasets.Points{Dim: 3, Values: make([]float64, 0, 3*x.Len())}
		for i := range x.Len() {
			p := f(x.Row(i)[0], x.Row(i)[1])
			lifted.Values = append(lifted.Values, p[:]...)
		}
		return lifted, nil
	}}
}

// Squares is the feature map of (x·z)² in the plane.
func Squares() Lift {
	lift := pointwise([3]string{"√2·x₁x₂", "x₁²", "x₂²"}, "dot^2", func(a, b float64) [3]float64 {
		return [3]float64{math.Sqrt2 * a * b, a * a, b * b}
	})
	lift.Graph, lift.cone = false, true
	return lift
}

// Radius raises each point of the plane to its squared distance from the origin.
func Radius() Lift {
	return pointwise([3]string{"x₁", "x₂", "x₁²+x₂²"}, "dot + (x1^2+x2^2)*(z1^2+z2^2)", func(a, b float64) [3]float64 {
		return [3]float64{a, b, a*a + b*b}
	})
}

// Product raises each point of the plane to the product of its coordinates.
func Product() Lift {
	lift := pointwise([3]string{"x₁", "x₂", "x₁x₂"}, "dot + x1*x2*z1*z2", func(a, b float64) [3]float64 { return [3]float64{a, b, a * b} })
	lift.saddle = true
	return lift
}

// Lifted is two classes of lifted points, and the plane w·φ + b = 0 that a linear SVM puts between them.
type Lifted struct {
	Lift
	Points     datasets.Points
	Fit        *engine.Result
	Prediction engine.Prediction
	W          [3]float64
}

// Separate lifts s, which has two classes, and fits the plane.
func (l Lift) Separate(ctx context.Context, s datasets.Set, o engine.Options) (_ *Lifted, err error) {
	if s.X, err = l.Apply(ctx, s.Points()); err != nil {
		return nil, err
	}
	linear, _ := engine.ParseKernel("linear")
	lifted := &Lifted{Lift: l, Points: s.Points()}
	if lifted.Fit, err = engine.Fit(ctx, linear, s, o); err != nil {
		return nil, err
	}
	m := lifted.Fit.Model
	for v, c := range m.Coef {
		floats.AddScaled(lifted.W[:], c, datasets.Set{X: m.Support}.Points().Row(v))
	}
	lifted.Prediction, err = m.PredictData(ctx, s.Points())
	return lifted, err
}

// Classify tells on which side of the plane points of the input space land.
func (l *Lifted) Classify(ctx context.Context, x datasets.Points) (engine.Prediction, error) {
	x, err := l.Apply(ctx, x)
	if err != nil {
		return engine.Prediction{}, err
	}
	return l.Fit.Model.PredictData(ctx, x)
}
