package models

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
)

// Predict scales x, which is of the kind that the model was fitted to, and applies the model. With two classes,
// a positive decision value means the later one in sorted order.
func (m *Model) Predict(ctx context.Context, x datasets.Data) (engine.Prediction, error) {
	fitted, x, err := m.prepare(x)
	if err != nil {
		return engine.Prediction{}, err
	}
	p, err := fitted.PredictData(ctx, x)
	return m.Oriented(p), err
}

// Oriented gives the answers of [Model.Evaluate] the signs of [Model.Predict]. They differ for some of LIBSVM's models.
func (m *Model) Oriented(p engine.Prediction) engine.Prediction {
	if m.descending {
		p.Decision = floats.ScaleTo(make([]float64, len(p.Decision)), -1, p.Decision)
	}
	return p
}

// Evaluate is Predict for labelled points, whose classes start with the model's.
func (m *Model) Evaluate(ctx context.Context, s datasets.Set) (*engine.Evaluation, error) {
	fitted, x, err := m.prepare(s.Data())
	if err != nil {
		return nil, err
	}
	return fitted.Evaluate(ctx, s.WithData(x))
}

// Doubt is Predict for how unsure a Gaussian process is.
func (m *Model) Doubt(ctx context.Context, x datasets.Data) (engine.Doubt, error) {
	fitted, x, err := m.prepare(x)
	if err != nil {
		return engine.Doubt{}, err
	}
	return fitted.Doubt(ctx, x)
}

// prepare returns x scaled, and a model with as many features as x has.
func (m *Model) prepare(x datasets.Data) (*engine.Model, datasets.Data, error) {
	fitted, scaler := m.fitted, m.scaler
	if x == nil || x.Len() == 0 {
		return fitted, datasets.Points{}, nil
	}
	if dim, known := dimOf(x), dimOf(fitted.Support); dim != known && min(dim, known) > 0 {
		if !m.schema.Opened().Open || dim < known {
			return nil, x, fmt.Errorf("the model takes %d features, not %d", known, dim)
		}
		if err := m.checkSize(dim); err != nil {
			return nil, x, err
		}
		fitted, scaler = widened(fitted, dim), widenedScaler(scaler, dim)
	}
	x, err := scaler.TransformData(x, m.limits)
	return fitted, x, err
}

// widened pads the support vectors with the zeros that a sparse file leaves out.
func widened(m *engine.Model, dim int) *engine.Model {
	wide := m.Clone()
	if m.Centre != nil {
		wide.Centre = slices.Concat(m.Centre, make([]float64, dim-len(m.Centre)))
	}
	wide.Layer = widenedLayer(m.Layer, dim)
	if sparse, ok := m.Support.(datasets.Sparse); ok {
		if sparse.Base != nil {
			sparse.Base = slices.Concat(sparse.Base, make([]float64, dim-sparse.Dim))
		}
		sparse.Dim = dim
		wide.Support = sparse
		return wide
	}
	support := datasets.Points{Dim: dim, Values: make([]float64, dim*m.Support.Len())}
	narrow := datasets.Set{X: m.Support}.Points()
	for i := range narrow.Len() {
		copy(support.Row(i), narrow.Row(i))
	}
	wide.Support = support
	return wide
}

// widenedScaler leaves the further coordinates as they are, as it would have if they had been columns of zeros.
func widenedScaler(s datasets.Scaler, dim int) datasets.Scaler {
	pad := func(values []float64, v float64) []float64 {
		if len(values) == 0 {
			return nil
		}
		return slices.Concat(values, slices.Repeat([]float64{v}, dim-len(values)))
	}
	s.Offset, s.Divisor, s.Fill = pad(s.Offset, 0), pad(s.Divisor, 1), pad(s.Fill, 0)
	return s
}
