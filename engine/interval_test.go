package engine_test

import (
	"math/rand/v2"
	"testing"

	"kernellab/datasets"
	"kernellab/engine"
)

// population draws groups of rows that are much alike. A share of the rows has the class 1, which signal moves aside.
type population struct {
	groups, size  int
	signal, share float64
	score         engine.Score
}

func (p population) draw(random *rand.Rand, groups int) datasets.Set {
	s, x := datasets.Set{Classes: []string{"a", "b"}}, datasets.Points{Dim: 2}
	for group := range groups {
		class, a, b, noise := 0, random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
		if random.Float64() < p.share {
			class = 1
		}
		for range p.size {
			x.Values = append(x.Values, a+p.signal*float64(class)+0.1*random.NormFloat64(), b+0.1*random.NormFloat64())
			s.Y, s.Target, s.Groups = append(s.Y, class), append(s.Target, p.signal*a+noise), append(s.Groups, group)
		}
	}
	if p.size == 1 {
		s.Groups = nil
	}
	return s.WithData(x)
}

// The true score is that of the model of all the rows, on many new ones.
func TestIntervalsHoldTheTrueScore(t *testing.T) {
	const trials = 200
	all := 0.0
	populations := []population{
		{100, 1, 0, 0.5, engine.Accuracy}, {100, 1, 1.5, 0.5, engine.Accuracy}, {60, 1, 4, 0.5, engine.Accuracy},
		{30, 4, 0, 0.5, engine.Accuracy}, {30, 4, 1.5, 0.5, engine.Accuracy},
		{150, 1, 2, 0.12, engine.BalancedAccuracy}, {100, 1, 0, 0.5, engine.AUC}, {100, 1, 2, 0.3, engine.AUC},
		{80, 1, 1, 0.5, engine.RMSE}, {30, 4, 1, 0.5, engine.RMSE},
	}
	for _, p := range populations {
		random, o, held := rand.New(rand.NewPCG(1, 1)), engine.Options{Balanced: p.score == engine.BalancedAccuracy}, 0.0
		if p.score == engine.RMSE {
			o = with("ridge", 1)
		}
		fresh := p.draw(random, 2000/p.size)
		for range trials {
			s := p.draw(random, p.groups)
			v := must(engine.Validate(t.Context(), kernel("rbf"), s, engine.Folds{}, o))
			ends := v.Interval(p.score, engine.NewBlocks(s, v.Split.Folding, true))
			truth := must(must(engine.Fit(t.Context(), kernel("rbf"), s, o)).Model.Evaluate(t.Context(), fresh)).Score(p.score)
			if ends[0] <= truth && truth <= ends[1] {
				held += 1.0 / trials
			}
		}
		t.Logf("%+v: %.3f", p, held)
		if held < 0.9 {
			t.Errorf("%+v: only %.3f of the intervals hold the true score", p, held)
		}
		all += held / float64(len(populations))
	}
	if all < 0.94 || all > 0.985 {
		t.Errorf("in all, %.3f of the intervals hold the true score", all)
	}
}
