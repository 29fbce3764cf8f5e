package geometry

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
)

// Probe is f(x) taken apart.
type Probe struct {
	Classes   [2]int // the pair whose f this is: the predicted class and its closest rival
	Predicted int
	Terms     []Term // largest first
	Bias, F   float64
	// Probability is that of the predicted class, or zero if the model gives none.
	Probability float64
}

// Term is one support vector's share αᵢyᵢ·k(xᵢ, x).
type Term struct {
	Row          int // in the training set
	Coef, Kernel float64
}

// Value returns the product.
func (t Term) Value() float64 { return t.Coef * t.Kernel }

// NewProbe explains the fit's answer at the one object of x.
func NewProbe(ctx context.Context, fit *engine.Result, x datasets.Data) (*Probe, error) {
	m := fit.Model
	prediction, err := m.PredictData(ctx, x)
	if err != nil {
		return nil, err
	}
	if m.Layer != nil {
		return nil, advice.Newf("a model on %s has no terms from single points to show: use %s",
			m.Approx.Title(), advice.Setting{Name: "approx", Value: "nystrom"})
	}
	var values []float64
	if support := m.Support; support.Len() > 0 {
		k, err := engine.CrossOf(ctx, m.Kernel, x, support)
		if err != nil {
			return nil, err
		}
		values = k.RawRowView(0)
	}
	var closest *Probe
	winner, least := 1, math.Inf(1) // a regression's f counts as that of the pair (0, 1)
	if prediction.Class != nil {
		winner = prediction.Class[0]
	}
	for rival := range max(len(m.Classes), 2) {
		if rival == winner {
			continue
		}
		p := &Probe{Classes: [2]int{min(winner, rival), max(winner, rival)}, Predicted: winner}
		coef, bias := m.Pair(p.Classes[0], p.Classes[1])
		p.Bias, p.F = bias, bias
		for v, c := range coef {
			p.F += c * values[v]
			if c != 0 && fit.Rows != nil { // a saved model's vectors are none of the rows
				p.Terms = append(p.Terms, Term{fit.Rows[v], c, values[v]})
			}
		}
		if lead := p.F * float64(cmp.Compare(winner, rival)); closest == nil || lead < least {
			closest, least = p, lead
		}
	}
	if m.Platt != nil {
		closest.Probability = prediction.Probabilities.Row(0)[winner]
	}
	slices.SortStableFunc(closest.Terms, func(a, b Term) int { return cmp.Compare(math.Abs(b.Value()), math.Abs(a.Value())) })
	return closest, nil
}
