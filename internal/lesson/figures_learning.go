package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

// learningFigures are about probabilities, and about the many fits of the Learning pane.
func learningFigures() []figure {
	part := func(pick func(analysis.Decomposition) float64) measure {
		return needing(engine.Regression, func(ctx context.Context, s subject) (reading, error) {
			d, err := s.workspace.Decompose(ctx, s.Experiment)
			return decimal(pick(d)), err
		})
	}
	return []figure{
		{name: "probability", takesName: true, share: true, measure: withProbabilities(probability)},
		{name: "confidence", label: "mean p", share: true, measure: ofConfidence(func(sure, _ float64) float64 { return sure })},
		{
			name: "confidence_gap", label: "mean p off by", share: true,
			measure: ofConfidence(func(sure, right float64) float64 { return math.Abs(sure - right) }),
		},
		{name: "squared_bias", label: "bias²", measure: part(func(d analysis.Decomposition) float64 { return d.Bias })},
		{name: "variance", label: "variance", measure: part(func(d analysis.Decomposition) float64 { return d.Variance })},
		{name: "expected_error", label: "sq. error", measure: part(func(d analysis.Decomposition) float64 { return d.Error })},
		{name: "median_rmse", label: "held out", measure: needing(engine.Regression, medianRMSE)},
	}
}

func withProbabilities(m measure) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		if !s.Machine.Solution().HasProbability {
			return reading{}, fmt.Errorf("this figure needs a machine with probabilities of its own, not %s", s.Machine)
		}
		return m(ctx, s)
	}
}

// probability is that of the later class, at a place.
func probability(ctx context.Context, s subject) (reading, error) {
	p, err := atPlace(func(ctx context.Context, m *engine.Model, x datasets.Points) ([]float64, error) {
		answers, err := m.PredictData(ctx, x)
		if err != nil {
			return nil, err
		}
		return answers.Probabilities.Row(0)[1:], nil
	})(ctx, s)
	return share(p.value), err
}

// ofConfidence compares the mean probability of the model's answers on unseen points with the share that are right.
func ofConfidence(pick func(sure, right float64) float64) measure {
	return withProbabilities(ofScore(engine.Classification, func(score *analysis.Score) reading {
		answers, sure := score.Evaluation, 0.0
		for i, class := range answers.Class {
			sure += answers.Probabilities.Row(i)[class] / float64(answers.Len())
		}
		return share(pick(sure, score.Of(engine.Accuracy).Value))
	}))
}

func medianRMSE(ctx context.Context, s subject) (reading, error) {
	size, sizeErr := s.setting("size")
	rows, rowsErr := s.setting("rows")
	if err := errors.Join(sizeErr, rowsErr); err != nil {
		return reading{}, err
	}
	s.Approx = experiment.Approx{Method: cmp.Or(engine.Method(s.settings["method"]), engine.Neurons), Size: int(size.value)}
	p, err := s.workspace.DescentAt(ctx, s.Experiment, int(rows.value))
	return decimal(p.HeldOut), err
}
