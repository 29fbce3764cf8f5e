package engine

import (
	"errors"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/platt"
)

// Logistic turns a pair's f into the probability of its later class, 1/(1 + exp(−Slope·f − Offset)).
type Logistic = platt.Curve

// Calibrated returns a copy of a classifier that also gives probabilities. v is the cross-validation of
// the same kernel and options on the same rows: values of f at a model's own training rows look too sure.
//
// Each pair gets the logistic curve.
// Its slope is never negative, so with two classes the probability never falls as f rises.
// The class is then the likeliest. Balanced classes keep their votes, since their weights chose that threshold.
// A model that has probabilities of its own is returned as it is, and needs no v.
func (m *Model) Calibrated(v *Validation) (*Model, error) {
	if m.Machine.Solution().HasProbability {
		return m, nil
	}
	if v == nil || m.Machine.Task() != Classification || v.classes < 2 || v.classes != len(m.Classes) {
		return nil, errors.New("probabilities need a classifier, and a cross-validation with its classes")
	}
	calibrated := m.Clone()
	calibrated.Platt, calibrated.Likeliest = v.curves(), !v.balanced
	return calibrated, calibrated.Validate()
}

func (e *Evaluation) curves() (curves []Logistic) {
	rows := e.rowsByClass()
	for _, pair := range classPairs(e.classes) {
		curves = append(curves, platt.Fit(e.pair(rows, pair[0], pair[1])))
	}
	return curves
}

// calibrate gives each row the probabilities that a model with these curves would, and if asked the likeliest class.
func (e *Evaluation) calibrate(curves []Logistic, likeliest bool) {
	coupler := platt.NewCoupler(curves, classPairs(e.classes), e.classes)
	e.Probabilities = datasets.Points{Dim: e.classes, Values: make([]float64, e.classes*e.Len())}
	for i := range e.Class {
		coupler.Probabilities(e.pairs[i*len(curves):], 1, e.Probabilities.Row(i))
		if likeliest {
			e.Class[i] = floats.MaxIdx(e.Probabilities.Row(i))
		}
	}
}
