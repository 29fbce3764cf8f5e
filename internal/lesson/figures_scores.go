package lesson

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
)

// scoreFigures are those of the Score and Tune panes.
func scoreFigures() []figure {
	classes := func(pick func(*analysis.Score) reading) measure { return ofScore(engine.Classification, pick) }
	all := []figure{
		{
			name: "majority", label: "majority", share: true,
			measure: classes(func(s *analysis.Score) reading { return share(s.Of(engine.Accuracy).Baseline) }),
		},
		{name: "found", label: "found", measure: atThreshold(func(c engine.Threshold) reading { return count(c.TruePositives) })},
		{name: "missed", label: "missed", measure: atThreshold(func(c engine.Threshold) reading { return count(c.FalseNegatives) })},
		{name: "false_alarms", label: "false alarms", measure: atThreshold(func(c engine.Threshold) reading { return count(c.FalsePositives) })},
		{name: "recall", label: "recall", share: true, measure: atThreshold(func(c engine.Threshold) reading { return share(c.Recall()) })},
		{
			name: "precision", label: "precision", share: true,
			measure: atThreshold(func(c engine.Threshold) reading { return share(c.Precision()) }),
		},
		{name: "best_cell", label: "best cell", measure: bestCell},
		{name: "nested", label: "nested CV", measure: nested},
	}
	for _, name := range engine.Scores() {
		if !name.OnTraining() && name != engine.Accuracy { // that is held_out
			all = append(all, figure{name: string(name), label: name.Title(), share: name.Style() == format.Share, measure: unseen(name)})
		}
	}
	return all
}

// unseen reads a score on rows that the model did not see.
func unseen(name engine.Score) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		if !slices.Contains(s.Machine.Scores(), name) {
			return reading{}, fmt.Errorf("this figure needs a machine that has the score %s, not %s", name, s.Machine)
		}
		return ofScore(s.Machine.Task(), func(score *analysis.Score) reading { return rated(score.Of(name)) })(ctx, s)
	}
}

// rated writes a score as the lab does.
func rated(r analysis.Rating) reading {
	switch r.Name.Style() {
	case format.Share:
		return share(r.Value)
	case format.Number:
		return decimal(r.Value)
	}
	return reading{r.Value, r.Figure()}
}

// number reads a setting that the step need not give.
func (s subject) number(name string, usual float64) float64 {
	if given, err := s.setting(name); err == nil && !math.IsNaN(given.value) {
		return given.value
	}
	return usual
}

func atThreshold(pick func(engine.Threshold) reading) measure {
	return needing(engine.Classification, func(ctx context.Context, s subject) (reading, error) {
		d, err := s.workspace.DataFor(ctx, s.Experiment)
		if err != nil {
			return reading{}, err
		}
		separation, err := s.workspace.Separation(ctx, s.Experiment, d.ClassOrAny(s.settings["positive"]), d.ClassOrAny(s.settings["negative"]))
		if err != nil {
			return reading{}, err
		}
		if separation == nil {
			return reading{}, errors.New("this figure needs unseen rows of two classes")
		}
		return pick(separation.At(s.number("threshold", 0))), nil
	})
}

func bestCell(ctx context.Context, s subject) (reading, error) {
	sweep, err := s.workspace.Sweep(ctx, s.Experiment, analysis.Search{Folds: int(s.number("folds", 0))}, func(*analysis.Sweep) {})
	if err != nil {
		return reading{}, err
	}
	return rated(sweep.Rating(*sweep.Choice)), nil
}

func nested(ctx context.Context, s subject) (reading, error) {
	score, err := s.workspace.NestedSweep(ctx, s.Experiment, analysis.Search{Folds: int(s.number("folds", 0))})
	if err != nil {
		return reading{}, err
	}
	return rated(score.Sought), nil
}
