package lesson

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

// functionFigures are about f, the kernel and its components as functions.
func functionFigures() []figure {
	return []figure{
		{name: "norm", label: "norm ‖f‖", measure: norm},
		{name: "f", takesName: true, measure: atPlace(func(ctx context.Context, m *engine.Model, x datasets.Points) ([]float64, error) {
			answers, err := m.PredictData(ctx, x)
			return answers.Decision, err
		})},
		{name: "std", takesName: true, measure: atPlace(func(ctx context.Context, m *engine.Model, x datasets.Points) ([]float64, error) {
			return m.Std(ctx, x)
		})},
		{name: "k", takesName: true, measure: kernelValue},
		{name: "component_share", label: "its share", share: true, measure: ofComponent(func(c *analysis.Components, i int) (reading, error) {
			return share(c.ShareOf(i)), nil
		})},
		{name: "component_split", label: "sorted right", share: true, measure: ofComponent(func(c *analysis.Components, i int) (reading, error) {
			recall, ok := c.Split(i)
			if !ok {
				return reading{}, errors.New("this figure needs two classes")
			}
			return share(recall), nil
		})},
	}
}

func machine(_ context.Context, s subject) (reading, error) {
	return reading{text: s.Machine.Name()}, nil
}

// needing refuses a machine with another task.
func needing(task engine.Task, m measure) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		if s.Machine.Task() != task {
			return reading{}, fmt.Errorf("this figure needs a machine for %s, not %s", task, s.Machine)
		}
		return m(ctx, s)
	}
}

func ofScore(task engine.Task, pick func(*analysis.Score) reading) measure {
	return needing(task, func(ctx context.Context, s subject) (reading, error) {
		score, err := s.workspace.Score(ctx, s.Experiment)
		if err != nil {
			return reading{}, err
		}
		return pick(score), nil
	})
}

// machineFigures are the facts that the machines declare.
func machineFigures() (all []figure) {
	for _, m := range engine.Machines() {
		for _, fact := range m.Solution().Facts {
			all = append(all, figure{name: fact.Name, label: fact.Label, measure: func(ctx context.Context, s subject) (reading, error) {
				if s.Machine != m {
					return reading{}, fmt.Errorf("this figure needs the machine %s, not %s", m, s.Machine)
				}
				facts, err := s.workspace.Facts(ctx, s.Experiment)
				return decimal(facts.Of(fact.Name)), err
			}})
		}
	}
	return all
}

// oneFunction returns the fit, unless it has an f for each of several pairs of classes.
func (s subject) oneFunction(ctx context.Context) (*analysis.Fit, error) {
	fit, err := s.workspace.Fit(ctx, s.Experiment)
	if err == nil && s.Classifies() && len(fit.Data.Train.Classes) > 2 {
		return nil, errors.New("this figure needs a model with one f, and so no more than two classes")
	}
	return fit, err
}

func norm(ctx context.Context, s subject) (reading, error) {
	fit, err := s.oneFunction(ctx)
	if err != nil {
		return reading{}, err
	}
	return decimal(fit.Margin().Norm), nil
}

// places reads the argument as so many points in the data's own units, and scales them as the training points are.
func (s subject) places(d *analysis.Data, count int) (datasets.Points, error) {
	if !d.Train.IsDense() {
		return datasets.Points{}, errors.New("this figure needs points with dense coordinates")
	}
	x := datasets.Points{Dim: d.Train.Points().Dim}
	for text := range strings.SplitSeq(s.argument, ",") {
		v, err := experiment.ParseNumber(text)
		if err != nil {
			return x, err
		}
		x.Values = append(x.Values, v)
	}
	if len(x.Values) != count*x.Dim {
		return x, fmt.Errorf("this figure needs %d numbers, and %.40q has %d", count*x.Dim, s.argument, len(x.Values))
	}
	return d.Scaler.Transform(x)
}

// toFourDecimals keeps a value that is 0 in theory from being written as 1e-17.
func toFourDecimals(v float64) reading {
	return reading{v, decimal(math.Round(1e4*v) / 1e4).text}
}

func atPlace(function func(context.Context, *engine.Model, datasets.Points) ([]float64, error)) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		fit, err := s.oneFunction(ctx)
		if err != nil {
			return reading{}, err
		}
		x, err := s.places(fit.Data, 1)
		if err != nil {
			return reading{}, err
		}
		values, err := function(ctx, fit.Model, x)
		if err != nil {
			return reading{}, err
		}
		return toFourDecimals(values[0]), nil
	}
}

func kernelValue(ctx context.Context, s subject) (reading, error) {
	k, d, err := s.workspace.Resolve(ctx, s.Source, s.Kernel)
	if err != nil {
		return reading{}, err
	}
	pair, err := s.places(d, 2)
	if err != nil {
		return reading{}, err
	}
	gram, err := engine.GramOf(ctx, k, pair)
	if err != nil {
		return reading{}, err
	}
	return toFourDecimals(gram.At(0, 1)), nil
}

// ofComponent reads the component that the Components pane's settings choose.
func ofComponent(pick func(c *analysis.Components, i int) (reading, error)) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		chosen, err := s.setting("component")
		if err != nil {
			return reading{}, err
		}
		if !(chosen.value >= 1 && chosen.value <= analysis.ChosenComponents) {
			return reading{}, fmt.Errorf("the component must be from 1 to %d", analysis.ChosenComponents)
		}
		c, err := s.workspace.Components(ctx, s.Source, s.Kernel, analysis.ChosenComponents+1, s.settings["basis"] == "mercer")
		if err != nil {
			return reading{}, err
		}
		return pick(c, int(chosen.value)-1)
	}
}
