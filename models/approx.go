package models

import (
	"errors"
	"slices"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
)

// neurons is an [engine.Layer] in a file.
type neurons struct {
	Inputs  [][]float64 `json:"inputs"`
	Offsets []float64   `json:"biases"`
	Weights [][]float64 `json:"weights"`
}

// waves is the same, in the words of Fourier features.
type waves struct {
	Inputs  [][]float64 `json:"frequencies"`
	Offsets []float64   `json:"phases"`
	Weights [][]float64 `json:"weights"`
}

func (d *document) setLayer(m *engine.Model) {
	if m.Layer == nil {
		return
	}
	d.Neurons = &neurons{split(m.Layer.Inputs.Values, m.ApproxSize()), m.Layer.Offsets, split(m.Layer.Weights, len(m.Bias))}
	if m.Approx == engine.Fourier {
		d.Waves, d.Neurons = (*waves)(d.Neurons), nil
	}
}

// layer returns the one that the method calls for, or nil.
func (d *document) layer() *neurons {
	if d.Approx == engine.Neurons {
		return d.Neurons
	}
	return (*neurons)(d.Waves)
}

func (l *neurons) check(dim int) error {
	ragged := func(rows [][]float64, length int) bool {
		return slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != length })
	}
	if l != nil && (ragged(l.Inputs, dim) || ragged(l.Weights, len(l.Offsets))) {
		return errors.New("the waves or neurons do not match the features")
	}
	return nil
}

func (l *neurons) model(dim int) *engine.Layer {
	if l == nil {
		return nil
	}
	inputs := datasets.Points{Dim: dim, Values: slices.Concat(l.Inputs...)}
	return &engine.Layer{Inputs: inputs, Offsets: l.Offsets, Weights: slices.Concat(l.Weights...)}
}

// widenedLayer ignores the further coordinates, for which no inputs were drawn.
func widenedLayer(l *engine.Layer, dim int) *engine.Layer {
	if l == nil {
		return nil
	}
	inputs := datasets.Points{Dim: dim, Values: make([]float64, dim*len(l.Offsets))}
	for j := range l.Offsets {
		copy(inputs.Row(j), l.Inputs.Row(j))
	}
	return &engine.Layer{Inputs: inputs, Offsets: l.Offsets, Weights: l.Weights}
}

// CheckLIBSVMApprox says why LIBSVM cannot hold a model on explicit features. It needs no fit.
func CheckLIBSVMApprox(method engine.Method, classes int) error {
	exact := advice.Setting{Name: "approx", Value: "none"}
	switch {
	case method.IsRandom():
		return advice.Newf("a LIBSVM model cannot hold %s, so fit with %s", method.Title(), exact)
	case method != "" && classes > 2:
		return advice.Newf("in a LIBSVM model, more than two classes cannot share Nyström's centres, so fit with %s", exact)
	}
	return nil
}
