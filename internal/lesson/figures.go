package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// figure is something that a lesson can quote, or set a goal on.
type figure struct {
	name, label string
	measure     measure
	words       []string // its possible values, if it is no number
	share       bool     // it is written as a percentage
	takesName   bool     // a name follows its own
}

type measure func(context.Context, subject) (reading, error)

// subject is what a figure is measured on.
type subject struct {
	workspace *analysis.Workspace
	experiment.Experiment
	settings  map[string]string // of the pane
	tolerance float64
	argument  string
}

func figures() []figure {
	return slices.Concat([]figure{
		{name: "n", label: "points", measure: ofData(func(d *analysis.Data) reading { return count(d.Train.Len()) })},
		{name: "features", label: "features", measure: ofData(func(d *analysis.Data) reading { return count(analysis.FeatureCount(d.Train)) })},
		{
			name: "train", label: "train", share: true,
			measure: needing(engine.Classification, ofFit(func(f *analysis.Fit) reading { return share(f.Accuracy()) })),
		},
		{name: "held_out", label: "held out", share: true, measure: needing(engine.Classification, heldOut)},
		{name: "support", label: "support", measure: ofSupport(func(f *analysis.Fit) reading { return count(len(f.Rows)) })},
		{name: "bounded", label: "α at C", measure: ofSupport(func(f *analysis.Fit) reading { return count(f.Bounded) })},
		{name: "objective", label: "objective", measure: ofFit(func(f *analysis.Fit) reading { return decimal(f.Objective) })},
		{name: "cost", label: "least cost", measure: ofFit(func(f *analysis.Fit) reading { return decimal(-f.Objective) })},
		{name: "margin", label: "margin", measure: ofSupport(func(f *analysis.Fit) reading { return decimal(f.Margin().Width()) })},
		{name: "machine", label: "machine", words: experiment.MachineNames(), measure: machine},
		{
			name: "train_rmse", label: "train RMSE",
			measure: needing(engine.Regression, ofFit(func(f *analysis.Fit) reading { return decimal(f.Trained) })),
		},
		{
			name: "mean_rmse", label: "the mean's RMSE",
			measure: ofScore(engine.Regression, func(s *analysis.Score) reading { return decimal(s.Of(engine.RMSE).Baseline) }),
		},
		{
			name: "r2", label: "R²",
			measure: ofScore(engine.Regression, func(s *analysis.Score) reading { return reading{s.R2(), format.Explained.Text(s.R2())} }),
		},
		{
			name: "outliers", label: "outliers", share: true,
			measure: needing(engine.Novelty, ofFit(func(f *analysis.Fit) reading { return share(f.TrainScore().OutlierShare()) })),
		},
		{
			name: "held_out_outliers", label: "held-out outliers", share: true,
			measure: ofScore(engine.Novelty, func(s *analysis.Score) reading { return share(s.OutlierShare()) }),
		},
		{name: "shift", label: "change in f", measure: shift},
		{name: "rank", label: "rank", measure: rank},
		{
			name: "nullity", label: "nullity",
			measure: ofSpectrum(func(s *analysis.Spectrum) reading { return count(len(s.Eigenvalues) - s.Rank) }),
		},
		{name: "min_eigenvalue", label: "smallest λ", measure: ofSpectrum(func(s *analysis.Spectrum) reading { return decimal(s.Min()) })},
		{
			name: "max_eigenvalue", label: "largest λ",
			measure: ofSpectrum(func(s *analysis.Spectrum) reading { return decimal(s.Eigenvalues[0]) }),
		},
		{name: "negative", label: "negative λ", measure: ofSpectrum(func(s *analysis.Spectrum) reading { return count(s.Negative) })},
		{
			name: "symmetric", label: "symmetric", words: []string{"yes", "no"},
			measure: ofSpectrum(func(s *analysis.Spectrum) reading { return yesNo(s.Asymmetry == nil) }),
		},
		{
			name: "verdict", label: "verdict", words: []string{string(engine.Proved), string(engine.Refuted), string(engine.Unrefuted)},
			measure: ofSpectrum(func(s *analysis.Spectrum) reading { return reading{text: string(s.Verdict)} }),
		},
		{name: "family", label: "kernel", words: append(engine.KernelNames(), "formula"), measure: family},
		{name: "same_as", label: "acts like", words: append(engine.KernelNames(), noNamedKernel), measure: sameAs},
		{name: "dimension", label: "dimension", measure: dimension},
		{name: "map_error", label: "map error", measure: mapError},
	}, functionFigures(), machineFigures(), paneFigures(), scoreFigures(), gramFigures(), learningFigures())
}

func ofData(pick func(*analysis.Data) reading) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		d, err := s.workspace.Data(ctx, s.Source)
		if err != nil {
			return reading{}, err
		}
		return pick(d), nil
	}
}

func ofFit(pick func(*analysis.Fit) reading) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		f, err := s.workspace.Fit(ctx, s.Experiment)
		if err != nil {
			return reading{}, err
		}
		return pick(f), nil
	}
}

// ofSupport refuses a classifier that has neither support vectors nor a margin.
func ofSupport(pick func(*analysis.Fit) reading) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		if s.Classifies() && !s.Machine.Solution().HasSupport {
			return reading{}, fmt.Errorf("this figure needs a machine with support vectors, not %s", s.Machine)
		}
		return ofFit(pick)(ctx, s)
	}
}

func ofSpectrum(pick func(*analysis.Spectrum) reading) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		spectrum, err := s.workspace.Spectrum(ctx, s.Source, s.Kernel, s.tolerance)
		if err != nil {
			return reading{}, err
		}
		return pick(spectrum), nil
	}
}

func heldOut(ctx context.Context, s subject) (reading, error) {
	score, err := s.workspace.Score(ctx, s.Experiment)
	if err != nil {
		return reading{}, err
	}
	return share(score.Of(engine.Accuracy).Value), nil
}

// shift is the most that the edits changed f at any of the original points.
func shift(ctx context.Context, s subject) (reading, error) {
	unedited := s.Experiment
	unedited.Edits = ""
	before, beforeErr := s.workspace.Fit(ctx, unedited)
	after, afterErr := s.workspace.Fit(ctx, s.Experiment)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return reading{}, err
	}
	x, err := after.Data.Scaler.TransformData(before.Data.Raw.Data(), s.workspace.Limits)
	if err != nil {
		return reading{}, err
	}
	p, err := after.Model.PredictData(ctx, x)
	if err != nil {
		return reading{}, err
	}
	// Finer digits are the solver's stopping tolerance.
	return decimal(math.Round(100*floats.Distance(before.Train.Decision, p.Decision, math.Inf(1))) / 100), nil
}

func rank(ctx context.Context, s subject) (reading, error) {
	if s.Edits != "" { // Workspace.Rank is faster, but leaves edits out
		return ofSpectrum(func(s *analysis.Spectrum) reading { return count(s.Rank) })(ctx, s)
	}
	r, err := s.workspace.Rank(ctx, s.Source, s.Kernel, s.N, s.tolerance)
	return count(r.Rank), err
}

func family(_ context.Context, s subject) (reading, error) {
	k, err := engine.ParseKernel(s.Kernel)
	if err != nil {
		return reading{}, err
	}
	return reading{text: cmp.Or(k.Name(), "formula")}, nil
}

func dimension(ctx context.Context, s subject) (reading, error) {
	k, _, err := s.workspace.Resolve(ctx, s.Source, s.Kernel)
	if err != nil {
		return reading{}, err
	}
	m, err := s.workspace.Dimension(ctx, s.Source, k)
	if err != nil {
		return reading{}, err
	}
	switch {
	case m.Infinite:
		return reading{math.Inf(1), m.String()}, nil
	case m.Finite == nil:
		return reading{math.NaN(), m.String()}, nil
	default:
		value, _ := m.Finite.Float64()
		return reading{value, format.Grouped(m.String())}, nil
	}
}

func mapError(ctx context.Context, s subject) (reading, error) {
	f, err := s.workspace.Features(ctx, s.Source, s.Kernel)
	if err != nil {
		return reading{}, err
	}
	return decimal(f.MaxError), f.NoMap
}
