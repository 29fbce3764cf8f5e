package models

import (
	"errors"
	"slices"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
)

// waves is an [engine.Waves] in a file.
type waves struct {
	Frequencies [][]float64 `json:"frequencies"`
	Phases      []float64   `json:"phases"`
	Weights     [][]float64 `json:"weights"`
}

func newWaves(m *engine.Model) *waves {
	if m.Waves == nil {
		return nil
	}
	return &waves{split(m.Waves.Frequencies.Values, len(m.Waves.Phases)), m.Waves.Phases, split(m.Waves.Weights, len(m.Bias))}
}

func (w *waves) check(dim int) error {
	ragged := func(rows [][]float64, length int) bool {
		return slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != length })
	}
	if w != nil && (ragged(w.Frequencies, dim) || ragged(w.Weights, len(w.Phases))) {
		return errors.New("the waves do not match the features")
	}
	return nil
}

func (w *waves) model(dim int) *engine.Waves {
	if w == nil {
		return nil
	}
	return &engine.Waves{Frequencies: datasets.Points{Dim: dim, Values: slices.Concat(w.Frequencies...)}, Phases: w.Phases, Weights: slices.Concat(w.Weights...)}
}

// widenedWaves ignores the further coordinates, for which no frequencies were drawn.
func widenedWaves(w *engine.Waves, dim int) *engine.Waves {
	if w == nil {
		return nil
	}
	frequencies := datasets.Points{Dim: dim, Values: make([]float64, dim*len(w.Phases))}
	for j := range w.Phases {
		copy(frequencies.Row(j), w.Frequencies.Row(j))
	}
	return &engine.Waves{Frequencies: frequencies, Phases: w.Phases, Weights: w.Weights}
}

// CheckLIBSVMApprox says why LIBSVM cannot hold a model on explicit features. It needs no fit.
func CheckLIBSVMApprox(method engine.Method, classes int) error {
	exact := advice.Setting{Name: "approx", Value: "none"}
	switch {
	case method == engine.Fourier:
		return advice.Newf("a LIBSVM model cannot hold Fourier features, so fit with %s", exact)
	case method != "" && classes > 2:
		return advice.Newf("in a LIBSVM model, more than two classes cannot share Nyström's centres, so fit with %s", exact)
	}
	return nil
}
