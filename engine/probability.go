package engine

import (
	"errors"

	"kernellab/engine/internal/platt"
)

// Logistic turns a pair's f into the probability of its later class, 1/(1 + exp(−Slope·f − Offset)).
type Logistic = platt.Curve

// Calibrated returns a copy of a classifier that also gives probabilities. v is the cross-validation of
// the same kernel and options on the same rows: values of f at a model's own training rows look too sure.
//
// Each pair gets the logistic curve.
// Its slope is never negative, so with two classes the probability never falls as f rises.
func (m *Model) Calibrated(v *Validation) (*Model, error) {
	if v == nil || m.Machine.Task() != Classification || v.classes < 2 || v.classes != len(m.Classes) {
		return nil, errors.New("probabilities need a classifier, and a cross-validation with its classes")
	}
	calibrated, rows := m.Clone(), v.rowsByClass()
	calibrated.Platt = nil
	for _, pair := range classPairs(v.classes) {
		calibrated.Platt = append(calibrated.Platt, platt.Fit(v.pair(rows, pair[0], pair[1])))
	}
	return calibrated, calibrated.Validate()
}
